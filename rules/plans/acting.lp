% Carrying out a plan. Each step is an ordinary candidate, which anything better can displace.
%
% Reads   duration(Step, Seconds)   the step is over after this long; by default, in the next cycle
%         action_result             from the step's effector, if it has one
% Gives   the candidates Step, carry_on(Step) and begin(Subtask)
% Lifts   attempt, while a step is under way; step_record, once it has slipped; failure; subgoal

#include "oat/plans/planning.lp".

#const retry_cost = 3.

#defined duration/2.

proposition(carry_on(step)).
proposition(begin(subtask)).

%% How a step ends

_oat_step_has_time_left(Attempt) :-
    attempt(Attempt, _, Step, _, _, _), duration(Step, Seconds), age(Attempt, Age), Age < Seconds.

% A step fails if its effector does, or was cut short. It may have done harm, so it is not tried again.
_oat_effector_failed(Attempt, Result) :-
    attempt(Attempt, _, Step, _, _, _), action_result(Result, Action, Status, _),
    Status != succeeded, did(Action, Step).
_oat_attempt_failed(Attempt) :- _oat_effector_failed(Attempt, _).
failure(_oat_failure_id(Attempt), Goal, Step, Result) :-
    attempt(Attempt, Goal, Step, _, _, _), _oat_effector_failed(Attempt, Result).

% A step slips if an effect that should show is missing when it is over.
_oat_slipped(Attempt, Goal, Step) :-
    attempt(Attempt, Goal, Step, _, _, _), not _oat_step_has_time_left(Attempt), not _oat_attempt_failed(Attempt),
    adds(Step, Fluent), observable(Fluent), not holds(Fluent).

% Otherwise it has its effects.
_oat_step_succeeded(Attempt, Step) :-
    attempt(Attempt, _, Step, _, _, _),
    not _oat_step_has_time_left(Attempt), not _oat_attempt_failed(Attempt), not _oat_slipped(Attempt, _, _).
_oat_presumed_effect(Fluent, true, Attempt) :- _oat_step_succeeded(Attempt, Step), adds(Step, Fluent).
_oat_presumed_effect(Fluent, false, Attempt) :- _oat_step_succeeded(Attempt, Step), deletes(Step, Fluent).

_oat_step_under_way(Attempt, Goal, Step) :-
    attempt(Attempt, Goal, Step, _, _, _), _oat_step_has_time_left(Attempt), not _oat_attempt_failed(Attempt).
_oat_attempt_just_ended(Goal) :- attempt(Attempt, Goal, _, _, _, _), not _oat_step_under_way(Attempt, _, _).
ended(Attempt) :- attempt(Attempt, _, _, _, _, _), not _oat_step_under_way(Attempt, _, _).

%% A step's record

% After its first slip a step has an even chance. Each later try moves that a fifth of the way to how it went.
_oat_chance_before(Step, Percent) :- _oat_stands(step_record(_, Step, Percent, _)).
_oat_chance_after(Step, 50, Attempt) :- _oat_slipped(Attempt, _, Step), not _oat_chance_before(Step, _).
_oat_chance_after(Step, Percent * 4 / 5, Attempt) :- _oat_slipped(Attempt, _, Step), _oat_chance_before(Step, Percent).
_oat_chance_after(Step, Percent * 4 / 5 + 20, Attempt) :-
    _oat_step_succeeded(Attempt, Step), _oat_chance_before(Step, Percent), not _oat_slipped(_, _, Step).
_oat_chance(Step, Percent) :- _oat_chance_after(Step, Percent, _).
_oat_chance(Step, Percent) :- _oat_chance_before(Step, Percent), not _oat_chance_after(Step, _, _).

% A record is kept until the step is reliable again.
step_record(_oat_record_id(Step), Step, Percent, Attempt) :-
    _oat_chance_after(Step, Percent, Attempt), Percent < 90, Attempt >= Other : _oat_chance_after(Step, _, Other).
ended(Record) :- _oat_stands(step_record(Record, Step, _, _)), _oat_chance_after(Step, _, _).

% A step that keeps slipping is given up when the task's worth, at that chance, no longer pays for a try.
failure(_oat_failure_id(Attempt), Goal, Step, Attempt) :-
    _oat_slipped(Attempt, Goal, Step), _oat_chance(Step, Percent), plan_aim(Goal, _, Root),
    #sum { Delta * Percent, Entity, Because : _oat_root_task_worth(Root, Entity, Delta, Because) } < 100 * retry_cost.

%% What to do next

_oat_step_due(Goal, Number, Step) :-
    _oat_aim_active(Goal), next_step(Goal, Number, Step), not _oat_step_under_way(_, Goal, _),
    not _oat_plan_failed(Goal).

% The next step of the plan is due, or under way. Two aims that need the same step share one attempt at it.
_oat_plan_action(Step, Goal) :- _oat_step_due(Goal, _, Step), not subtask(Step), not _oat_step_under_way(_, _, Step).
_oat_plan_action(carry_on(Step), Goal) :- _oat_step_due(Goal, _, Step), _oat_step_under_way(_, _, Step).
_oat_plan_action(carry_on(Step), Goal) :- _oat_aim_active(Goal), _oat_step_under_way(_, Goal, Step).
_oat_plan_action(begin(Task), Goal) :- _oat_step_due(Goal, _, Task), subtask(Task).

_oat_step_repeats(Goal, Attempt) :- _oat_step_due(Goal, _, Step), attempt(Attempt, Goal, Step, _, _, _).
_oat_previous_attempt(Goal, Attempt) :- _oat_step_repeats(Goal, Attempt).
_oat_previous_attempt(Goal, none) :- _oat_step_due(Goal, _, _), not _oat_step_repeats(Goal, _).

candidate(Action) :- _oat_plan_action(Action, _).
advances_aim(Action, Goal) :- _oat_plan_action(Action, Goal).
about(Action, Plan) :- _oat_plan_action(Action, Goal), plan(Plan, Goal, _, _, _, _).

#program act.

% An attempt to repeat a step at once names the first, so that it is a proposition of its own.
attempt(_oat_attempt_id(Goal), Goal, Step, Number, Length, After) :-
    do(Step), _oat_plan_action(Step, Goal), next_step(Goal, Number, Step), plan(_, Goal, _, Length, _, _),
    _oat_previous_attempt(Goal, After).
subgoal(_oat_subgoal_id(Goal), Goal, Task) :- do(begin(Task)), _oat_plan_action(begin(Task), Goal).

% A step that outlasts a recurring task leaves no trace for the next time.
ended(Attempt) :-
    attempt(Attempt, Goal, _, _, _, _), _oat_aim_ends(Goal), plan_aim(Goal, _, Root), recurring(Root).

% A subtask that cannot be solved is a failed step of its parent, which then looks for another way.
failure(_oat_failure_id(Goal), Parent, Task, Plan) :- subgoal(Goal, Parent, Task), _oat_plan_hopeless(Goal, Plan).
