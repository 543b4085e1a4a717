% Goals, the action of planning, and the reconsideration of a plan that stands.
%
% Reads   goal(Id, "Self", Task)            stands until it is solved, or until ended(Id)
%         desired(Task, Fluent)             the task is done when all of these are believed
%         precondition(Step, Fluent), adds(Step, Fluent), deletes(Step, Fluent), step_cost(Step, Cost)
%         subtask(Task)                     may be one step of a plan, and is planned when its turn comes
%         task_worth(Task, Entity, Delta, Because)   what progress is worth; 40 to the agent by default
%         recurring(Task)                   what was found or done for it is forgotten when its goal ends
%         suspended(Task)                   nothing is done toward it for now
% Gives   the candidate make_plan(Goal); next_step(Goal, Number, Step); solved(Task), cannot_solve(Task)
%         plan_aim(Goal, Task, RootTask)    each goal and subgoal that is planned for; aim_solved(Goal)
%         current_plan(Plan, Goal, Status)  a plan that still holds; advances_aim(Action, Goal)
% Lifts   plan, with its plan_step or assumption propositions

#include "oat/attachments.lp".
#include "oat/plans/beliefs.lp".

#const longest_plan = 1000.

#defined desired/2.
#defined precondition/2.
#defined adds/2.
#defined deletes/2.
#defined step_cost/2.
#defined subtask/1.
#defined task_worth/4.
#defined recurring/1.
#defined suspended/1.
#defined _oat_slipped/3.
#defined _oat_chance/2.

_oat_extension(planning).
_oat_report(_oat_plan_problem, 2).
_oat_private(plan; plan_step; assumption).

proposition(goal(agent, content)).
proposition(subgoal(parent, content)).
proposition(make_plan(goal)).
proposition(plan(goal, status, number(length), set(given), because)).
proposition(plan_step(goal, number(number), action)).
proposition(assumption(goal, fluent)).
proposition(attempt(goal, step, number(number), number(of), after)).
proposition(failure(goal, step, because)).
proposition(step_record(step, number(percent), because)).
standing(goal; subgoal; plan; plan_step; assumption; attempt; failure).
standing(step_record, step).

#program observe.

% What was believed when a plan was looked for.
_oat_believed_when_planned(Plan, Fluent) :- plan(Plan, _, _, _, Given, _), member(Given, Fluent).

#program base.

%% Aims

% An aim is a goal that says what it desires, or a subgoal on the way to one, which is its root.
plan_aim(Goal, Task, Task) :- goal(Goal, "Self", Task), desired(Task, _).
plan_aim(Goal, Task, Root) :- subgoal(Goal, Parent, Task), plan_aim(Parent, _, Root).
_oat_enclosing_task(Goal, Task) :- plan_aim(Goal, Task, _).
_oat_enclosing_task(Goal, Task) :- subgoal(Goal, Parent, _), _oat_enclosing_task(Parent, Task).

aim_solved(Goal) :- plan_aim(Goal, Task, _), believed(Fluent) : desired(Task, Fluent).
solved(Task) :- goal(Goal, "Self", Task), aim_solved(Goal).

%% The steps that an aim may use

% A subtask adds what it desires.
_oat_step_or_subtask_adds(Step, Fluent) :- adds(Step, Fluent).
_oat_step_or_subtask_adds(Task, Fluent) :- subtask(Task), desired(Task, Fluent).

% A step that was given up is not tried again for the same aim, and no task is a step of itself.
_oat_step_usable(Goal, Step) :-
    plan_aim(Goal, _, _), _oat_step_or_subtask_adds(Step, _), not failure(_, Goal, Step, _),
    not _oat_enclosing_task(Goal, Step).

%% Reconsideration

% What must be true for the rest of the plan to succeed, worked out backwards from its end.
_oat_needed_before_step(Goal, Length + 1, Fluent) :-
    plan(_, Goal, found, Length, _, _), plan_aim(Goal, Task, _), desired(Task, Fluent).
_oat_needed_before_step(Goal, Number, Fluent) :- plan_step(_, Goal, Number, Step), precondition(Step, Fluent).
_oat_needed_before_step(Goal, Number, Fluent) :-
    _oat_needed_before_step(Goal, Later, Fluent), Number = Later - 1, plan_step(_, Goal, Number, Step),
    not _oat_step_or_subtask_adds(Step, Fluent).

