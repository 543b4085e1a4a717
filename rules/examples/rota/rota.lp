% Makes a rota, tells each person their shifts, and repairs it when someone drops out.

#include "oat/problems.lp".

#const longest_period = 1000.

proposition(period(number(shifts))).
proposition(staff(person)).
proposition(dislike(person, number(shift), number(amount))).
proposition(absence(person, optional(number(shift)))).
proposition(booking(person, set(shifts), because)).
proposition(your_shifts(set(shifts))).
proposition(no_rota(set(rules))).
standing(period; staff; dislike; absence).
standing(staff, person).
standing(booking, person).
standing(solution, problem).

attachment("Manager", week, 80).
attachment(Person, week, 50) :- staff(_, Person), Person != "Manager".

%% The problem

% Only the latest period counts. What people said of an earlier one, and what they were told, ends with it.
current(Period, Shifts) :- period(Period, Shifts), Period >= Other : period(Other, _).
outdated(Id) :- past(period(Id, _), _), period(Id, _), not current(Id, _).
outdated(Id) :- outdated(_), past(absence(Id, _, _), _), absence(Id, _, _).
outdated(Id) :- outdated(_), past(dislike(Id, _, _, _), _), dislike(Id, _, _, _).
ended(Id) :- outdated(Id).
latest(Person, Shift, Amount) :-
    dislike(Id, Person, Shift, Amount), not outdated(Id), Id >= Other : dislike(Other, Person, Shift, _).

% A period too long to plan has no rota, which the manager is told.
given(rota, shift(1..Shifts)) :- current(_, Shifts), Shifts <= longest_period.
given(rota, too_long) :- current(_, Shifts), Shifts > longest_period.
given(rota, person(Person)) :- staff(_, Person).
given(rota, dislikes(Person, Shift, Amount)) :- latest(Person, Shift, Amount).
given(rota, promised(Person, Shift)) :- booked(Person, Shift).

% An absence with no shift is for the whole period.
given(rota, away(Person, Shift)) :-
    absence(Id, Person, (Shift; none)), not outdated(Id), given(rota, shift(Shift)).

%% When to solve it

% What a person was last told of this period.
told_of(Booking, Person, Shifts) :- booking(Booking, Person, Shifts, Period), current(Period, _).
booked(Person, Shift) :- told_of(_, Person, Shifts), member(Shifts, Shift).

% These call for a solve, unless one has begun since they came.
trouble(Id) :- current(Id, _).
trouble(Id) :- absence(Id, Person, (Shift; none)), assigned(Person, Shift).
trouble(Id) :- staff(Id, _), current(_, _), not assigned(_, _).
news(Id) :- trouble(Id), Id > Solve : did(Solve, solve(rota)).

candidate(solve(rota)) :- news(_), staff(_, _).
about(solve(rota), Id) :- news(Id).
effect(solve(rota), "Manager", week, 20, covered) :- candidate(solve(rota)).

%% Whom to tell

assigned(Person, Shift) :- solution(Solution, rota, _, _), shown(Solution, works(Person, Shift)).
settled(Solution) :- solution(Solution, rota, (optimal; found), _), not news(_).

% Only those whose shifts differ from what they were told hear of a rota.
changed(Person) :- assigned(Person, Shift), not booked(Person, Shift).
changed(Person) :- booked(Person, Shift), not assigned(Person, Shift).
member(shifts_of(Person), Shift) :- assigned(Person, Shift).
notice(speak(Person, assertion, your_shifts(shifts_of(Person)), plain), Person, Solution) :-
    settled(Solution), changed(Person), assigned(Person, _).
notice(speak(Person, assertion, no_shifts, plain), Person, Solution) :-
    settled(Solution), changed(Person), not assigned(Person, _).

% The manager hears when there is no rota to be had.
failed(Solution) :- solution(Solution, rota, (unsatisfiable; unknown), _), not news(_).
reported(Solution) :- did(Speech, speak("Manager", warning, _, _)), refers(Speech, about, Solution).
member(conflict(Solution), Place) :- in_conflict(Solution, Place).
notice(speak("Manager", warning, no_rota(conflict(Solution)), plain), "Manager", Solution) :-
    failed(Solution), in_conflict(Solution, _), not reported(Solution).
notice(speak("Manager", warning, no_rota(none), plain), "Manager", Solution) :-
    failed(Solution), not in_conflict(Solution, _), not reported(Solution).

subordinate_limit(100).
subordinate(Speech) :- notice(Speech, _, _).
about(Speech, Solution) :- notice(Speech, _, Solution).
effect(Speech, Hearer, week, 30, informed) :- notice(Speech, Hearer, _).
effect(Speech, Hearer, week, -5, interrupted) :- notice(Speech, Hearer, _).

phrase(your_shifts, plain, "Your shifts: {shifts}.").
phrase(no_shifts, plain, "You have no shifts now.").
phrase(no_rota, plain, "I found no rota that covers every shift.{? These rules cannot all be met: {rules}.}").

#program act.

booking(told(Person), Person, shifts_of(Person), Period) :-
    do(speak(Person, assertion, _, _)), current(Period, _).
