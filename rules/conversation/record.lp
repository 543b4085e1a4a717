% The record of each conversation in the stream: one turn for every move, heard or made.
%
% Only the latest turn stands, with those that a crossing move could still return to. When a closed
% conversation leaves view they end, and it costs nothing more unless a late move names it.
%
% Lifts   turn, conversations_opened, takes_part

proposition(turn(thread, mover, move, detail, stage, number(led), number(followed), mandate, act, set(open))).
proposition(conversations_opened(number(count))).
proposition(may(move, leads_to, needs, gate, awaited, agrees, by)).
proposition(takes_part(protocol, move, leads_to, needs, by)).
standing(turn).
standing(conversations_opened).
standing(takes_part).

% Input cannot forge a record, and with it an approval.
_oat_private(turn; conversations_opened; takes_part; early_move; misstep).

% The records that this cycle began with.
_oat_turn(Turn, Thread, Led, Followed) :- turn(Turn, Thread, _, _, _, _, Led, Followed, _, _, _).
_oat_tally(Id) :- conversations_opened(Id, _).

% The stream says how another party can open a conversation, so that a person can be shown.
_oat_may_open(Protocol, Role, Party) :- _oat_opening(Protocol, Role, _), appointed(Protocol, Role, Party).
_oat_may_open(Protocol, Role, none) :- _oat_opening(Protocol, Role, _), not appointed(Protocol, Role, _).
_oat_takes_part(Protocol, Move, To, Needs, Party) :-
    transition(Protocol, start, Role, Move, To), _oat_may_open(Protocol, Role, Party),
    (_, Needs) = #max { (0, none); (1, detail) : needs_detail(Protocol, Move) }.
_oat_announced(Id, Protocol, Move, To, Needs, Party) :- takes_part(Id, Protocol, Move, To, Needs, Party).

#program act.

%% Moves of this cycle

% The agent's own move leads on just as a heard one does.
_oat_said(Thread, State, Led + Leads, Followed + Follows, stage(To, NewTerms, NewDeadline, Kept),
          said("Self", Move, Detail)) :-
    do(Speech), _oat_move(Speech, Thread, Role, stage(State, Terms, Due, Approvals)),
    Speech = speak(_, Move, move(_, Detail, Deadline, Protocol, _, _, Led, Followed, _), _),
    _oat_counts(Protocol, Role, Leads, Follows),
    _oat_exit(Protocol, stage(State, Terms, Due, Approvals), Led + Followed, Role, Move, To, Kept),
    (_, NewTerms) = #max { (0, Old) : Old = Terms;
                           (1, New) : New = Detail, New != none, sets_terms(Protocol, Move) },
    (_, NewDeadline) = #max { (0, Old) : Old = Due;
                              (1, New) : New = Deadline, New != none, sets_terms(Protocol, Move) }.
_oat_made(Thread, From, Led, Followed, Stage, Said, none) :- _oat_said(Thread, From, Led, Followed, Stage, Said).
_oat_made(Thread, From, Led, Followed, Stage, Said, Act) :-
    _oat_took(Act, Thread, From, Led, Followed, Stage, Said).

% Where each conversation that moved is left, and who its parties are.
_oat_left(Thread, Led, Followed, Stage) :- _oat_said(Thread, _, Led, Followed, Stage, _).
_oat_left(Thread, Led, Followed, Stage) :-
    _oat_took(_, Thread, _, _, _, _, _), _oat_at(Thread, Led, Followed, Stage, _, _),
    not _oat_said(Thread, _, _, _, _, _).
_oat_holder(Thread, Protocol, Role, Party) :-
    _oat_made(Thread, _, _, _, _, _, _), Thread = thread(Protocol, Opener, Other, _, _),
    _oat_roles(Protocol, First, Second), (Role, Party) = ((First, Opener); (Second, Other)).

%% Turns

% A conversation keeps the mandate that it was opened under.
_oat_under(Thread, Mandate) :- _oat_made(Thread, _, _, _, _, _, _), _oat_mandate(Thread, Mandate).
_oat_under(Thread, Mandate) :-
    _oat_said(Thread, start, _, _, _, _), Thread = thread(Protocol, _, Party, Task, _),
    Mandate = #max { Any : _oat_openable(Protocol, Party, Task, _, Any) }.