% The plan is no good up to a step that can no longer be used, or that would undo what is needed after it.
_oat_plan_broken_up_to(Goal, Number) :- plan_step(_, Goal, Number, Step), not _oat_step_usable(Goal, Step).
_oat_plan_broken_up_to(Goal, Number) :-
    plan_step(_, Goal, Number, Step), deletes(Step, Fluent), _oat_needed_before_step(Goal, Number + 1, Fluent),
    not _oat_step_or_subtask_adds(Step, Fluent).
_oat_plan_broken_up_to(Goal, Number - 1) :- _oat_plan_broken_up_to(Goal, Number), Number > 1.

% The next step is the latest from which the rest would work. So luck skips steps, and a setback repeats them.
_oat_plan_works_from(Goal, Number) :-
    plan_step(_, Goal, Number, _), not _oat_plan_broken_up_to(Goal, Number),
    believed(Fluent) : _oat_needed_before_step(Goal, Number, Fluent).
next_step(Goal, Number, Step) :-
    plan_step(_, Goal, Number, Step), _oat_plan_works_from(Goal, Number), not aim_solved(Goal),
    Number >= Other : _oat_plan_works_from(Goal, Other).

% A plan has failed when no step of it would work, or when its next step has slipped and another way may be better.
_oat_plan_failed(Goal) :-
    plan(_, Goal, found, _, _, _), not _oat_plan_works_from(Goal, _), not attempt(_, Goal, _, _, _, _).
_oat_plan_failed(Goal) :-
    plan(_, Goal, found, _, _, _), not _oat_plan_works_from(Goal, _), _oat_attempt_just_ended(Goal).
_oat_plan_failed(Goal) :- plan(_, Goal, found, _, _, _), _oat_slipped(_, Goal, Step), next_step(Goal, _, Step).
_oat_plan_in_hand(Goal) :- plan(_, Goal, found, _, _, _), not _oat_plan_failed(Goal).

% The want of a plan is stale when the agent learns something that bears on the aim.
_oat_plan_stale(Goal) :- _oat_plan_failed(Goal).
_oat_plan_stale(Goal) :- assumption(_, Goal, Fluent), not unknown(Fluent).
_oat_plan_stale(Goal) :-
    plan(Plan, Goal, Status, _, _, _), Status != found, _oat_relevant_fluent(Goal, Fluent),
    believed(Fluent), not _oat_believed_when_planned(Plan, Fluent).

% A fluent bears on an aim if it is desired, or lets a step add one that does.
_oat_relevant_fluent(Goal, Fluent) :- plan_aim(Goal, Task, _), desired(Task, Fluent), not _oat_plan_in_hand(Goal).
_oat_relevant_step(Goal, Step) :-
    _oat_relevant_fluent(Goal, Fluent), _oat_step_or_subtask_adds(Step, Fluent), _oat_step_usable(Goal, Step).
_oat_relevant_fluent(Goal, Fluent) :- _oat_relevant_step(Goal, Step), precondition(Step, Fluent).

current_plan(Plan, Goal, Status) :-
    plan(Plan, Goal, Status, _, _, _), plan_aim(Goal, _, _),
    not _oat_plan_stale(Goal), not aim_solved(Goal).

_oat_plan_hopeless(Goal, Plan) :- current_plan(Plan, Goal, (impossible; too_hard)).
cannot_solve(Task) :- goal(Goal, "Self", Task), _oat_plan_hopeless(Goal, _).

%% Planning as an action

% Work goes to the innermost aim that is not solved.
_oat_waits_for_subgoal(Parent) :- subgoal(Goal, Parent, _), not aim_solved(Goal).
_oat_aim_active(Goal) :-
    plan_aim(Goal, _, Root), not suspended(Root), not solved(Root),
    not aim_solved(Goal), not _oat_waits_for_subgoal(Goal).

% A goal has no plan that still holds, so the agent may look for one.
candidate(make_plan(Goal)) :- _oat_aim_active(Goal), not current_plan(_, Goal, _).
advances_aim(make_plan(Goal), Goal) :- _oat_aim_active(Goal), not current_plan(_, Goal, _).

