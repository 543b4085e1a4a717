% Which of the moves just heard are taken, and where they lead.
%
% Each move is made from a position. The leader takes a move only from its present position. The follower takes
% the leader's next move from wherever it was made, and so gives up any moves of its own that the leader had
% not seen. Both therefore end with the leader's history, whatever the order of delivery.
%
% Reads   _oat_heard(Act, Thread, Move, Detail, Deadline, Led, Followed); appointed(Protocol, Role, Party)
% Gives   _oat_took(Act, Thread, FromState, Led, Followed, Stage, Made)

#defined appointed/3.

%% Who speaks

% The agent hears the other party.
_oat_speaker(Thread, Protocol, Party, Theirs) :-
    _oat_heard(_, Thread, _, _, _, _, _), Thread = thread(Protocol, Opener, Other, _, _),
    _oat_roles(Protocol, First, Second), ("Self", Party, Theirs) = ((Opener, Other, Second); (Other, Opener, First)).

% Where a role has appointed holders, nobody else may open a conversation in it.
_oat_unappointed(Thread) :-
    _oat_speaker(Thread, Protocol, Party, Theirs), appointed(Protocol, Theirs, _),
    not appointed(Protocol, Theirs, Party).

%% What is set aside

% Of several moves that claim one place in the speaker's order, one is considered.
_oat_claims(Act, Thread, (Led, Followed * Follows)) :-
    _oat_heard(Act, Thread, _, _, _, Led, Followed), _oat_speaker(Thread, Protocol, _, Theirs),
    _oat_counts(Protocol, Theirs, _, Follows).
_oat_copy(Act) :- _oat_claims(Act, Thread, Place), _oat_claims(Other, Thread, Place), Other < Act.

% A move is not taken if it lacks a detail that it needs, or names a deadline in the past.
_oat_incomplete(Act) :-
    _oat_heard(Act, thread(Protocol, _, _, _, _), Move, none, none, _, _), needs_detail(Protocol, Move).
_oat_incomplete(Act) :- _oat_heard(Act, _, _, _, Deadline, _, _), Deadline < 0.

%% Where a move starts

% It starts from the present position, or from one that the leader has not yet seen left.
_oat_from(Thread, Led, Followed, Stage) :- _oat_latest(Thread, Led, Followed, Stage).
_oat_from(Thread, Led, Followed, Stage) :-
    _oat_speaker(Thread, Protocol, _, Theirs), _oat_leads(Protocol, Theirs),
    _oat_latest(Thread, Led, _, _), _oat_recorded(Thread, Led, Followed, Stage).

% An opening move starts from nothing, and the next move may have come in the same cycle.
_oat_from(Thread, 0, 0, stage(start, none, none, none)) :-
    _oat_speaker(Thread, Protocol, _, Theirs), _oat_opening(Protocol, Theirs, _),
    not _oat_latest(Thread, _, _, _), not _oat_unappointed(Thread).
_oat_from(Thread, Led, Followed, Stage) :- _oat_took(_, Thread, _, Led, Followed, Stage, _).

_oat_considered(Act, Thread, Stage) :-
    _oat_heard(Act, Thread, _, _, _, Led, Followed), _oat_from(Thread, Led, Followed, Stage),
    not _oat_copy(Act), not _oat_incomplete(Act).

%% Where it leads

% A move that sets terms replaces the terms and the deadline that it names. What it does not name stays.
_oat_heard_sets(Act, Part, Value) :-
    _oat_heard(Act, thread(Protocol, _, _, _, _), Move, Detail, Deadline, _, _), sets_terms(Protocol, Move),
    (Part, Value) = ((terms, Detail); (deadline, Deadline)), Value != none.
_oat_heard_leaves(Act, Thread, Part, Value) :- _oat_considered(Act, Thread, _), _oat_heard_sets(Act, Part, Value).
_oat_heard_leaves(Act, Thread, Part, Value) :-
    _oat_considered(Act, Thread, stage(_, Terms, Deadline, _)),
    (Part, Value) = ((terms, Terms); (deadline, Deadline)), not _oat_heard_sets(Act, Part, _).

% A legal move is taken.
_oat_took(Act, Thread, State, Led + Leads, Followed + Follows, stage(To, Terms, Deadline, Approvals),
          move_made(Party, Move, Detail, Act)) :-
    _oat_considered(Act, Thread, Stage), Stage = stage(State, _, _, _),
    _oat_heard(Act, Thread, Move, Detail, _, Led, Followed),
    _oat_speaker(Thread, Protocol, Party, Theirs), _oat_counts(Protocol, Theirs, Leads, Follows),
    _oat_exit(Protocol, Stage, Led + Followed, Theirs, Move, To, Approvals),
    _oat_heard_leaves(Act, Thread, terms, Terms), _oat_heard_leaves(Act, Thread, deadline, Deadline).

%% Approvals

% The stages that a move could start from, each with its count of turns.
_oat_stage(Protocol, Stage, Led + Followed) :- _oat_from(thread(Protocol, _, _, _, _), Led, Followed, Stage).
_oat_stage(Protocol, stage(start, none, none, none), 0) :- _oat_opening(Protocol, _, _).

% A move peels off the approvals that it voids, and those beneath survive.
_oat_peeled(Protocol, Move, Approvals, Approvals) :-
    _oat_stage(Protocol, stage(State, _, _, Approvals), _), _oat_legal(Protocol, State, _, Move, _).
_oat_peeled(Protocol, Move, Approvals, Earlier) :-
    _oat_peeled(Protocol, Move, Approvals, approval(Gate, _, _, Earlier, _)), _oat_voids(Protocol, Move, Gate).
_oat_survives(Protocol, Move, Approvals, none) :- _oat_peeled(Protocol, Move, Approvals, none).
_oat_survives(Protocol, Move, Approvals, Top) :-
    _oat_peeled(Protocol, Move, Approvals, Top), Top = approval(Gate, _, _, _, _),
    not _oat_voids(Protocol, Move, Gate).

% Each way out of a stage keeps the approvals that survive it, and a gate adds one for the present terms.
_oat_exit(Protocol, Stage, Turn, Role, Move, To, Kept) :-
    _oat_stage(Protocol, Stage, Turn), Stage = stage(State, _, _, Approvals),
    _oat_legal(Protocol, State, Role, Move, To), _oat_survives(Protocol, Move, Approvals, Kept),
    not passes(Protocol, State, Move, _).
_oat_exit(Protocol, Stage, Turn, Role, Move, To, approval(Gate, Terms, Turn + 1, Kept, Side)) :-
    _oat_stage(Protocol, Stage, Turn), Stage = stage(State, Terms, _, Approvals),
    _oat_legal(Protocol, State, Role, Move, To), _oat_survives(Protocol, Move, Approvals, Kept),
    passes(Protocol, State, Move, Gate), _oat_side(Protocol, Role, Side).
