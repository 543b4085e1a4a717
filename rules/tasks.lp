% Tasks: adopted directives become goals, which the agent works on one at a time. A new request interrupts, and
% the scores decide whether to switch.
%
% Reads   what dialogue/directives.lp and plans.lp read; it can do any task that has a desired/2
%         planning(Id, "Self", Task, in_progress | done), as a percept: work that goes on outside any plan
% Gives   current(Task); the candidates take_up(Task) and switch_task(From, To)
% Lifts   goal, planning, interrupts, recent_action

#include "oat/dialogue/directives.lp".
#include "oat/plans/reports.lp".
#include "oat/tasks/status.lp".

#const switching_cost = 15.
#const deadline_worth = 60.

proposition(planning(agent, task, status)).
proposition(interrupts(event, disrupts)).
proposition(take_up(task)).
proposition(switch_task(from, to)).
proposition(recent_action(action)).
proposition(task_switched(to)).
standing(planning, agent).

%% Directives and goals

able(Task) :- desired(Task, _).
accomplished(Task) :- solved(Task).
abandoned(Task) :- cannot_solve(Task).

% Whoever asked for a task hears how it goes.
news_request(Task, Speaker, Directive) :- requested(Directive, Speaker, Task), adopted(Directive).
audience(Task, Speaker) :- news_request(Task, Speaker, _).

% Work that the agent perceives itself to be doing is a goal too.
goal(_oat_own_work(Task), "Self", Task) :- planning(Work, "Self", Task, in_progress), _oat_percept(Work).
ended(Goal) :- goal(Goal, "Self", Task), planning(Work, "Self", Task, done), _oat_percept(Work).

_oat_task_aimless(Directive, Task) :- adopted(Directive), requested(Directive, _, Task), not goal(_, "Self", Task).
_oat_task_noted(Work, Task) :- planning(Work, "Self", Task, _).

%% What each task is worth

% A requested task is worth its benefit, and more as its deadline nears: half of deadline_worth at ten minutes.
task_worth(Task, Speaker, Delta, Directive) :-
    requested(Directive, Speaker, Task), directive_benefit(Directive, Delta), not directive_waits(Directive).
task_worth(Task, Creditor, 1 + deadline_worth * 60 / (60 + Tens), Commitment) :-
    commitment(Commitment, "Self", Creditor, Task, _, _), requested(_, Creditor, Task), time_left(Commitment, Seconds),
    Tens = #max { 0; Each : Each = Seconds / 10 }.

_oat_task_worth(Task, Entity, Delta, Because) :- task_worth(Task, Entity, Delta, Because).
_oat_task_worth(Task, "Self", 40, Task) :- goal(_, "Self", Task), not task_worth(Task, _, _, _).

%% One at a time

% A task is ready unless it is over, or waits for knowledge.
_oat_task_blocked(Root) :- current_plan(_, Goal, uncertain), plan_aim(Goal, _, Root).
_oat_task_wanted_now(Task) :- requested(Directive, _, Task), not directive_waits(Directive).
_oat_task_unwanted(Task) :-
    directive(Directive, _, Task, _, _, _), not requested(Directive, _, _), not _oat_task_wanted_now(Task).
_oat_task_open(Task) :-
    goal(_, "Self", Task), not solved(Task), not cannot_solve(Task), not _oat_task_unwanted(Task),
    not planning(_, "Self", Task, done).
_oat_task_ready(Task) :- _oat_task_open(Task), not _oat_task_blocked(Task).

_oat_task_current(Work, Task) :- planning(Work, "Self", Task, in_progress), _oat_task_ready(Task).
current(Task) :- _oat_task_current(_, Task).
suspended(Task) :- goal(_, "Self", Task), not current(Task), not _oat_only_aim(Task).

% A goal of the agent's own that has no rival is worked on from the cycle in which it is taken up.
_oat_only_aim(Task) :-
    _oat_task_ready(Task), not requested(_, _, Task), not current(_), Other = Task : _oat_task_ready(Other).

% With nothing in hand it takes up a task. Work that offers no action of its own is simply carried on.
_oat_task_option(take_up(Task), Task) :- _oat_task_ready(Task), not current(_).
_oat_task_option(carry_on(Task), Task) :- current(Task), not _oat_task_moving(Task).
_oat_task_moving(Root) :- advances_aim(_, Goal), plan_aim(Goal, _, Root).

%% Interruption

% A request that could be taken on interrupts the work in hand.
_oat_task_interrupted(Directive, Reading, Work, Task) :-
    ready_to_answer(Directive, _, Task), not directive_waits(Directive),
    directive(Directive, _, _, _, _, Reading), heard(Reading, _, _, _, _),
    _oat_task_current(Work, Other), Other != Task.
interrupts(_oat_breaks_in(Reading), Reading, Work) :- _oat_task_interrupted(_, Reading, Work, _).

% The agent first decides whether to switch, and speaks of either task in the next cycle.
directive_held(Directive) :- _oat_task_interrupted(Directive, _, _, _).
news_held(Task) :- _oat_task_interrupted(_, _, _, _), current(Task).

