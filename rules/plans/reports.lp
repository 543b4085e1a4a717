% Reports of the agent's own problem solving, as far as the hearer's load makes them worthwhile.
%
% Reads   audience(Task, Hearer)       who would like to know how this task is going
%         informant(Fluent, Party)     who may know an uncertain fluent; the audience by default
%         news_worth(Kind, Delta)      in place of the usual worth of a kind of news, below
%         news_event(Task, Kind, Event, Ground)   further events to report
%         news_request(Task, Hearer, Request)     the news also rests on this hearer's request
%         news_held(Task)              nothing is told of it in this cycle
% Lifts   news, which stands until it is told, or until there is newer news of the task for that hearer
%
% A plan that rests on an unknown fluent raises a need, and a yes or no to its question settles the fluent.

#include "oat/plans.lp".
#include "oat/dialogue/needs.lp".

#const news_lapse = 86400.

#defined audience/2.
#defined informant/2.
#defined news_worth/2.
#defined news_held/1.
#defined news_request/3.

proposition(news(hearer, task, kind, event, because, request)).
proposition(report(event)).
proposition(step_taken(task, step, number(number), number(of))).
proposition(step_failed(task, step)).
proposition(subtask_begun(task, subtask)).
proposition(resuming(task, after)).
proposition(task_solved(task)).
proposition(task_unsolved(task)).
proposition(not_enough_knowledge(task, fluent)).
standing(news).

%% Events, each with its root task, its kind and its ground

% A step of the plan is done, which whoever follows the task may like to know.
news_event(Root, step, step_taken(Task, Step, Number, Length), Attempt) :-
    _oat_step_succeeded(Attempt, Step), attempt(Attempt, Goal, Step, Number, Length, _), plan_aim(Goal, Task, Root),
    not aim_solved(Goal).

% A step has failed, which whoever follows the task should know.
news_event(Root, step_failed, step_failed(Task, Step), Failure) :-
    failure(Failure, Goal, Step, _), not past(failure(Failure, _, _, _), _), plan_aim(Goal, Task, Root).
news_event(Root, step_failed, step_failed(Task, Subtask), Failure) :-
    past(failure(Failure, Goal, Subtask, _), 1), subtask(Subtask), plan_aim(Goal, Task, Root).

% Work has turned to a part that must come first, or back from it, which is news too.
news_event(Root, subtask, subtask_begun(Task, Subtask), Goal) :-
    past(subgoal(Goal, Parent, Subtask), 1), plan_aim(Parent, Task, Root).
news_event(Root, resuming, resuming(Task, Subtask), Goal) :-
    subgoal(Goal, Parent, Subtask), aim_solved(Goal), plan_aim(Parent, Task, Root),
    not aim_solved(Parent).

% The task is done, which is news unless it was so as soon as its goal was formed.
news_event(Task, solved, task_solved(Task), Goal) :-
    solved(Task), past(goal(Goal, "Self", Task), _), goal(Goal, _, _).

% No plan could be found for the task.
news_event(Task, cannot_solve, task_unsolved(Task), Plan) :-
    goal(Goal, "Self", Task), current_plan(Plan, Goal, (impossible; too_hard)),
    not past(plan(Plan, _, _, _, _, _), _).

% The plan rests on something that the agent does not know.
news_event(Root, not_enough_knowledge, not_enough_knowledge(Task, Fluent), Assumption) :-
    assumption(Assumption, Goal, Fluent), current_plan(_, Goal, _), plan_aim(Goal, Task, Root),
    not past(assumption(Assumption, _, _), _).

%% News

% News of a requested task rests on the request too.
_oat_fresh_news(Hearer, Task, Kind, Event, Ground, Request) :-
    news_event(Task, Kind, Event, Ground), news_request(Task, Hearer, Request).
_oat_fresh_news(Hearer, Task, Kind, Event, Ground, none) :-
    news_event(Task, Kind, Event, Ground), audience(Task, Hearer), not news_request(Task, Hearer, _).
news(_oat_news_id(Hearer, Event, Ground), Hearer, Task, Kind, Event, Ground, Request) :-
    _oat_fresh_news(Hearer, Task, Kind, Event, Ground, Request).

