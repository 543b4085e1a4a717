% The lead takes a task through Intent, Planning and Execution with the Operator, and delegates its steps.
%
% Reads   playbook.lp; the conversations of both protocols
% Gives   the details and the effects of its moves; lifts ruled_out

#include "oat/protocols/three_phase.lp".
#include "oat/protocols/cfa.lp".
#include "oat/reasons.lp".
#include "playbook.lp".
#include "names.lp".

proposition(aim(task, provided)).
proposition(ruled_out(project, plan)).
standing(ruled_out).
phrase(aim, plain, "to see it through{?, given: {provided}}").

%% What matters

% The Operator's results come before the Operator's time, and both before the lead's own ease.
attachment("Operator", far, 100).
attachment("Operator", near, 50).
attachment("Self", near, 20).

% Only the Operator commissions and approves.
appointed(three_phase, approver, "Operator").
project(Project, Task, State) :- conversation(Project, three_phase, team, _, Task, State).

% The lead takes on no work without gates, and says so.
detail(Errand, decline, "please commission it instead") :- conversation(Errand, cfa, performer, _, _, requested).
effect(Speech, "Operator", near, 5, clarity) :- option(Speech, _, decline).

%% Intent

% The aim is the task, with whatever the Operator has just said about it.
briefed(Project, Words) :- project(Project, _, framing), last_move(Project, "Operator", _, Words), Words != none.
detail(Project, propose, aim(Task, Words)) :- project(Project, Task, framing), briefed(Project, Words).
detail(Project, propose, aim(Task, none)) :- project(Project, Task, framing), not briefed(Project, _).
effect(Speech, "Operator", far, 50, progress) :-
    option(Speech, Project, propose), project(Project, Task, _), plan(Task, _, _).

% Without a word from the Operator the aim is a guess. A question mends that, and takes the Operator's time.
effect(Speech, "Operator", far, -30, guesswork) :- option(Speech, _, propose, aim(Task, none)), question(Task, _).
detail(Project, ask, Text) :- project(Project, Task, framing), question(Task, Text), not briefed(Project, _).
effect(Speech, "Operator", far, 50, progress) :- option(Speech, _, ask).
effect(Speech, "Operator", near, -35, interruption) :- option(Speech, _, (ask; escalate)).

% A task with no known plan is best given back at once.
detail(Project, revoke, "I know no way to do that") :- project(Project, Task, framing), not plan(Task, _, _).
effect(Speech, "Operator", far, 10, candour) :- option(Speech, _, revoke, Why), Why != none.

%% Planning

% Each plan that is not ruled out may be proposed, with a minute to carry it out. Downtime counts against it.
workable(Project, Plan) :- project(Project, Task, planning), plan(Task, Plan, _), not ruled_out(_, Project, Plan).
detail(Project, propose, Plan, 60) :- workable(Project, Plan).
effect(Speech, "Operator", near, -Minutes, downtime) :- option(Speech, _, propose, Plan), plan(_, Plan, Minutes).

% A plan is ruled out when either side goes back on it.
ruled_out(setback(Project, Plan), Project, Plan) :-
    project(Project, _, planning), last_move(Project, _, (refine; replan), _), agreed_terms(Project, Plan, _).

% With no plan left the lead escalates. The Operator's word, or a new aim, puts the plans back on the table.
detail(Project, escalate, "every plan has been ruled out") :-
    project(Project, _, planning), not workable(Project, _), not last_move(Project, _, resolve, _).
effect(Speech, "Operator", far, 50, progress) :- option(Speech, _, escalate).
ended(Id) :- ruled_out(Id, Project, _), last_move(Project, _, (resolve; reframe), _).
ended(Id) :- ruled_out(Id, Project, _), concluded(Project, _).

%% Execution

% The steps of the approved plan are delegated in order.
finished(Project, Part) :- delegated(Project, Job), conversation(Job, _, _, _, Part, done).
pending(Project, Order, Part) :-
    approved(Project, planning, Plan), step(Plan, Order, Part), not finished(Project, Part).
