% What `oat protocol` finds out about one protocol. Agents do not load this file.
%
% A node is a state with the approvals held there, as bits by the gates' order. The search is breadth first,
% so following _oat_came_by back from a node gives a shortest trace to it.
%
% Reads   _oat_checked(Protocol), _oat_horizon(Steps), and that protocol's facts
% Gives   _oat_flaw(Kind, Details, Node)   Node is none for a flaw that needs no trace
%         _oat_crossing(Node, LeadingRole, LeadingMove, Role, Move, Result)
%         _oat_came_by(Node, Before, Role, Move)

#include "oat/conversation/tables.lp".

#defined _oat_checked/1.
#defined _oat_horizon/1.
#defined requires/3.

%% The protocol in hand

% Its transitions, states and roles.
_oat_arc(From, Role, Move, To) :- _oat_checked(Protocol), transition(Protocol, From, Role, Move, To).
_oat_end(State) :- _oat_checked(Protocol), final(Protocol, State).
_oat_state(From; To) :- _oat_arc(From, _, _, To).
_oat_role(Role) :- _oat_arc(_, Role, _, _).

% Each gate has a bit, by its rank in the order.
_oat_gate(Gate, Order) :- _oat_checked(Protocol), gate(Protocol, Gate, Order, _).
_oat_bit(Gate, 2 ** Rank) :-
    _oat_gate(Gate, Order), Rank = #count { Other : _oat_gate(Other, Before), (Before, Other) < (Order, Gate) }.

% What each transition takes from the approvals, and what it adds.
_oat_edge(From, Role, Move, To, Voided, Passed) :-
    _oat_checked(Protocol), _oat_legal(Protocol, From, Role, Move, To),
    Voided = #sum { Bit : _oat_voids(Protocol, Move, Gate), _oat_bit(Gate, Bit) },
    Passed = #sum { Bit : passes(Protocol, From, Move, Gate), _oat_bit(Gate, Bit) }.

%% The search

% Every node that legal moves reach.
_oat_node((start, 0)).
_oat_link((From, Held), Role, Move, (To, (Held & ~Voided) ? Passed)) :-
    _oat_node((From, Held)), _oat_edge(From, Role, Move, To, Voided, Passed).
_oat_node(Node) :- _oat_link(_, _, _, Node).

% Its distance from the start. If some node lies beyond the horizon, the search is run again with a wider one.
_oat_within((start, 0), 0).
_oat_within(Node, Steps + 1) :-
    _oat_within(Before, Steps), _oat_link(Before, _, _, Node), _oat_horizon(Horizon), Steps < Horizon.
_oat_distance(Node, Least) :- _oat_within(Node, _), Least = #min { Steps : _oat_within(Node, Steps) }.
_oat_beyond :- _oat_node(Node), not _oat_within(Node, _).

% The last move of a shortest trace to it.
_oat_nearer(Node, (Before, Role, Move)) :-
    _oat_link(Before, Role, Move, Node), _oat_distance(Before, Steps), _oat_distance(Node, Steps + 1).
_oat_came_by(Node, Before, Role, Move) :-
    _oat_node(Node), (Before, Role, Move) = #min { Way : _oat_nearer(Node, Way) }.

%% Flaws of form

% A protocol is opened by one role, and has two.
_oat_flaw(no_opening, (), none) :- not _oat_arc(start, _, _, _).
_oat_flaw(two_openers, (Role, Other), none) :-
    _oat_arc(start, Role, _, _), _oat_arc(start, Other, _, _), Role < Other.
_oat_flaw(roles, (Count,), none) :- Count = #count { Role : _oat_role(Role) }, Count != 2.
_oat_flaw(two_leaders, (Role, Other), none) :-
    _oat_checked(Protocol), precedence(Protocol, Role), precedence(Protocol, Other), Role < Other.

% A move has one outcome, which is not the start, and none leaves an end.
_oat_flaw(two_outcomes, (From, Role, Move, To, Other), none) :-
    _oat_arc(From, Role, Move, To), _oat_arc(From, Role, Move, Other), To < Other.
_oat_flaw(restart, (From, Move), none) :- _oat_arc(From, _, Move, start).
_oat_flaw(after_end, (From, Move), none) :- _oat_arc(From, _, Move, _), _oat_end(From).
_oat_flaw(reserved, (repair,), none) :- _oat_arc(_, _, repair, _).

% A gate has one keeper and a place of its own in the order, and a move passes one gate.
_oat_flaw(gate_clash, (Gate, Other), none) :-
    _oat_checked(Protocol), gate(Protocol, Gate, Order, _), gate(Protocol, Other, Order, _), Gate < Other.
_oat_flaw(gate_twice, (Gate,), none) :-
    _oat_checked(Protocol), _oat_gate(Gate, _), #count { Order, Role : gate(Protocol, Gate, Order, Role) } > 1.
_oat_flaw(two_gates, (From, Move), none) :-
    _oat_checked(Protocol), passes(Protocol, From, Move, Gate), passes(Protocol, From, Move, Other), Gate < Other.

