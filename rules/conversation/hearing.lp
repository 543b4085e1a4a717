% Which of the moves just heard are taken, and where they lead.
%
% A position is two counts: the moves made by the role that leads, and by the role that follows. Each move
% names the position that it was made from. The leader takes a move only from its present position. The
% follower takes the leader's next move from wherever it was made, and so gives up any moves of its own that
% the leader had not seen. Both therefore end with the leader's history, whatever the order of delivery.
%
% Reads   speech_act; the records of record.lp; appointed(Protocol, Role, Party)
%         _oat_closed_turn(Thread, Stage, Led, Followed, Mandate), from oat_asp/extensions/conversations.py
% Gives   _oat_recorded, the positions on record; _oat_took, those reached in this cycle

#defined appointed/3.
#defined _oat_closed_turn/5.

%% Positions on record

% A conversation's latest turns stand. Those of a closed one are fetched from the stream when speech names it.
_oat_extension(conversations).
_oat_recorded(Thread, Led, Followed, Stage, said(Mover, Move, Detail), Turn) :-
    turn(Turn, Thread, Mover, Move, Detail, Stage, Led, Followed, _, _, _).
_oat_recorded(Thread, Led, Followed, Stage, none, none) :-
    _oat_closed_turn(Thread, Stage, Led, Followed, _),
    not turn(_, Thread, _, _, _, _, _, _, _, _, _).
_oat_latest(Thread, Led, Followed, Stage) :-
    _oat_recorded(Thread, Led, Followed, Stage, _, _),
    (Led, Followed) >= (OtherLed, OtherFollowed) : _oat_recorded(Thread, OtherLed, OtherFollowed, _, _, _).

% The number for a conversation that is named in this cycle.
_oat_next_number(Count + 1) :- conversations_opened(_, Count).
_oat_next_number(1) :- not conversations_opened(_, _).

%% Moves that name their position

% The speaker is one of the two parties, so nobody can move in another's conversation.
_oat_numbered(Act, thread(Protocol, Opener, Other, Task, Number), Move, Detail, Deadline, Led, Followed) :-
    speech_act(Act, Party, Move, move(Task, Detail, Deadline, Protocol, Opener, Number, Led, Followed, _), _),
    (Opener, Other) = ((Party, "Self"); ("Self", Party)), Party != "Self",
    Number != none, 0 <= Led < 1000000000, 0 <= Followed < 1000000000.

% A move that came too early is heard again until its turn comes.
_oat_numbered(Act, Thread, Move, Detail, Deadline, Led, Followed) :-
    early_move(_, Act, Thread, Move, Detail, Deadline, Led, Followed).

%% Plain moves

% A plain move names a task at most: as a move without a position, or as its whole content.
_oat_formal(Act) :- speech_act(Act, _, _, move(_, _, _, _, _, _, _, _, _), _).
_oat_plain(Act, Party, Move, Task, Detail, Deadline) :-
    speech_act(Act, Party, Move, move(Task, Detail, Deadline, _, _, _, _, _, _), _), Party != "Self",
    not _oat_numbered(Act, _, _, _, _, _, _).
_oat_plain(Act, Party, Move, Task, none, none) :-
    speech_act(Act, Party, Move, Task, _), Party != "Self", not _oat_formal(Act), transition(_, _, _, Move, _).

% The other party to each conversation on record, and its role.
_oat_sides(Thread, Protocol, Task, Party, Theirs) :-
    _oat_latest(Thread, _, _, _), Thread = thread(Protocol, "Self", Party, Task, _),
    _oat_roles(Protocol, _, Theirs).
_oat_sides(Thread, Protocol, Task, Party, Theirs) :-
    _oat_latest(Thread, _, _, _), Thread = thread(Protocol, Party, "Self", Task, _),
    _oat_roles(Protocol, Theirs, _).

% It may mean any open conversation with its speaker on that task, and it fits those in which it is legal.
_oat_may_mean(Act, Thread) :-
    _oat_plain(Act, Party, Move, (Task; none), _, _), _oat_sides(Thread, Protocol, Task, Party, _),
    transition(Protocol, _, _, Move, _), _oat_latest(Thread, _, _, stage(State, _, _, _)),
    not final(Protocol, State).