% Old news gives way to new, and word of work in progress is dropped when the work stops.
_oat_final_news_kind(solved; cannot_solve).
_oat_news_outdated(News) :-
    past(news(News, Hearer, Task, _, _, _, _), _), _oat_fresh_news(Hearer, Task, _, _, _, _).
_oat_news_outdated(News) :-
    news(News, _, Task, Kind, _, _, _), not _oat_final_news_kind(Kind), not goal(_, "Self", Task).
_oat_news_outdated(News) :-
    news(News, _, _, not_enough_knowledge, not_enough_knowledge(_, Fluent), _, _), not unknown(Fluent).
_oat_news_outdated(News) :- news(News, _, Task, (step; subtask; resuming; switched), _, _, _), suspended(Task).
_oat_news_outdated(News) :- news(News, _, _, _, _, _, _), age(News, Seconds), Seconds > news_lapse.
ended(News) :- _oat_news_outdated(News).

%% Reports

_oat_default_news_worth(step, 8; resuming, 12; subtask, 12; step_failed, 25; not_enough_knowledge, 30; switched, 60;
                solved, 60; cannot_solve, 90).

message(Hearer, report, report(Event), News) :-
    news(News, Hearer, Task, _, Event, _, _), not _oat_news_outdated(News), not news_held(Task).
stake(News, Hearer, Delta) :- news(News, Hearer, _, Kind, _, _, _), news_worth(Kind, Delta).
stake(News, Hearer, Delta) :-
    news(News, Hearer, _, Kind, _, _, _), _oat_default_news_worth(Kind, Delta), not news_worth(Kind, _).

% The end of a requested task, and a switch to it, are replies to the request.
replies(News, Act) :-
    news(News, _, _, (solved; cannot_solve; switched), _, _, Request), past(directive(Request, _, _, _, Act, _), _).

% Only word that a task is done is a claim that could later prove false.
makes_no_claim(report(Event)) :- past(news(_, _, _, Kind, Event, _, _), _), Kind != solved.

default_phrase(report, plain, "{event}.").
default_phrase(step_taken, plain, "Step {number} of {of} is done: {step:words}.").
default_phrase(step_failed, plain, "I tried to {step:words}, and failed. I'll look for another way.").
default_phrase(subtask_begun, plain, "To {task:words}, I first have to {subtask:words}.").
default_phrase(resuming, plain, "{?I managed to {after:words}. }Back to the earlier task: {task:words}.").
default_phrase(task_solved, plain, "Done: {task:words}.").
default_phrase(task_unsolved, plain, "I can't find a way to {task:words}.").
default_phrase(not_enough_knowledge, plain, "I don't know enough to {task:words}.").
default_phrase(news, reason, "my task was to {task:words}").
default_phrase(goal, reason, "my goal was to {content:words}").
default_phrase(plan_aim, reason, "I was working to {arg3:words}").
default_phrase(subgoal, reason, "I first had to {content:words}").
default_phrase(plan, reason, "I had looked for a plan").
default_phrase(attempt, reason, "I had begun to {step:words}").
default_phrase(failure, reason, "I had failed to {step:words}").
default_phrase(assumption, reason, "I did not know whether {fluent:words}").

%% Not enough knowledge

_oat_assumption_to_check(Fluent, Root, Assumption) :-
    past(assumption(Assumption, Goal, Fluent), _), current_plan(_, Goal, _), plan_aim(Goal, _, Root),
    assumption(Assumption, _, _).
lacks(truth, Fluent, Party, Assumption) :- _oat_assumption_to_check(Fluent, _, Assumption), informant(Fluent, Party).
lacks(truth, Fluent, Party, Assumption) :-
    _oat_assumption_to_check(Fluent, Root, Assumption), audience(Root, Party), not informant(Fluent, _).

% The answer is kept as a belief.
finds(Fluent, true, Act) :- answer_given(truth, Fluent, yes, Act).
finds(Fluent, false, Act) :- answer_given(truth, Fluent, no, Act).
ended(Answer) :- learned(Answer, truth, _, _, _).

#program act.

ended(News) :- news(News, _, _, _, _, _, _), being_said(News, _).