% The other facts name only states, moves, roles and gates that exist.
_oat_names(state, State) :- _oat_checked(Protocol), owes(Protocol, State, _).
_oat_names(state, State) :- _oat_checked(Protocol), reviewing(Protocol, State).
_oat_names(state, State; gate, Gate) :- _oat_checked(Protocol), requires(Protocol, State, Gate).
_oat_names(state, From; move, Move; gate, Gate) :- _oat_checked(Protocol), passes(Protocol, From, Move, Gate).
_oat_names(move, Move; gate, Gate) :- _oat_checked(Protocol), voids(Protocol, Move, Gate).
_oat_names(move, Move) :- _oat_checked(Protocol), sets_terms(Protocol, Move).
_oat_names(move, Move) :- _oat_checked(Protocol), needs_detail(Protocol, Move).
_oat_names(move, Move) :- _oat_checked(Protocol), excuses(Protocol, Move).
_oat_names(role, Role) :- _oat_checked(Protocol), owes(Protocol, _, Role).
_oat_names(role, Role) :- _oat_checked(Protocol), precedence(Protocol, Role).
_oat_names(role, Role) :- _oat_checked(Protocol), gate(Protocol, _, _, Role).
_oat_exists(state, From; state, To; role, Role; move, Move) :- _oat_arc(From, Role, Move, To).
_oat_exists(gate, Gate) :- _oat_gate(Gate, _).
_oat_flaw(unknown, (Kind, Name), none) :- _oat_names(Kind, Name), not _oat_exists(Kind, Name).

%% Flaws of behaviour

% A state that nothing leads to.
_oat_declared(State) :- _oat_state(State), State != start.
_oat_declared(State) :- _oat_end(State).
_oat_flaw(unreachable, (State,), none) :- _oat_declared(State), not _oat_node((State, _)), _oat_arc(start, _, _, _).

% A state that is no end and has no way out, or whose ways out never reach one.
_oat_stuck(State) :- _oat_node((State, _)), State != start, not _oat_end(State), not _oat_arc(State, _, _, _).
_oat_stops(State) :- _oat_end(State).
_oat_stops(State) :- _oat_stuck(State).
_oat_stops(From) :- _oat_arc(From, _, _, To), _oat_stops(To).
_oat_found(dead_end, (State,), (State, Held)) :- _oat_node((State, Held)), _oat_stuck(State).
_oat_found(endless, (State,), (State, Held)) :- _oat_node((State, Held)), State != start, not _oat_stops(State).

% Success needs every gate, and any state needs those that the protocol requires of it.
_oat_needs(State, Gate) :- _oat_checked(Protocol), success(Protocol, State), _oat_gate(Gate, _).
_oat_needs(State, Gate) :- _oat_checked(Protocol), requires(Protocol, State, Gate).
_oat_found(ungated, (State, Gate), (State, Held)) :-
    _oat_node((State, Held)), _oat_needs(State, Gate), _oat_bit(Gate, Bit), Held & Bit = 0.

% A gate that another role would pass.
_oat_found(trespass, (From, Role, Move, Gate), (From, Held)) :-
    _oat_checked(Protocol), _oat_trespass(Protocol, From, Role, Move, Gate), _oat_gate(Gate, _),
    _oat_node((From, Held)).

% A gate that is passed while it or a later one is still approved, as after a backtrack that voids nothing.
_oat_found(stale_approval, (From, Move, Gate), (From, Held)) :-
    _oat_node((From, Held)), _oat_edge(From, _, Move, _, Voided, Bit), _oat_bit(Gate, Bit), Held & ~Voided >= Bit.

% Each is reported at the nearest node that shows it.
_oat_flaw(Kind, Details, Node) :-
    _oat_found(Kind, Details, _),
    (_, Node) = #min { (Steps, Any) : _oat_found(Kind, Details, Any), _oat_distance(Any, Steps) }.

%% Crossing

% Where both roles may move, their moves can cross, and both sides end where the leader's move leads.
_oat_nearest(State, Node) :-
    _oat_node((State, _)),
    (_, Node) = #min { (Steps, (Same, Held)) : _oat_distance((Same, Held), Steps), Same = State }.
_oat_crossing(Node, Leader, Leading, Role, Move, Result) :-
    _oat_checked(Protocol), _oat_leads(Protocol, Leader), _oat_nearest(State, Node), State != start,
    _oat_edge(State, Leader, Leading, Result, _, _), _oat_edge(State, Role, Move, _, _, _), Role != Leader.

%% For drawing

% Each transition with the gate that it passes and the approvals that it voids, and each state's standing.
_oat_passing(From, Move, Gate) :- _oat_checked(Protocol), passes(Protocol, From, Move, Gate).
_oat_voiding(Move, Gate) :- _oat_checked(Protocol), voids(Protocol, Move, Gate).
_oat_success(State) :- _oat_checked(Protocol), success(Protocol, State).
_oat_debtor(State, Role) :- _oat_checked(Protocol), owes(Protocol, State, Role).
_oat_leader(Role) :- _oat_checked(Protocol), _oat_leads(Protocol, Role).
