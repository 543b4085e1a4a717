% The moves that are open to others, written to the stream so that a person or a program can be shown them.
%
% Reads   hears_requests   other rules deal with requests in everyday words
% Gives   the set `open` of each turn
% Lifts   takes_part, for each way in which another party can open a conversation

#defined hears_requests/0.

proposition(may(move, leads_to, needs, gate, awaited, agrees, by)).
proposition(takes_part(protocol, move, leads_to, needs, by, only_by_name)).
standing(takes_part).
_oat_private(takes_part).

% What a move needs besides its name.
_oat_needs(Protocol, Move, detail) :- needs_detail(Protocol, Move).
_oat_needs(Protocol, Move, none) :- transition(Protocol, _, _, Move, _), not needs_detail(Protocol, Move).

%% Opening moves

% Anyone may open a conversation, unless the role has appointed holders.
_oat_may_open(Protocol, Role, Party) :- _oat_opening(Protocol, Role, _), appointed(Protocol, Role, Party).
_oat_may_open(Protocol, Role, none) :- _oat_opening(Protocol, Role, _), not appointed(Protocol, Role, _).

% Everyday words open it too, unless other rules hear requests in words. Then it takes the move's own name.
_oat_only_by_name(true) :- hears_requests.
_oat_only_by_name(none) :- not hears_requests.

_oat_way_in(way(Protocol, Move, To, Needs, Party, ByName)) :-
    transition(Protocol, start, Role, Move, To), _oat_may_open(Protocol, Role, Party),
    _oat_needs(Protocol, Move, Needs), _oat_only_by_name(ByName).
_oat_announced(Id, way(Protocol, Move, To, Needs, Party, ByName)) :-
    takes_part(Id, Protocol, Move, To, Needs, Party, ByName).

#program act.

% The ways to open are recorded once, and again if they change.
takes_part(opens(Protocol, Move, Party), Protocol, Move, To, Needs, Party, ByName) :-
    _oat_way_in(Way), Way = way(Protocol, Move, To, Needs, Party, ByName), not _oat_announced(_, Way).
ended(Id) :- _oat_announced(Id, Way), not _oat_way_in(Way).

%% Later moves

% The legal moves from each state that a conversation has just entered.
_oat_onward(Protocol, State, Role, Move, To) :-
    _oat_entered(_, Protocol, State), _oat_legal(Protocol, State, Role, Move, To).

% A role has a way forward if it has a move that neither gives up, goes back nor stays put.
_oat_advances(Protocol, State, Role) :-
    _oat_onward(Protocol, State, Role, Move, To), not voids(Protocol, Move, _), To != State,
    success(Protocol, To) : final(Protocol, To).

% A move may pass a gate or agree to something. It is awaited unless the other role has a way forward.
_oat_trait(may_do(Protocol, State, Role, Move), gate, Gate) :-
    _oat_onward(Protocol, State, Role, Move, _), passes(Protocol, State, Move, Gate).
_oat_trait(may_do(Protocol, State, Role, Move), agrees, true) :-
    _oat_onward(Protocol, State, Role, Move, _), _oat_agrees(Protocol, State, Move).
_oat_trait(may_do(Protocol, State, Role, Move), awaited, true) :-
    _oat_onward(Protocol, State, Role, Move, _), Other = Role : _oat_advances(Protocol, State, Other).
_oat_shown(Entry, Trait, Value) :- _oat_trait(Entry, Trait, Value).
_oat_shown(Entry, Trait, none) :-
    _oat_onward(Protocol, State, Role, Move, _), Entry = may_do(Protocol, State, Role, Move),
    Trait = (gate; agrees; awaited), not _oat_trait(Entry, Trait, _).

% Each party but the agent itself is shown its moves.
member(_oat_open_moves(Thread, State), may(Move, To, Needs, Gate, Awaited, Agrees, Party)) :-
    _oat_entered(Thread, Protocol, State), _oat_holder(Thread, Protocol, Role, Party), Party != "Self",
    not informal_conversation(Thread), _oat_onward(Protocol, State, Role, Move, To),
    Entry = may_do(Protocol, State, Role, Move),
    _oat_needs(Protocol, Move, Needs), _oat_shown(Entry, gate, Gate), _oat_shown(Entry, awaited, Awaited),
    _oat_shown(Entry, agrees, Agrees).
