% The record of each conversation in the stream: one turn for every move, heard or made.
%
% Only the latest turn stands, with those that a crossing move could still return to. When a closed
% conversation leaves view they end, and what a late move would need is remembered for `memory` cycles.
%
% Lifts   turn, closed_turn, conversations_opened

proposition(turn(thread, mover, move, detail, stage, number(led), number(followed), mandate, act, set(open))).
proposition(closed_turn(thread, stage, number(led), number(followed), mandate)).
proposition(conversations_opened(number(count))).
proposition(may(move, leads_to, needs, gate)).
proposition(takes_part(protocol, move, leads_to, needs, set(appointed))).
standing(turn).
standing(conversations_opened).
standing(takes_part).

% The records that this cycle began with.
_oat_turn(Turn, Thread, Stage, Led, Followed, Mandate) :- turn(Turn, Thread, _, _, _, Stage, Led, Followed, Mandate, _, _).
_oat_tally(Id) :- conversations_opened(Id, _).

% The stream says how another party can open a conversation, so that a person can be shown.
_oat_takes_part(Protocol, Move, To, Needs, Role) :-
    transition(Protocol, start, Role, Move, To), (_, Needs) = #max { (0, none); (1, detail) : needs_detail(Protocol, Move) }.
_oat_announced(Id, Protocol, Move, To, Needs) :- takes_part(Id, Protocol, Move, To, Needs, _).
_oat_outdated(Id) :- _oat_announced(Id, Protocol, Move, To, Needs), not _oat_takes_part(Protocol, Move, To, Needs, _).

#program act.

%% Moves of this cycle

% The agent's own move leads on just as a heard one does.
_oat_said(Thread, State, Led + Leads, Followed + Follows, stage(To, NewTerms, NewDeadline, Kept), said("Self", Move, Detail)) :-
    do(Speech), _oat_move(Speech, Thread, Role, stage(State, Terms, Due, Approvals)),
    Speech = speak(_, Move, move(_, Detail, Deadline, Protocol, _, _, Led, Followed), _),
    _oat_counts(Protocol, Role, Leads, Follows),
    _oat_exit(Protocol, stage(State, Terms, Due, Approvals), Led + Followed, Role, Move, To, Kept),
    (_, NewTerms) = #max { (0, Old) : Old = Terms; (1, New) : New = Detail, New != none, sets_terms(Protocol, Move) },
    (_, NewDeadline) = #max { (0, Old) : Old = Due; (1, New) : New = Deadline, New != none, sets_terms(Protocol, Move) }.
_oat_made(Thread, From, Led, Followed, Stage, Said, none) :- _oat_said(Thread, From, Led, Followed, Stage, Said).
_oat_made(Thread, From, Led, Followed, Stage, Said, Act) :- _oat_taken(Act, Thread, From, Led, Followed, Stage, Said).

% Where each conversation that moved is left, and who its parties are.
_oat_left(Thread, Led, Followed, Stage) :- _oat_said(Thread, _, Led, Followed, Stage, _).
_oat_left(Thread, Led, Followed, Stage) :-
    _oat_taken(_, Thread, _, _, _, _, _), _oat_now(Thread, Led, Followed, Stage, _, _), not _oat_said(Thread, _, _, _, _, _).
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

% Each move is a turn, which lists the moves that it leaves open to the other party.
turn(at(Thread, Led, Followed), Thread, Mover, Move, Detail, Stage, Led, Followed, Mandate, Act, _oat_open(Protocol, State, Theirs)) :-
    _oat_made(Thread, _, Led, Followed, Stage, said(Mover, Move, Detail), Act), Stage = stage(State, _, _, _),
    _oat_under(Thread, Mandate), _oat_holder(Thread, Protocol, Theirs, Party), Party != "Self".
member(_oat_open(Protocol, State, Theirs), may(Move, To, Needs, Gate)) :-
    _oat_made(Thread, _, _, _, stage(State, _, _, _), _, _), _oat_holder(Thread, Protocol, Theirs, Party), Party != "Self",
    _oat_legal(Protocol, State, Theirs, Move, To),
    (_, Needs) = #max { (0, none); (1, detail) : needs_detail(Protocol, Move) },
    (_, Gate) = #max { (0, none); (1, Any) : passes(Protocol, State, Move, Any) }.

% A turn ends when the leader has moved since. The leader never goes back, so its own end at any later move.
_oat_held(Turn, Thread, Led, Followed) :- _oat_turn(Turn, Thread, _, Led, Followed, _), _oat_left(Thread, _, _, _).
_oat_held(at(Thread, Led, Followed), Thread, Led, Followed) :- _oat_made(Thread, _, Led, Followed, _, _, _).
ended(Turn) :- _oat_held(Turn, Thread, Led, _), _oat_left(Thread, LastLed, _, _), Led < LastLed.
ended(Turn) :-
    _oat_held(Turn, Thread, _, Followed), _oat_left(Thread, _, LastFollowed, _), Followed < LastFollowed,
    _oat_holder(Thread, Protocol, Role, "Self"), _oat_leads(Protocol, Role).

%% Closing

% A closed conversation that has left view costs nothing more once its last turns are forgotten.
_oat_retired(Turn, Thread, Stage, Led, Followed, Mandate) :-
    concluded(Thread, _), not _oat_in_view(Thread), not _oat_taken(_, Thread, _, _, _, _, _),
    _oat_turn(Turn, Thread, Stage, Led, Followed, Mandate).
ended(Turn) :- _oat_retired(Turn, _, _, _, _, _).
closed_turn(closed(Turn), Thread, Stage, Led, Followed, Mandate) :- _oat_retired(Turn, Thread, Stage, Led, Followed, Mandate).

%% Numbering and openings

% A number is used in one cycle only, so a task that is asked for again is a new conversation.
_oat_number_used(Number) :- _oat_made(thread(_, _, _, _, Number), start, _, _, _, _, _), _oat_next_number(Number).
conversations_opened(tally(Number), Number) :- _oat_number_used(Number).
ended(Id) :- _oat_number_used(_), _oat_tally(Id).

% The ways to open are recorded once, and again if the rules change.
takes_part(opens(Protocol, Move), Protocol, Move, To, Needs, _oat_appointed(Protocol, Role)) :-
    _oat_takes_part(Protocol, Move, To, Needs, Role), not _oat_announced(_, Protocol, Move, To, Needs).
member(_oat_appointed(Protocol, Role), Party) :- appointed(Protocol, Role, Party).
ended(Id) :- _oat_outdated(Id).
