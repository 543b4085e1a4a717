% Problems: ordinary clingo programs, with choice rules and #minimize, which the agent can decide to solve.
% Each is a file problems/NAME.lp in the agent's folder.
%
% Reads   the action solve(Name), which you offer and price like any other
%         given(Name, Atom)            a fact of the problem
%         time_limit(Name, Seconds)    how long the search may take; 2 by default
%         solver_option(Name, Text)    as on clingo's command line, such as "--opt-strategy=usc"
% Gives   shown(Solution, Atom)        each shown atom of a solution
%         in_conflict(Solution, Place) a smallest set of constraints that an unsatisfiable problem cannot meet
% Lifts   solution and answer_set, in the cycle after the action

#defined given/2.
#defined time_limit/2.
#defined solver_option/2.

_oat_extension(problems).
_oat_report(_oat_problem_part, 2).
_oat_private(solution; answer_set).

proposition(solve(problem)).
proposition(solution(problem, status, number(cost))).
proposition(answer_set(problem, of, set(atoms), set(conflict))).

%% What a solution holds

shown(Solution, Atom) :- answer_set(_, _, Solution, Atoms, _), member(Atoms, Atom).
in_conflict(Solution, Place) :- answer_set(_, _, Solution, _, Conflict), member(Conflict, Place).

% If you let solutions stand, their atoms stand as long.
standing(answer_set) :- standing(solution).
standing(answer_set, problem) :- standing(solution, problem).
ended(Answer) :- answer_set(Answer, _, Solution, _, _), ended(Solution).

#program act.

%% What is handed to clingo

_oat_problem_part(Name, fact(Atom)) :- do(solve(Name)), given(Name, Atom).
_oat_problem_part(Name, seconds(Seconds)) :- do(solve(Name)), time_limit(Name, Seconds).
_oat_problem_part(Name, option(Text)) :- do(solve(Name)), solver_option(Name, Text).
