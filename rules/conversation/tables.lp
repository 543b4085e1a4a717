% What follows from a protocol's facts alone. Agents and `oat protocol` both read it.
%
% Reads   the facts listed in protocol.lp
% Gives   final(Protocol, State) for each state of success, and the library's own tables

#defined transition/5.
#defined success/2.
#defined precedence/2.
#defined sets_terms/2.
#defined needs_detail/2.
#defined gate/4.
#defined passes/4.
#defined voids/3.
#defined owes/3.
#defined reviewing/2.
#defined excuses/2.

%% Roles

% The party that opens takes the role of the opening move, and the other party takes the other.
_oat_opening(Protocol, Role, Move) :- transition(Protocol, start, Role, Move, _).
_oat_roles(Protocol, Opener, Other) :-
    _oat_opening(Protocol, Opener, _), transition(Protocol, _, Other, _, _), Other != Opener.
_oat_side(Protocol, Opener, opener) :- _oat_roles(Protocol, Opener, _).
_oat_side(Protocol, Other, other) :- _oat_roles(Protocol, _, Other).

% One role leads: its move stands when two cross. A move adds one to the count of its side.
_oat_leads(Protocol, Role) :- precedence(Protocol, Role).
_oat_leads(Protocol, Role) :- _oat_opening(Protocol, Role, _), not precedence(Protocol, _).
_oat_counts(Protocol, Role, 1, 0) :- _oat_leads(Protocol, Role).
_oat_counts(Protocol, Role, 0, 1) :- transition(Protocol, _, Role, _, _), not _oat_leads(Protocol, Role).

%% States and gates

% Success is one way to end.
final(Protocol, State) :- success(Protocol, State).

% To void an approval is to void every later one.
_oat_voids(Protocol, Move, Later) :-
    voids(Protocol, Move, Gate), gate(Protocol, Gate, Order, _), gate(Protocol, Later, After, _), After >= Order.

% A move agrees to what is before it if it passes a gate, puts someone in debt or ends the work as done.
_oat_agrees(Protocol, From, Move) :- passes(Protocol, From, Move, _).
_oat_agrees(Protocol, From, Move) :-
    transition(Protocol, From, _, Move, To), owes(Protocol, To, _), not owes(Protocol, From, _).
_oat_agrees(Protocol, From, Move) :- transition(Protocol, From, _, Move, To), success(Protocol, To).

% Only its keeper passes a gate, whatever the transitions say.
_oat_trespass(Protocol, From, Role, Move, Gate) :-
    passes(Protocol, From, Move, Gate), transition(Protocol, From, Role, Move, _),
    not gate(Protocol, Gate, _, Role).
_oat_legal(Protocol, From, Role, Move, To) :-
    transition(Protocol, From, Role, Move, To), not final(Protocol, From),
    not _oat_trespass(Protocol, From, Role, Move, _).
