% The record of each conversation in the subject stream: one turn for every move, heard or made.
%
% Only the latest turn stands, with those that a crossing move could still return to. When a closed
% conversation leaves view they end, and it costs nothing more unless a late move names it.
%
% Reads   _oat_closed_turn(Thread, Stage, Led, Followed, Mandate), from oat_asp/extensions/conversations.py
% Lifts   turn, conversations_opened

#defined _oat_closed_turn/5.
#defined _oat_opened_under/2.

% A position is two counts: the moves made by the role that leads, and by the role that follows.
proposition(turn(thread, made, stage, position, mandate, set(open))).
proposition(move_made(mover, move, detail, act)).
proposition(move_counts(number(led), number(followed))).
proposition(conversations_opened(number(count))).
standing(turn).
standing(conversations_opened).

% Input cannot forge a record, and with it an approval.
_oat_private(turn; conversations_opened).

%% The record that this cycle began with

_oat_turn(Turn, Thread, Led, Followed) :- turn(Turn, Thread, _, _, move_counts(Led, Followed), _, _).
_oat_turn_made(Turn, Made) :- turn(Turn, _, Made, _, _, _, _).
_oat_tally(Id) :- conversations_opened(Id, _).

% A conversation's latest turns stand. Those of a closed one are fetched from the stream when speech names it.
_oat_recorded(Thread, Led, Followed, Stage) :- turn(_, Thread, _, Stage, move_counts(Led, Followed), _, _).
_oat_recorded(Thread, Led, Followed, Stage) :-
    _oat_closed_turn(Thread, Stage, Led, Followed, _), not _oat_turn(_, Thread, _, _).
_oat_latest(Thread, Led, Followed, Stage) :-
    _oat_recorded(Thread, Led, Followed, Stage),
    (Led, Followed) >= (OtherLed, OtherFollowed) : _oat_recorded(Thread, OtherLed, OtherFollowed, _).

% The number for a conversation that is opened in this cycle.
_oat_next_number(Count + 1) :- conversations_opened(_, Count).
_oat_next_number(1) :- not conversations_opened(_, _).

#program act.

%% New turns

% A conversation keeps the mandate that it was opened under.
_oat_under(Thread, Mandate) :- _oat_moving(Thread), _oat_mandate(Thread, Mandate).
_oat_under(Thread, Mandate) :- _oat_opened_under(Thread, Mandate).
_oat_under(Thread, none) :- _oat_moving(Thread), not _oat_mandate(Thread, _), not _oat_opened_under(Thread, _).

% A turn has a set of the moves that it leaves open, unless it closes the conversation.
_oat_entered(Thread, Protocol, State) :-
    _oat_made(Thread, _, _, _, stage(State, _, _, _), _), Thread = thread(Protocol, _, _, _, _).
_oat_leaves_open(Thread, State, none) :- _oat_entered(Thread, Protocol, State), final(Protocol, State).
_oat_leaves_open(Thread, State, _oat_open_moves(Thread, State)) :-
    _oat_entered(Thread, Protocol, State), not final(Protocol, State).

% Each move is a turn.
turn(at(Thread, Led, Followed), Thread, Made, Stage, move_counts(Led, Followed), Mandate, Open) :-
    _oat_made(Thread, _, Led, Followed, Stage, Made), Stage = stage(State, _, _, _),
    _oat_under(Thread, Mandate), _oat_leaves_open(Thread, State, Open).

% A number is used in one cycle only, so a task that is asked for again is a new conversation.
_oat_number_used(Number) :- _oat_made(thread(_, _, _, _, Number), start, _, _, _, _), _oat_next_number(Number).
conversations_opened(tally(Number), Number) :- _oat_number_used(Number).
ended(Id) :- _oat_number_used(_), _oat_tally(Id).

%% Old turns

_oat_turn_in_hand(Turn, Thread, Led, Followed) :- _oat_turn(Turn, Thread, Led, Followed), _oat_moving(Thread).
_oat_turn_in_hand(at(Thread, Led, Followed), Thread, Led, Followed) :- _oat_made(Thread, _, Led, Followed, _, _).

% A turn ends when the leader has moved since.
ended(Turn) :- _oat_turn_in_hand(Turn, Thread, Led, _), _oat_left(Thread, LastLed, _, _), Led < LastLed.

% Only an agent that follows can be made to go back, so all other turns end at any later move.
_oat_follows(Thread) :- _oat_holder(Thread, Protocol, Role, "Self"), not _oat_leads(Protocol, Role).
ended(Turn) :-
    _oat_turn_in_hand(Turn, Thread, _, Followed), _oat_left(Thread, _, LastFollowed, _), Followed < LastFollowed,
    not _oat_follows(Thread).

% The last turns of a closed conversation end when it leaves view.
ended(Turn) :- concluded(Thread, _), not _oat_in_view(Thread), not _oat_moving(Thread), _oat_turn(Turn, Thread, _, _).