next(Project, Part) :- pending(Project, Order, Part), Order <= Other : pending(Project, Other, _).
delegates(Project, cfa, Worker, Part) :- next(Project, Part), suited(Worker, Part).
opening_terms(Worker, Part, none, 6) :- delegates(_, _, Worker, Part).

% The more a worker is trusted, the more it is worth asking.
acquaintance(Worker) :- suited(Worker, _).
effect(Speech, "Operator", far, Level, reliance) :- opening(Speech, cfa, Worker, _), trust(Worker, Level).

% Finished work is accepted, and so is a later deadline unless the wait costs more than the work is worth.
effect(Speech, "Operator", far, 20, progress) :- option(Speech, Job, (accept; satisfy)), delegated(_, Job).
effect(Speech, "Operator", near, -Seconds, delay) :-
    option(Speech, Job, accept), agreed_terms(Job, _, Seconds), Seconds <= 1000.
effect(Speech, "Self", near, 1, tidiness) :- option(Speech, Job, reject), delegated(_, Job).

% Work that is overdue, or that a backtrack has made pointless, is called off.
effect(Speech, "Self", near, 10, tidiness) :- option(Speech, Job, withdraw), orphan(Job).
effect(Speech, "Self", near, 10, tidiness) :-
    option(Speech, Job, withdraw), commitment(Id, _, _, _, _, Job), overdue(Id).

% When every suited worker has given a step up, or the result is sent back, the lead goes back to planning.
gave_up(Project, Worker, Part) :-
    delegated(Project, Job), conversation(Job, _, _, Worker, Part, State), final(cfa, State), State != done.
detail(Project, replan, nobody_can(Part)) :-
    next(Project, Part), gave_up(Project, Worker, Part) : suited(Worker, Part).
detail(Project, replan, "the result was sent back") :-
    project(Project, _, executing), last_move(Project, _, refine, _).
effect(Speech, "Operator", far, 40, recovery) :- option(Speech, _, replan, Why), Why != none.
phrase(nobody_can, plain, "nobody can do {arg1}").

% With no step left, it submits the work.
effect(Speech, "Operator", far, 30, progress) :- option(Speech, Project, submit), not pending(Project, _, _).

%% Explaining

proposition(meaning(plan)).
proposition(plan_means(plan, first, then, number(minutes))).

% A question concerns the plan that it names, or else the one on the table.
asked_about(Act, Plan) :- speech_act(Act, "Operator", question, meaning(Plan), _), plan(_, Plan, _).
asked_about(Act, Plan) :-
    speech_act(Act, "Operator", question, meaning(none), _), project(Project, _, _), agreed_terms(Project, Plan, _),
    plan(_, Plan, _).
explanation(plan_means(Plan, First, Then, Minutes), Act) :-
    asked_about(Act, Plan), plan(_, Plan, Minutes), step(Plan, 1, First), step(Plan, 2, Then).
explanation(no_plan_yet, Act) :- speech_act(Act, "Operator", question, meaning(_), _), not asked_about(Act, _).

% The Operator should know what they are asked to approve.
speech_offer(speak("Operator", answer, Content, plain), Act) :- explanation(Content, Act).
in_response_to(speak("Operator", answer, Content, plain), Act) :- explanation(Content, Act).
effect(speak("Operator", answer, Content, plain), "Operator", far, 20, informed) :- explanation(Content, _).
phrase(plan_means, plain, "With {plan} we do {first} and then {then}. Expected downtime in minutes: {minutes}.").
phrase(no_plan_yet, plain, "There is no plan yet. Nothing runs until you have approved the aim and then a plan.").

%% Repair

% A move that could not be taken is worth a word of explanation.
effect(Speech, "Operator", near, 5, clarity) :- repair(Speech, _, _).