_oat_task_switch(switch_task(Work, Task), Task) :- _oat_task_interrupted(_, _, Work, Task).
_oat_task_switch(switch_task(Work, Task), Task) :- _oat_task_current(Work, Other), _oat_task_ready(Task), Other != Task.
_oat_task_option(Switch, Task) :- _oat_task_switch(Switch, Task).

%% Scores

candidate(Action) :- _oat_task_option(Action, Task), not _oat_only_aim(Task).
subordinate(Action) :- _oat_task_option(Action, Task), _oat_only_aim(Task).
about(Action, Goal) :- _oat_task_option(Action, Task), goal(Goal, "Self", Task).
about(Action, Directive) :-
    _oat_task_option(Action, Task), requested(Directive, _, Task), not directive_waits(Directive).
about(switch_task(Work, Task), (Reading; _oat_breaks_in(Reading))) :- _oat_task_interrupted(_, Reading, Work, Task).

% Steps and plans rest on the request, as the reports of them do.
about(Action, Directive) :-
    advances_aim(Action, Goal), plan_aim(Goal, _, Root), news_request(Root, _, Directive).

effect(Action, Entity, interest_horizon, Delta, progress(Because)) :-
    _oat_task_option(Action, Task), _oat_task_worth(Task, Entity, Delta, Because).
effect(take_up(Task), "Self", comfort_horizon, 2, unfinished) :-
    _oat_task_option(take_up(Task), _), goal(Goal, "Self", Task), plan(_, Goal, found, _, _, _).

% Of several things that were asked for in one breath, the first comes first.
_oat_asked_together(Task, Act, Situation, Speaker) :-
    _oat_task_option(take_up(Task), _), directive(_, Speaker, Task, _, Act, _), in(Act, Situation).
effect(take_up(Task), "Self", comfort_horizon, 1, asked_first) :-
    _oat_asked_together(Task, Act, Situation, Speaker), _oat_asked_together(_, Later, Situation, Speaker), Act < Later,
    Act <= Other : _oat_asked_together(_, Other, Situation, Speaker).

% To change tasks costs the agent something.
effect(Switch, "Self", comfort_horizon, -switching_cost, switching) :- _oat_task_switch(Switch, _).
effect(switch_task(Work, Task), "Self", comfort_horizon, -Delta, effort(Directive)) :-
    _oat_task_interrupted(Directive, _, Work, Task), directive_effort(Directive, Delta).

%% Telling of a switch

recent_action(_oat_lately(Action), Action) :-
    did(Action, switch_task(_, _)), in(Action, Situation), _oat_previous(Situation).

% The agent has just left one task for another, which whoever asked for it should know.
news_event(Task, switched, task_switched(Task), Recent) :-
    recent_action(Recent, Action), did(Action, switch_task(_, Task)), _oat_task_open(Task).
also_about(News, Recent) :- news(News, _, _, switched, _, Recent, _).

% To take up a task that has a plan already is to resume it.
news_event(Task, resuming, resuming(Task, none), Work) :-
    _oat_task_current(Work, Task), past(planning(Work, _, _, _), 1), not recent_action(_, _),
    goal(Goal, "Self", Task), past(plan(_, Goal, found, _, _, _), _).

default_phrase(task_switched, plain, "I've switched tasks, to {to:words}.").
default_phrase(planning, reason, "my task was to {task:words}").
default_phrase(interrupts, reason, "a request broke into my work").
default_phrase(recent_action, reason, "I had just switched tasks").

#program act.

%% Changes

% To switch to a request is to adopt it, and an adopted directive becomes a goal.
adopts_directive(Directive) :- do(switch_task(Work, Task)), _oat_task_interrupted(Directive, _, Work, Task).
goal(_oat_adopted(Task), "Self", Task) :- adopts_directive(Directive), requested(Directive, _, Task).
goal(_oat_adopted(Task), "Self", Task) :-
    directive_taken(Directive), requested(Directive, _, Task), not directive_waits(Directive).

% So does one whose start time has come, or that was adopted just as an earlier goal for the same task ended.
goal(_oat_adopted(Task), "Self", Task) :- _oat_task_aimless(Directive, Task), not directive_over(Directive).

planning(_oat_at_work(Task), "Self", Task, in_progress) :- do(take_up(Task)).
planning(_oat_at_work(Task), "Self", Task, in_progress) :- do(switch_task(_, Task)).

% The goal goes when it is hopeless, or when the last request for it ends or is put off.
_oat_task_kept(Task) :- requested(Directive, _, Task), not directive_over(Directive), not directive_waits(Directive).
ended(Goal) :- goal(Goal, "Self", Task), cannot_solve(Task).
ended(Goal) :-
    goal(Goal, "Self", Task), directive_over(Directive), directive(Directive, _, Task, _, _, _),
    not _oat_task_kept(Task).
ended(Goal) :- goal(Goal, "Self", Task), _oat_task_unwanted(Task).
ended(Work) :- _oat_task_noted(Work, Task), not _oat_task_open(Task).
