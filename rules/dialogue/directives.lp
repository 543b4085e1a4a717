% Directives: a request stands as a proposition, and binds only once the agent adopts it with a promise.
%
% Reads   able(Task)                   the agent knows how; it declines anything else
%         task_for(Content, Task)      what a request asks for, if that is not its content as it stands
%         no_task(Interpretation)      it has the form of a request, but other rules deal with it
%         urgent(Interpretation)       treat it as highly urgent, whatever the words were
%         wants_deadline(Task)         ask for one before promising, unless the request is highly urgent
%         benefit(Task, Delta)         to the requester; by default 20, 40 or 120 by urgency
%         effort(Task, Delta)          to the agent; 5 by default
%         accomplished(Task), abandoned(Task)
% Gives   requested(Directive, Speaker, Task), adopted(Directive), and a commitment for each adoption
% Lifts   directive, due

#include "oat/commitments.lp".
#include "oat/dialogue/needs.lp".
#include "oat/dialogue/promises.lp".

#defined able/1.
#defined task_for/2.
#defined urgent/1.
#defined wants_deadline/1.
#defined benefit/2.
#defined effort/2.
#defined accomplished/1.
#defined abandoned/1.
#defined _oat_directive_held/1.
#defined _oat_directive_taken/1.
#defined no_task/1.

proposition(directive(speaker, task, urgency, act, because)).
proposition(due(directive, number(seconds), text(words))).
proposition(unwillingness(task)).
proposition(inability(task)).
proposition(already_promised(task)).
proposition(dropped(task)).
standing(directive).
standing(due).

%% Hearing a request

_oat_directive_means(Reading, Task) :- heard(Reading, _, _, _, Content), task_for(Content, Task).
_oat_directive_means(Reading, Content) :- heard(Reading, _, _, _, Content), not task_for(Content, _).

% Questions are answered and reminders are borne; any other directive asks for a task.
_oat_directive_asks(Reading, Act, Speaker, Task) :-
    heard(Reading, Act, Speaker, Type, _), speech_class(Type, directive), Type != question, Type != reminder,
    _oat_directive_means(Reading, Task), not _oat_directive_against(Reading, _), not no_task(Reading).

_oat_directive_urgency(Reading, high) :- urgent(Reading).
_oat_directive_urgency(Reading, Urgency) :-
    interpretation(Reading, _, _, Urgency, _), Urgency = (low; high), not urgent(Reading).
_oat_directive_urgency(Reading, normal) :-
    interpretation(Reading, _, _, Urgency, _), Urgency != low, Urgency != high, not urgent(Reading).

directive(_oat_asked(Reading, Task), Speaker, Task, Urgency, Act, Reading) :-
    _oat_directive_asks(Reading, Act, Speaker, Task), _oat_directive_urgency(Reading, Urgency).

% A request in unknown words is declined, rather than asked about.
understood(Act) :- _oat_directive_asks(_, Act, _, _).

% To ask again for the same thing replaces the earlier request.
_oat_directive_replaced(Old, New) :-
    directive(Old, Speaker, Task, _, Earlier, _), directive(New, Speaker, Task, _, Later, _), Earlier < Later.

%% Withdrawal

% "Don't do it" withdraws a request, as does "cancel it".
_oat_directive_against(Reading, Content) :- heard(Reading, _, _, request, negation(Content)).
_oat_directive_against(Reading, Content) :- heard(Reading, _, _, (withdraw; revoke), Content).

% It concerns the task that it names, or else the speaker's latest.
_oat_directive_withdrawn(Directive, Reading) :-
    _oat_directive_against(Reading, Content), heard(Reading, _, Speaker, _, _),
    directive(Directive, Speaker, Task, _, _, _), task_for(Content, Task).
_oat_directive_withdrawn(Directive, Reading) :-
    _oat_directive_against(Reading, Task), heard(Reading, _, Speaker, _, _),
    directive(Directive, Speaker, Task, _, _, _).
_oat_directive_withdrawn(Directive, Reading) :-
    _oat_directive_against(Reading, none), heard(Reading, _, Speaker, _, _),
    directive(Directive, Speaker, _, _, Act, _), Act >= Other : directive(_, Speaker, _, _, Other, _).

