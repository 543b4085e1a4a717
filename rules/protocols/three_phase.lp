% Intent, Planning and Execution, between an approver and a team, with an approval gate after each.
%
% Gives   the protocol three_phase

#include "oat/protocol.lp".

%% The phases

% Each phase has a state for work, a question, an escalation and its gate, and a move that brings work to the gate.
phase_of_work(intent, framing, intent_question, intent_escalation, intent_gate, propose, planning).
phase_of_work(planning, planning, plan_question, plan_escalation, plan_gate, propose, executing).
phase_of_work(execution, executing, work_question, work_escalation, work_gate, submit, done).
state_of_phase(Phase, (Work; Question; Escalation; Gate)) :-
    phase_of_work(Phase, Work, Question, Escalation, Gate, _, _).

% The approver commissions a task, and the team starts by framing what is meant.
transition(three_phase, start, approver, commission, framing).

%% Within a phase

% The team asks what it does not know, and escalates what it may not decide.
transition(three_phase, Work, team, ask, Question) :- phase_of_work(_, Work, Question, _, _, _, _).
transition(three_phase, Question, approver, answer, Work) :- phase_of_work(_, Work, Question, _, _, _, _).
transition(three_phase, Work, team, escalate, Escalation) :- phase_of_work(_, Work, _, Escalation, _, _, _).
transition(three_phase, Escalation, approver, resolve, Work) :- phase_of_work(_, Work, _, Escalation, _, _, _).

% At the gate the approver accepts, refines or rejects what the team brings.
transition(three_phase, Work, team, Move, Gate) :- phase_of_work(_, Work, _, _, Gate, Move, _).
transition(three_phase, Gate, approver, approve, Next) :- phase_of_work(_, _, _, _, Gate, _, Next).
transition(three_phase, Gate, approver, refine, Work) :- phase_of_work(_, Work, _, _, Gate, _, _).
transition(three_phase, Gate, approver, reject, rejected) :- phase_of_work(_, _, _, _, Gate, _, _).

% The gates are the approver's, and each approves the terms last proposed.
gate(three_phase, intent, 1, approver).
gate(three_phase, planning, 2, approver).
gate(three_phase, execution, 3, approver).
passes(three_phase, Gate, approve, Phase) :- phase_of_work(Phase, _, _, _, Gate, _, _).
sets_terms(three_phase, (commission; propose)).
needs_detail(three_phase, (propose; ask; answer; escalate)).

%% Backtracks

% The team may go back from its work, and the approver from any point of a later phase.
transition(three_phase, executing, team, replan, planning).
transition(three_phase, (planning; executing), team, reframe, framing).
transition(three_phase, State, approver, replan, planning) :- state_of_phase(execution, State).
transition(three_phase, State, approver, reframe, framing) :- state_of_phase((planning; execution), State).

% Going back voids the approval of that phase and all later ones.
voids(three_phase, replan, planning).
voids(three_phase, reframe, intent).

% No state of a phase is reached without the approvals before it. `oat protocol` checks this.
requires(three_phase, State, intent) :- state_of_phase((planning; execution), State).
requires(three_phase, State, planning) :- state_of_phase(execution, State).

%% The commitment

% An approved plan binds the team. A backtrack is part of the work, so it breaks no promise.
owes(three_phase, State, team) :- state_of_phase(execution, State).
reviewing(three_phase, work_gate).
excuses(three_phase, (replan; reframe)).

%% Ending

% The approver may withdraw at any open point, and the team may give up its work.
transition(three_phase, State, approver, withdraw, withdrawn) :- state_of_phase(_, State).
transition(three_phase, Work, team, revoke, revoked) :- phase_of_work(_, Work, _, _, _, _, _).

% Only the last approval is success.
success(three_phase, done).
final(three_phase, (rejected; revoked; withdrawn)).