_oat_under(Thread, none) :-
    _oat_made(Thread, _, _, _, _, _, _), not _oat_mandate(Thread, _), not _oat_said(Thread, start, _, _, _, _).

% Each move is a turn, which lists the moves that it leaves open to the other party. A closing turn has no list.
turn(at(Thread, Led, Followed), Thread, Mover, Move, Detail, Stage, Led, Followed, Mandate, Act, Open) :-
    _oat_made(Thread, _, Led, Followed, Stage, said(Mover, Move, Detail), Act), Stage = stage(State, _, _, _),
    _oat_under(Thread, Mandate), Thread = thread(Protocol, _, _, _, _),
    (_, Open) = #max { (0, Moves) : Moves = _oat_open(Thread, State);
                       (1, none) : final(Protocol, State) }.
member(_oat_open(Thread, State), may(Move, To, Needs, Gate, Awaited, Agrees, Party)) :-
    _oat_made(Thread, _, _, _, stage(State, _, _, _), _, _), _oat_holder(Thread, Protocol, Theirs, Party),
    Party != "Self", _oat_legal(Protocol, State, Theirs, Move, To),
    (_, Needs) = #max { (0, none); (1, detail) : needs_detail(Protocol, Move) },
    (_, Gate) = #max { (0, none); (1, Any) : passes(Protocol, State, Move, Any) },
    (_, Agrees) = #max { (0, none); (1, true) : _oat_agrees(Protocol, State, Move) },
    (_, Awaited) = #max { (0, true); (1, none) : _oat_advances(Protocol, State, Mine), Mine != Theirs }.

% The other party is awaited unless the agent has a way forward, which neither gives up nor goes back.
_oat_advances(Protocol, State, Role) :-
    _oat_made(thread(Protocol, _, _, _, _), _, _, _, stage(State, _, _, _), _, _),
    _oat_legal(Protocol, State, Role, Move, To), not voids(Protocol, Move, _),
    success(Protocol, To) : final(Protocol, To).

% A turn ends when the leader has moved since. Only an agent that follows can be made to go back, so
% all other turns end at any later move.
_oat_turn_in_hand(Turn, Thread, Led, Followed) :-
    _oat_turn(Turn, Thread, Led, Followed), _oat_left(Thread, _, _, _).
_oat_turn_in_hand(at(Thread, Led, Followed), Thread, Led, Followed) :- _oat_made(Thread, _, Led, Followed, _, _, _).
ended(Turn) :- _oat_turn_in_hand(Turn, Thread, Led, _), _oat_left(Thread, LastLed, _, _), Led < LastLed.
ended(Turn) :-
    _oat_turn_in_hand(Turn, Thread, _, Followed), _oat_left(Thread, _, LastFollowed, _), Followed < LastFollowed,
    not _oat_follows(Thread).
_oat_follows(Thread) :- _oat_holder(Thread, Protocol, Role, "Self"), not _oat_leads(Protocol, Role).

% The last turns of a closed conversation end when it leaves view.
ended(Turn) :-
    concluded(Thread, _), not _oat_in_view(Thread), not _oat_took(_, Thread, _, _, _, _, _),
    _oat_turn(Turn, Thread, _, _).

%% Numbering and openings

% A number is used in one cycle only, so a task that is asked for again is a new conversation.
_oat_number_used(Number) :- _oat_made(thread(_, _, _, _, Number), start, _, _, _, _, _), _oat_next_number(Number).
conversations_opened(tally(Number), Number) :- _oat_number_used(Number).
ended(Id) :- _oat_number_used(_), _oat_tally(Id).

% The ways to open are recorded once, and again if the rules change.
takes_part(opens(Protocol, Move, Party), Protocol, Move, To, Needs, Party) :-
    _oat_takes_part(Protocol, Move, To, Needs, Party), not _oat_announced(_, Protocol, Move, To, Needs, Party).
ended(Id) :-
    _oat_announced(Id, Protocol, Move, To, Needs, Party), not _oat_takes_part(Protocol, Move, To, Needs, Party).