understood(Act) :- _oat_directive_against(Reading, _), heard(Reading, Act, _, _, _).
message(Speaker, acknowledgment, dropped(Task), Reading) :-
    _oat_directive_withdrawn(Directive, Reading), directive(Directive, Speaker, Task, _, _, _).
message(Speaker, acknowledgment, nothing_to_drop, Reading) :-
    _oat_directive_against(Reading, _), heard(Reading, _, Speaker, _, _), not _oat_directive_withdrawn(_, Reading).

%% What stands

requested(Directive, Speaker, Task) :-
    directive(Directive, Speaker, Task, _, _, _),
    not _oat_directive_replaced(Directive, _), not _oat_directive_withdrawn(Directive, _).

% A repeated request with a new deadline releases the old promise, and calls for another.
_oat_directive_owed(Directive, Commitment) :-
    directive(Directive, Speaker, Task, _, _, _), commitment(Commitment, "Self", Speaker, Task, _, _).
_oat_directive_retimed(Directive) :-
    _oat_directive_owed(Directive, _), directive(Directive, _, _, _, Act, _), time_said(_, Act, _, _).
adopted(Directive) :-
    requested(Directive, _, _), _oat_directive_owed(Directive, _), not _oat_directive_retimed(Directive).

% Any other repeat needs only reassurance.
message(Speaker, acknowledgment, already_promised(Task), Reading) :-
    adopted(Directive), directive(Directive, Speaker, Task, _, _, Reading), heard(Reading, _, _, _, _).

%% The deadline

% It comes with the request, or in answer to the agent's question, in words or as a number of seconds.
_oat_directive_timed(Directive, Seconds, Words) :-
    directive(Directive, _, _, _, Act, _), time_said(_, Act, Seconds, Words).
_oat_directive_answer(Directive, Value, Act) :-
    requested(Directive, Speaker, Task), answer_given(deadline, Task, Value, Act), speech_act(Act, Speaker, _, _, _).
_oat_directive_timed(Directive, Seconds, Words) :-
    _oat_directive_answer(Directive, _, Act), time_said(_, Act, Seconds, Words).
_oat_directive_timed(Directive, Seconds, none) :-
    _oat_directive_answer(Directive, Seconds, Act), 0 <= Seconds <= 2147483647, not time_said(_, Act, _, _).
due(_oat_due(Directive, Seconds, Words), Directive, Seconds, Words) :- _oat_directive_timed(Directive, Seconds, Words).

_oat_directive_terms(Directive, Seconds - Age, Words) :- due(Due, Directive, Seconds, Words), age(Due, Age).
_oat_directive_terms(Directive, none, none) :- requested(Directive, _, _), not due(_, Directive, _, _).

% Without one there is a need. Any answer meets it, "whenever" included.
_oat_directive_pending(Directive, Speaker, Task) :-
    requested(Directive, Speaker, Task), not _oat_directive_owed(Directive, _).
_oat_directive_undated(Directive) :-
    _oat_directive_pending(Directive, _, Task), able(Task), wants_deadline(Task),
    not directive(Directive, _, _, high, _, _), not due(_, Directive, _, _), not learned(_, deadline, Task, _, _).
lacks(deadline, Task, Speaker, Directive) :- _oat_directive_undated(Directive), requested(Directive, Speaker, Task).
prompted_by(Directive, Speaker, Act) :- directive(Directive, Speaker, _, _, Act, _).

%% Adopting or declining

_oat_directive_ripe(Directive, Speaker, Task) :-
    _oat_directive_pending(Directive, Speaker, Task), able(Task), not _oat_directive_undated(Directive).
_oat_directive_weighed(Directive, Speaker, Task) :-
    _oat_directive_ripe(Directive, Speaker, Task), not _oat_directive_held(Directive).

message(Speaker, promise, undertaking(Task, Seconds, Words), Directive) :-
    _oat_directive_weighed(Directive, Speaker, Task), _oat_directive_terms(Directive, Seconds, Words).
message(Speaker, decline, unwillingness(Task), Directive) :- _oat_directive_weighed(Directive, Speaker, Task).
message(Speaker, decline, inability(Task), Directive) :-
    _oat_directive_pending(Directive, Speaker, Task), not able(Task).
replies(Directive, Act) :- directive(Directive, _, _, _, Act, _).
also_about(Directive, Due) :- due(Due, Directive, _, _).