_oat_fits(Act, Thread, Led, Followed) :-
    _oat_may_mean(Act, Thread), _oat_plain(Act, _, Move, _, _, _), _oat_sides(Thread, Protocol, _, _, Theirs),
    _oat_latest(Thread, Led, Followed, stage(State, _, _, _)), _oat_legal(Protocol, State, Theirs, Move, _),
    not _oat_answers_earlier_turn(Act, Thread).

% Agreement to a move that the conversation has left behind says nothing about the present one.
_oat_answers_earlier_turn(Act, Thread) :-
    _oat_may_mean(Act, Thread), speech_act(Act, _, Move, _, Answered), Thread = thread(Protocol, Opener, _, Task, Number),
    _oat_latest(Thread, NowLed, NowFollowed, stage(State, _, _, _)), _oat_agrees(Protocol, State, Move),
    did(Answered, speak(_, _, move(Task, _, _, Protocol, Opener, Number, Led, Followed, _), _)),
    Led + Followed + 1 < NowLed + NowFollowed.

% An opening move starts a conversation, under the protocol that it names if it names one.
_oat_names_protocol(Act, Protocol) :-
    speech_act(Act, _, _, move(_, _, _, Protocol, _, _, _, _, _), _), Protocol != none.
_oat_fits(Act, thread(Protocol, Party, "Self", Task, Number), 0, 0) :-
    _oat_plain(Act, Party, Move, Task, _, _), Task != none, _oat_opening(Protocol, _, Move),
    not _oat_may_mean(Act, _), _oat_next_number(Number), Protocol = Named : _oat_names_protocol(Act, Named).

% A plain move that fits exactly one conversation is made from that conversation's present position.
_oat_ambiguous(Act) :- _oat_fits(Act, Thread, _, _), _oat_fits(Act, Other, _, _), Thread < Other.
_oat_heard(Act, Thread, Move, Detail, Deadline, Led, Followed) :-
    _oat_fits(Act, Thread, Led, Followed), not _oat_ambiguous(Act), _oat_plain(Act, _, Move, _, Detail, Deadline).
_oat_heard(Act, Thread, Move, Detail, Deadline, Led, Followed) :-
    _oat_numbered(Act, Thread, Move, Detail, Deadline, Led, Followed).

%% Taking moves

% The speaker of each move, and the role that it speaks in.
_oat_speaker(Thread, Protocol, Party, Theirs) :-
    _oat_heard(_, Thread, _, _, _, _, _), Thread = thread(Protocol, "Self", Party, _, _),
    _oat_roles(Protocol, _, Theirs).
_oat_speaker(Thread, Protocol, Party, Theirs) :-
    _oat_heard(_, Thread, _, _, _, _, _), Thread = thread(Protocol, Party, "Self", _, _),
    _oat_roles(Protocol, Theirs, _).

% Of several moves that claim one place in the speaker's order, one is considered.
_oat_claims(Act, Thread, (Led, Followed * Follows)) :-
    _oat_heard(Act, Thread, _, _, _, Led, Followed), _oat_speaker(Thread, Protocol, _, Theirs),
    _oat_counts(Protocol, Theirs, _, Follows).
_oat_copy(Act) :- _oat_claims(Act, Thread, Place), _oat_claims(Other, Thread, Place), Other < Act.

% Where a role has appointed holders, nobody else may open a conversation in it.
_oat_unappointed(Thread) :-
    _oat_speaker(Thread, Protocol, Party, Theirs), appointed(Protocol, Theirs, _),
    not appointed(Protocol, Theirs, Party).

% A move can be taken from the present position, from one that the leader has not yet seen left, or from the start.
_oat_from(Thread, Led, Followed, Stage) :- _oat_latest(Thread, Led, Followed, Stage).
_oat_from(Thread, Led, Followed, Stage) :-
    _oat_speaker(Thread, Protocol, _, Theirs), _oat_leads(Protocol, Theirs),
    _oat_latest(Thread, Led, _, _), _oat_recorded(Thread, Led, Followed, Stage, _, _).
