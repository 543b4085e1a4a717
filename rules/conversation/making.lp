% The moves of this cycle, once the agent has chosen its own.
%
% Reads   _oat_move(Speech, Thread), each move on offer
%         _oat_own_move(Thread, Move, Detail, Deadline), _oat_own_sets(Thread, terms | deadline, Value)
% Gives   _oat_made(Thread, FromState, Led, Followed, Stage, Made) for each move, heard or made
%         _oat_left(Thread, Led, Followed, Stage), _oat_holder(Thread, Protocol, Role, Party)

% A cycle makes one move in a conversation, and a promise that is a move binds through its protocol.
:- _oat_move(_, Thread), 2 { do(Speech) : _oat_move(Speech, Thread) }.
makes_no_commitment(Content) :- _oat_move(speak(_, promise, Content, _), _).

#program act.

% The conversations that move, and who holds each role in them.
_oat_moving(Thread) :- _oat_took(_, Thread, _, _, _, _, _).
_oat_moving(Thread) :- _oat_own_move(Thread, _, _, _).
_oat_holder(Thread, Protocol, Role, Party) :-
    _oat_moving(Thread), Thread = thread(Protocol, Opener, Other, _, _),
    _oat_roles(Protocol, First, Second), (Role, Party) = ((First, Opener); (Second, Other)).

%% The agent's own move

% It starts from where the conversation stands, or from nothing.
_oat_own_from(Thread, Led, Followed, Stage) :- _oat_own_move(Thread, _, _, _), _oat_at(Thread, Led, Followed, Stage).
_oat_own_from(Thread, 0, 0, stage(start, none, none, none)) :-
    _oat_own_move(Thread, _, _, _), not _oat_at(Thread, _, _, _).

% It sets terms just as a heard one does.
_oat_own_sets(Thread, Part, Value) :-
    _oat_own_move(Thread, Move, Detail, Deadline), Thread = thread(Protocol, _, _, _, _), sets_terms(Protocol, Move),
    (Part, Value) = ((terms, Detail); (deadline, Deadline)), Value != none.
_oat_own_leaves(Thread, Part, Value) :- _oat_own_sets(Thread, Part, Value).
_oat_own_leaves(Thread, Part, Value) :-
    _oat_own_from(Thread, _, _, stage(_, Terms, Deadline, _)),
    (Part, Value) = ((terms, Terms); (deadline, Deadline)), not _oat_own_sets(Thread, Part, _).

_oat_own_turn(Thread, State, Led + Leads, Followed + Follows, stage(To, Terms, Deadline, Approvals),
              move_made("Self", Move, Detail, none)) :-
    _oat_own_move(Thread, Move, Detail, _), _oat_own_from(Thread, Led, Followed, Stage), Stage = stage(State, _, _, _),
    _oat_holder(Thread, Protocol, Role, "Self"), _oat_counts(Protocol, Role, Leads, Follows),
    _oat_exit(Protocol, Stage, Led + Followed, Role, Move, To, Approvals),
    _oat_own_leaves(Thread, terms, Terms), _oat_own_leaves(Thread, deadline, Deadline).

%% All moves

_oat_made(Thread, From, Led, Followed, Stage, Made) :- _oat_took(_, Thread, From, Led, Followed, Stage, Made).
_oat_made(Thread, From, Led, Followed, Stage, Made) :- _oat_own_turn(Thread, From, Led, Followed, Stage, Made).

% A conversation is left where its last move took it.
_oat_left(Thread, Led, Followed, Stage) :-
    _oat_made(Thread, _, Led, Followed, Stage, _),
    Led + Followed >= OtherLed + OtherFollowed : _oat_made(Thread, _, OtherLed, OtherFollowed, _, _).
