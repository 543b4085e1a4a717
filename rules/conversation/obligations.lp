% The commitments that a conversation makes and settles. Their source is the conversation's thread.
%
% Reads   owes(Protocol, State, Role), reviewing(Protocol, State), excuses(Protocol, Move)
% Gives   the commitments of commitments.lp. The conditions are the task, or agreed(Task, Terms).

proposition(agreed(task, terms)).

% The commitments of conversations that this cycle began with.
_oat_thread_debt(Id, Thread, Debtor, Creditor, Conditions, Deadline) :-
    commitment(Id, Debtor, Creditor, Conditions, Deadline, Thread), Thread = thread(_, _, _, _, _).

% Work that had been handed in when this cycle began cannot be overdue.
under_review(Id) :-
    commitment(Id, _, _, _, _, Thread), Thread = thread(Protocol, _, _, _, _),
    _oat_latest(Thread, _, _, stage(State, _, _, _)), reviewing(Protocol, State).

#program act.

%% Making

% The conditions of satisfaction at each stage that was reached.
_oat_conditions(Thread, none, Task) :- _oat_moving(Thread), Thread = thread(_, _, _, Task, _).
_oat_conditions(Thread, Terms, agreed(Task, Terms)) :-
    _oat_made(Thread, _, _, _, stage(_, Terms, _, _), _), Terms != none, Thread = thread(_, _, _, Task, _).

% In a state that a role owes, its holder is the debtor and the other party the creditor.
_oat_debt(Thread, State, Debtor, Creditor) :-
    _oat_holder(Thread, Protocol, Role, Debtor), owes(Protocol, State, Role),
    _oat_holder(Thread, _, _, Creditor), Creditor != Debtor.
_oat_owing(Thread, Debtor, Creditor, Conditions, Deadline) :-
    _oat_left(Thread, _, _, stage(State, Terms, Deadline, _)), _oat_debt(Thread, State, Debtor, Creditor),
    _oat_conditions(Thread, Terms, Conditions).

% A commitment is made unless it stands already.
_oat_unchanged(Id, Thread, Debtor) :-
    _oat_owing(Thread, Debtor, Creditor, Conditions, Deadline),
    _oat_thread_debt(Id, Thread, Debtor, Creditor, Conditions, Deadline).
undertakes_anew(Debtor, Creditor, Conditions, Deadline, Thread) :-
    _oat_owing(Thread, Debtor, Creditor, Conditions, Deadline), not _oat_unchanged(_, Thread, Debtor).

%% Settling

% A move may lead the debtor out of debt.
_oat_leaves_debt(Thread, Debtor, Creditor, Stage, Made) :-
    _oat_made(Thread, From, _, _, Stage, Made), Stage = stage(To, _, _, _),
    _oat_debt(Thread, From, Debtor, Creditor), not _oat_debt(Thread, To, Debtor, Creditor).

% That keeps the commitment if it leads to success.
_oat_outcome(Thread, Stage, kept) :-
    _oat_leaves_debt(Thread, _, _, Stage, _), Stage = stage(To, _, _, _), Thread = thread(Protocol, _, _, _, _),
    success(Protocol, To).

% Otherwise the debtor's own move revokes it, unless the protocol excuses that move. Any other releases it.
_oat_unexcused(Thread, Stage) :-
    _oat_leaves_debt(Thread, Debtor, _, Stage, move_made(Debtor, Move, _, _)), Thread = thread(Protocol, _, _, _, _),
    not excuses(Protocol, Move).
_oat_unfinished(Thread, Stage) :-
    _oat_leaves_debt(Thread, _, _, Stage, _), Stage = stage(To, _, _, _), Thread = thread(Protocol, _, _, _, _),
    not success(Protocol, To).
_oat_outcome(Thread, Stage, revoked) :- _oat_unfinished(Thread, Stage), _oat_unexcused(Thread, Stage).
_oat_outcome(Thread, Stage, released) :- _oat_unfinished(Thread, Stage), not _oat_unexcused(Thread, Stage).

_oat_way_out(Thread, Debtor, Creditor, Conditions, Outcome) :-
    _oat_leaves_debt(Thread, Debtor, Creditor, Stage, _), Stage = stage(_, Terms, _, _),
    _oat_conditions(Thread, Terms, Conditions), _oat_outcome(Thread, Stage, Outcome).

% The standing commitment is settled so. One that new terms or a crossing move did away with is released.
_oat_lapsed(Id, Thread, Debtor, Creditor, Conditions) :-
    _oat_left(Thread, _, _, _), _oat_thread_debt(Id, Thread, Debtor, Creditor, Conditions, _),
    not _oat_unchanged(Id, _, _).
settles(Id, Outcome) :- _oat_lapsed(Id, Thread, Debtor, _, _), _oat_way_out(Thread, Debtor, _, _, Outcome).
settles(Id, released) :- _oat_lapsed(Id, Thread, Debtor, _, _), not _oat_way_out(Thread, Debtor, _, _, _).

% One that was made and left within a cycle never stood, and is settled all the same.
settled_at_once(Debtor, Creditor, Conditions, Outcome, Thread) :-
    _oat_way_out(Thread, Debtor, Creditor, Conditions, Outcome), not _oat_thread_debt(_, Thread, Debtor, _, _, _).
