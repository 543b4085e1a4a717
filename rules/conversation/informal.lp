% Moves that are made in everyday words, or in none. A policy says what counts as which move, and the engine
% judges it like any other: one that is not legal changes nothing.
%
% Reads   implied_opening(Act, Protocol, Party, Task)   the party's act opens a conversation
%         implied_move(Act, Thread, Move)               it makes this move in one of open_before
%         move_in_words(Speech, Thread, Move)           to say this is the agent's move
%         tacit_move(Thread, Move)                      in Act: the agent moves by what it does
%         presumed_move(Thread, Move)                   in Act: the other party is taken to answer so, at once
%         deadline_in_words(Thread, Seconds)            the deadline as of the agent's move
%         not_a_move(Act)                               protocol.lp is not to read a move in this act
%         informal_conversation(Thread)                 nor to offer or list moves in this conversation
% Gives   open_before(Thread, Protocol, Party, Task)    Party opened it, and it was open when this cycle began
%         taken_as_move(Act)
%         moved_to(Thread, State)                       in Act: where this cycle's moves leave it

#defined implied_opening/4.
#defined implied_move/3.
#defined move_in_words/3.
#defined tacit_move/2.
#defined presumed_move/2.
#defined deadline_in_words/2.
#defined not_a_move/1.
#defined informal_conversation/1.

%% Heard

open_before(Thread, Protocol, Party, Task) :-
    _oat_latest(Thread, _, _, stage(State, _, _, _)), Thread = thread(Protocol, Party, "Self", Task, _),
    not final(Protocol, State).

_oat_heard(Act, thread(Protocol, Party, "Self", Task, Number), Move, none, none, 0, 0) :-
    implied_opening(Act, Protocol, Party, Task), _oat_opening(Protocol, _, Move), _oat_next_number(Number).
_oat_heard(Act, Thread, Move, none, none, Led, Followed) :-
    implied_move(Act, Thread, Move), _oat_latest(Thread, Led, Followed, _).

taken_as_move(Act) :- _oat_took(Act, _, _, _, _, _, _).

%% On offer

_oat_move(Speech, Thread) :- move_in_words(Speech, Thread, _).

#program act.

%% Made

_oat_spoke_in(Thread) :- do(Speech), _oat_move(Speech, Thread).
_oat_own_move(Thread, Move, none, none) :- do(Speech), move_in_words(Speech, Thread, Move).
_oat_own_move(Thread, Move, none, none) :- tacit_move(Thread, Move), not _oat_spoke_in(Thread).
_oat_own_sets(Thread, deadline, Seconds) :- _oat_own_move(Thread, _, _, _), deadline_in_words(Thread, Seconds).

% Nobody is presumed to pass a gate or to go back on one.
_oat_made(Thread, State, Led + Leads, Followed + Follows, stage(To, Terms, Deadline, Approvals),
          move_made(Party, Move, none, none)) :-
    presumed_move(Thread, Move), _oat_own_turn(Thread, _, Led, Followed, stage(State, Terms, Deadline, Approvals), _),
    _oat_holder(Thread, Protocol, Role, Party), Party != "Self", _oat_counts(Protocol, Role, Leads, Follows),
    _oat_legal(Protocol, State, Role, Move, To), not passes(Protocol, State, Move, _), not voids(Protocol, Move, _).

moved_to(Thread, State) :- _oat_left(Thread, _, _, stage(State, _, _, _)).