% Whatever advances an aim has the worth of its root task.
_oat_root_task_worth(Root, Entity, Delta, Because) :- plan_aim(_, _, Root), task_worth(Root, Entity, Delta, Because).
_oat_root_task_worth(Root, "Self", 40, Root) :- plan_aim(_, _, Root), not task_worth(Root, _, _, _).
about(Action, Goal) :- advances_aim(Action, Goal).
effect(Action, Entity, interest_horizon, Delta, progress(Goal, Because)) :-
    advances_aim(Action, Goal), plan_aim(Goal, _, Root), _oat_root_task_worth(Root, Entity, Delta, Because).

#program act.

%% The problem that is handed to the search

_oat_being_planned(Goal) :- do(make_plan(Goal)), plan_aim(Goal, _, _).
_oat_plan_problem(Goal, longest(longest_plan)) :- _oat_being_planned(Goal).
_oat_plan_problem(Goal, desired(Fluent)) :- _oat_being_planned(Goal), plan_aim(Goal, Task, _), desired(Task, Fluent).

% Only what bears on the aim is part of it.
_oat_problem_fluent(Goal, Fluent) :- _oat_being_planned(Goal), _oat_relevant_fluent(Goal, Fluent).
_oat_problem_step(Goal, Step) :- _oat_being_planned(Goal), _oat_relevant_step(Goal, Step).
_oat_plan_problem(Goal, believed(Fluent)) :- _oat_problem_fluent(Goal, Fluent), believed(Fluent).
_oat_plan_problem(Goal, unknown(Fluent)) :- _oat_problem_fluent(Goal, Fluent), unknown(Fluent).
_oat_plan_problem(Goal, precondition(Step, Fluent)) :- _oat_problem_step(Goal, Step), precondition(Step, Fluent).
_oat_plan_problem(Goal, adds(Step, Fluent)) :-
    _oat_problem_step(Goal, Step), _oat_step_or_subtask_adds(Step, Fluent), _oat_problem_fluent(Goal, Fluent).
_oat_plan_problem(Goal, deletes(Step, Fluent)) :-
    _oat_problem_step(Goal, Step), deletes(Step, Fluent), _oat_problem_fluent(Goal, Fluent).
_oat_plan_problem(Goal, cost(Step, Cost)) :-
    _oat_problem_step(Goal, Step), step_cost(Step, Cost), 0 <= Cost <= 1000000.
_oat_plan_problem(Goal, chance(Step, Percent)) :- _oat_problem_step(Goal, Step), _oat_chance(Step, Percent).

%% Endings

% A solved aim ends, and so does a subgoal that is hopeless or has lost its parent.
ended(Goal) :- aim_solved(Goal).
ended(Goal) :- subgoal(Goal, _, _), _oat_plan_hopeless(Goal, _).
ended(Goal) :- subgoal(Goal, Parent, _), ended(Parent).
_oat_aim_ends(Goal) :- plan_aim(Goal, _, _), ended(Goal).

% The parts of a plan go with it, and the plan with its aim.
_oat_plan_part(Plan, Goal) :- plan(Plan, Goal, _, _, _, _).
_oat_plan_part(Step, Goal) :- plan_step(Step, Goal, _, _).
_oat_plan_part(Assumption, Goal) :- assumption(Assumption, Goal, _).
ended(Part) :- _oat_plan_part(Part, Goal), _oat_plan_stale(Goal).
ended(Part) :- _oat_plan_part(Part, Goal), _oat_aim_ends(Goal).
ended(Part) :- _oat_plan_part(Part, Goal), not plan_aim(Goal, _, _).
ended(Failure) :- failure(Failure, Goal, _, _), _oat_aim_ends(Goal).
ended(Failure) :- failure(Failure, Goal, _, _), not plan_aim(Goal, _, _).

% A task that recurs starts afresh each time.
_oat_fluent_to_forget(Fluent) :- _oat_aim_ends(Goal), goal(Goal, _, Task), recurring(Task), desired(Task, Fluent).
_oat_fluent_to_forget(Fluent) :-
    _oat_fluent_to_forget(Added), _oat_step_or_subtask_adds(Step, Added), precondition(Step, Fluent).
ended(Belief) :- known(Belief, Fluent, _, _), _oat_fluent_to_forget(Fluent).
