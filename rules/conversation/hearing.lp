% The move that each speech act makes, and the position that it is made from.
%
% Reads   speech_act
% Gives   written_as_move(Act); _oat_heard, for taking.lp

% The last turns of a closed conversation are fetched when speech names it.
_oat_extension(conversations).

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
written_as_move(Act) :- speech_act(Act, _, _, move(_, _, _, _, _, _, _, _, _), _).
_oat_plain(Act, Party, Move, Task, Detail, Deadline) :-
    speech_act(Act, Party, Move, move(Task, Detail, Deadline, _, _, _, _, _, _), _), Party != "Self",
    not _oat_numbered(Act, _, _, _, _, _, _).
_oat_plain(Act, Party, Move, Task, none, none) :-
    speech_act(Act, Party, Move, Task, _), Party != "Self", transition(_, _, _, Move, _),
    not written_as_move(Act), not not_a_move(Act).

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
    _oat_may_mean(Act, Thread), speech_act(Act, _, Move, _, Answered),
    Thread = thread(Protocol, Opener, _, Task, Number),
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

%% Commitments

% A promise that is a move binds through its protocol, or not at all.
makes_no_commitment(Content) :- speech_act(Act, _, promise, Content, _), written_as_move(Act).
makes_no_commitment(Content) :- speech_act(Act, _, promise, Content, _), _oat_may_mean(Act, _).

% The two clocks differ by the time that moves take to travel. So a move says whether its maker has noticed
% a breach, and the hearer then notices it too.
breach_reported(Id) :-
    _oat_took(Act, Thread, _, _, _, _, _), speech_act(Act, _, _, move(_, _, _, _, _, _, _, _, true), _),
    _oat_thread_debt(Id, Thread, _, _, _, Deadline), Deadline != none.
