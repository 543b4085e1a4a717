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

% The two clocks differ by the time that moves take to travel. So a move says whether its maker has noticed
% a breach, and the hearer then notices it too.
breach_reported(Id) :-
    _oat_took(Act, Thread, _, _, _, _, _), speech_act(Act, _, _, move(_, _, _, _, _, _, _, _, true), _),
    _oat_thread_debt(Id, Thread, _, _, _, Deadline), Deadline != none.
_oat_in_breach(Thread) :- _oat_thread_debt(Id, Thread, _, _, _, _), in_breach(Id).
_oat_breached(Thread, true) :- _oat_in_breach(Thread).
_oat_breached(Thread, none) :- conversation(Thread, _, _, _, _, _), not _oat_in_breach(Thread).

% A promise that is a move binds through its protocol, or not at all.
makes_no_commitment(Content) :- _oat_move(speak(_, promise, Content, _), _, _, _).
makes_no_commitment(Content) :- speech_act(Act, _, promise, Content, _), _oat_formal(Act).
makes_no_commitment(Content) :- speech_act(Act, _, promise, Content, _), _oat_may_mean(Act, _).

#program act.

%% Making

% The conditions of satisfaction at each stage that was reached.
_oat_conditions(Thread, none, Task) :- _oat_made(Thread, _, _, _, _, _, _), Thread = thread(_, _, _, Task, _).
_oat_conditions(Thread, Terms, agreed(Task, Terms)) :-
    _oat_made(Thread, _, _, _, stage(_, Terms, _, _), _, _), Terms != none, Thread = thread(_, _, _, Task, _).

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

% A move out of debt keeps the commitment if it leads to success, and revokes it if it is the debtor's and
% unexcused.
_oat_way_out(Thread, Debtor, Creditor, Conditions, Outcome) :-
    _oat_made(Thread, From, _, _, stage(To, Terms, _, _), said(Mover, Move, _), _),
    Thread = thread(Protocol, _, _, _, _),
    _oat_debt(Thread, From, Debtor, Creditor), not _oat_debt(Thread, To, Debtor, Creditor),
    _oat_conditions(Thread, Terms, Conditions),
    (_, Outcome) = #max { (0, released); (1, revoked) : Mover = Debtor, not excuses(Protocol, Move);
                          (2, kept) : success(Protocol, To) }.

% The standing commitment is settled so. One that new terms or a crossing move did away with is released.
_oat_lapsed(Id, Thread, Debtor, Creditor, Conditions) :-
    _oat_left(Thread, _, _, _), _oat_thread_debt(Id, Thread, Debtor, Creditor, Conditions, _),
    not _oat_unchanged(Id, _, _).
settles(Id, Outcome) :- _oat_lapsed(Id, Thread, Debtor, _, _), _oat_way_out(Thread, Debtor, _, _, Outcome).
settles(Id, released) :- _oat_lapsed(Id, Thread, Debtor, _, _), not _oat_way_out(Thread, Debtor, _, _, _).

% One that was made and left within a cycle never stood, and is settled all the same.
settled_at_once(Debtor, Creditor, Conditions, Outcome, Thread) :-
    _oat_way_out(Thread, Debtor, Creditor, Conditions, Outcome), not _oat_thread_debt(_, Thread, Debtor, _, _, _).