_oat_from(Thread, 0, 0, stage(start, none, none, none)) :-
    _oat_speaker(Thread, Protocol, _, Theirs), _oat_opening(Protocol, Theirs, _),
    not _oat_latest(Thread, _, _, _), not _oat_unappointed(Thread).

% A legal move is taken. One that sets terms replaces the terms and the deadline that it names.
_oat_took(Act, Thread, State, Led + Leads, Followed + Follows, stage(To, NewTerms, NewDeadline, Kept),
           said(Party, Move, Detail)) :-
    _oat_heard(Act, Thread, Move, Detail, Deadline, Led, Followed), not _oat_copy(Act), not _oat_incomplete(Act),
    _oat_speaker(Thread, Protocol, Party, Theirs), _oat_counts(Protocol, Theirs, Leads, Follows),
    _oat_from(Thread, Led, Followed, stage(State, Terms, Due, Approvals)),
    _oat_exit(Protocol, stage(State, Terms, Due, Approvals), Led + Followed, Theirs, Move, To, Kept),
    (_, NewTerms) = #max { (0, Old) : Old = Terms;
                           (1, New) : New = Detail, New != none, sets_terms(Protocol, Move) },
    (_, NewDeadline) = #max { (0, Old) : Old = Due;
                              (1, New) : New = Deadline, New != none, sets_terms(Protocol, Move) }.

% It is not taken if it lacks a detail that it needs, or names a deadline in the past.
_oat_incomplete(Act) :-
    _oat_heard(Act, thread(Protocol, _, _, _, _), Move, none, none, _, _), needs_detail(Protocol, Move).
_oat_incomplete(Act) :- _oat_heard(Act, _, _, _, Deadline, _, _), Deadline < 0.

% The next move may have come in the same cycle.
_oat_from(Thread, Led, Followed, Stage) :- _oat_took(_, Thread, _, Led, Followed, Stage, _).

%% Approvals

% The approvals at each position, and what lies beneath those that a move voids.
_oat_stage(Protocol, stage(State, Terms, Due, Approvals), Led + Followed) :-
    _oat_from(thread(Protocol, _, _, _, _), Led, Followed, stage(State, Terms, Due, Approvals)).
_oat_stage(Protocol, stage(start, none, none, none), 0) :- _oat_opening(Protocol, _, _).
_oat_peeled(Protocol, Move, Approvals, Approvals) :-
    _oat_stage(Protocol, stage(State, _, _, Approvals), _), _oat_legal(Protocol, State, _, Move, _).
_oat_peeled(Protocol, Move, Approvals, Earlier) :-
    _oat_peeled(Protocol, Move, Approvals, approval(Gate, _, _, Earlier)), _oat_voids(Protocol, Move, Gate).
_oat_survives(Protocol, Move, Approvals, none) :- _oat_peeled(Protocol, Move, Approvals, none).
_oat_survives(Protocol, Move, Approvals, approval(Gate, Terms, Turn, Earlier)) :-
    _oat_peeled(Protocol, Move, Approvals, approval(Gate, Terms, Turn, Earlier)),
    not _oat_voids(Protocol, Move, Gate).

% Each way out of a position keeps the approvals that survive it, and a gate adds one for the present terms.
_oat_exit(Protocol, stage(State, Terms, Due, Approvals), Turn, Role, Move, To, Kept) :-
    _oat_stage(Protocol, stage(State, Terms, Due, Approvals), Turn), _oat_legal(Protocol, State, Role, Move, To),
    _oat_survives(Protocol, Move, Approvals, Kept), not passes(Protocol, State, Move, _).
_oat_exit(Protocol, stage(State, Terms, Due, Approvals), Turn, Role, Move, To,
          approval(Gate, Terms, Turn + 1, Kept)) :-
    _oat_stage(Protocol, stage(State, Terms, Due, Approvals), Turn), _oat_legal(Protocol, State, Role, Move, To),
    _oat_survives(Protocol, Move, Approvals, Kept), passes(Protocol, State, Move, Gate).