_oat_directive_usual(low, 20; normal, 40; high, 120).
_oat_directive_benefit(Directive, Delta) :- requested(Directive, _, Task), benefit(Task, Delta).
_oat_directive_benefit(Directive, Delta) :-
    directive(Directive, _, Task, Urgency, _, _), _oat_directive_usual(Urgency, Delta), not benefit(Task, _).
_oat_directive_effort(Directive, Delta) :- requested(Directive, _, Task), effort(Task, Delta).
_oat_directive_effort(Directive, 5) :- requested(Directive, _, Task), not effort(Task, _).

% A promise gives the requester the benefit and costs the agent the effort. A refusal does the reverse.
_oat_directive_option(speak(To, promise, Content, Manner), Directive, To, 1) :-
    conveys(speak(To, promise, Content, Manner), Directive), requested(Directive, _, _).
_oat_directive_option(speak(To, decline, unwillingness(Task), Manner), Directive, To, -1) :-
    conveys(speak(To, decline, unwillingness(Task), Manner), Directive), requested(Directive, _, _).
effect(Speech, To, interest_horizon, Sign * Delta, benefit(Directive)) :-
    _oat_directive_option(Speech, Directive, To, Sign), _oat_directive_benefit(Directive, Delta).
effect(Speech, "Self", comfort_horizon, -Sign * Delta, effort(Directive)) :-
    _oat_directive_option(Speech, Directive, _, Sign), _oat_directive_effort(Directive, Delta).

% It is silence that costs, so one answer of either kind is enough.
stake(Directive, Speaker, 0) :- requested(Directive, Speaker, _).
effect(silence(Directive, Speaker), Speaker, interest_horizon, -60, left_waiting) :-
    message(Speaker, _, _, Directive), requested(Directive, _, _).
:- do(speak(To, promise, undertaking(Task, _, _), _)), do(speak(To, decline, unwillingness(Task), _)).

default_phrase(unwillingness, plain, "No, I won't {task:words}.").
default_phrase(inability, plain, "Sorry, I don't know how to do that.").
default_phrase(already_promised, plain, "I have already promised to {task:words}.").
default_phrase(dropped, plain, "All right, I won't {task:words}.").
default_phrase(nothing_to_drop, plain, "I have no such task from you.").
default_phrase(directive, reason, "I was asked to {task:words}").
default_phrase(due, reason, "a deadline was set{? ({words})}").

#program act.

%% Binding

_oat_directive_taken(Directive) :- being_said(Directive, promise), requested(Directive, _, _).
undertakes("Self", Speaker, Task, Seconds, Directive) :-
    _oat_directive_taken(Directive), requested(Directive, Speaker, Task), _oat_directive_terms(Directive, Seconds, _).

%% Ending

_oat_directive_over(Directive, kept) :- adopted(Directive), requested(Directive, _, Task), accomplished(Task).
_oat_directive_over(Directive, revoked) :-
    adopted(Directive), requested(Directive, _, Task), abandoned(Task), not accomplished(Task).
_oat_directive_over(Directive, released) :- _oat_directive_withdrawn(Directive, _).
_oat_directive_over(Directive, declined) :- being_said(Directive, decline), requested(Directive, _, _).

settles(Commitment, Outcome) :- _oat_directive_over(Directive, Outcome), _oat_directive_owed(Directive, Commitment).
settles(Commitment, released) :- _oat_directive_retimed(Directive), _oat_directive_owed(Directive, Commitment),
    not _oat_directive_over(Directive, _).

% A directive takes with it its deadline, what was learned for it, and the wait for a reply.
_oat_directive_gone(Directive) :- _oat_directive_over(Directive, _).
_oat_directive_gone(Directive) :- _oat_directive_replaced(Directive, _).
ended(Directive) :- _oat_directive_gone(Directive).
ended(Due) :- due(Due, Directive, _, _), _oat_directive_gone(Directive).
ended(Answer) :-
    learned(Answer, deadline, Task, _, _), _oat_directive_over(Directive, _), directive(Directive, _, Task, _, _, _).
ended(Wait) :- unanswered(Wait, Act, _), _oat_directive_gone(Directive), directive(Directive, _, _, _, Act, _).
