% What has been offered so far, and what the partner has just said.
%
% Reads: speech_act/5, past bids, good/2, own_name/1; _oat_current_negotiation/1, _oat_negotiation_partner/1.
% Gives: _oat_act_to_answer(Act), _oat_partner_turn(Turn), _oat_own_offer_accepted(Round),
%        _oat_partner_offer_on_table(Round), _oat_last_own_turn(Turn), _oat_own_offer(Round),
%        _oat_own_offer_keeps(Round, Good, Units), _oat_partner_offer_leaves(Round, Good, Units), _oat_good_ceded(Good).

#defined own_name/1.

%% Earlier offers

% The agent has made these offers, keeping these units, the last of them at this turn.
_oat_own_offer(Round) :- _oat_current_negotiation(Id), past(bid(_, Id, "Self", Round, _, _), _).
_oat_own_offer_keeps(Round, Good, Units) :-
    _oat_current_negotiation(Id), past(bid(_, Id, "Self", Round, _, Takes), _), member(Takes, lot(Good, Units)).
_oat_last_own_turn(Last) :-
    _oat_current_negotiation(Id), Last = #max { 0; Turn : past(bid(_, Id, "Self", _, Turn, _), _) }.

% The partner's offers left it these units.
_oat_partner_offer_leaves(Round, Good, Units) :-
    _oat_current_negotiation(Id), _oat_negotiation_partner(Partner), past(bid(_, Id, Partner, Round, _, Takes), _),
    member(Takes, lot(Good, Units)).

% A good is ceded while the partner has left all of it in every offer.
_oat_good_ceded(Good) :-
    _oat_partner_offer_leaves(1, Good, Count), good(Good, Count),
    Units = Count : _oat_partner_offer_leaves(_, Good, Units).

%% The act to answer

% When both sides open at once, the offer of the one whose name comes first stands.
_oat_own_opening_yields :- _oat_last_own_turn(1), _oat_negotiation_partner(Partner), own_name(Name), Partner < Name.

% A yes or no may quote the agent's last offer, and then names no terms of its own.
_oat_quotes_own_offer(Act) :-
    speech_act(Act, _, (accept; decline; refuse), split(_, _, Turn), _), _oat_last_own_turn(Turn).

% Any other act from a turn that has passed is a repeat, or has crossed with the agent's own.
_oat_stale_partner_act(Act) :-
    speech_act(Act, _, _, split(_, _, Turn), _), _oat_last_own_turn(Last), Turn <= Last,
    not _oat_quotes_own_offer(Act), not _oat_own_opening_yields.

% Of the partner's acts in one cycle, the last counts. `decline` turns an offer down and makes none.
_oat_partner_act(Act) :-
    _oat_negotiation_partner(Partner), speech_act(Act, Partner, (offer; accept; refuse; decline), _, _),
    not _oat_stale_partner_act(Act).
_oat_act_to_answer(Act) :- _oat_partner_act(Act), Other <= Act : _oat_partner_act(Other).

%% Its terms

% The act names lots for the partner and for the agent.
_oat_heard_split(Mine, Yours) :-
    _oat_act_to_answer(Act), speech_act(Act, _, _, split(Mine, Yours, _), _), not _oat_quotes_own_offer(Act).
_oat_heard_lot(partner, Lot) :- _oat_heard_split(Lots, _), member(Lots, Lot).
_oat_heard_lot(agent, Lot) :- _oat_heard_split(_, Lots), member(Lots, Lot).

% It leaves the agent what it names for it, and the rest of what it names for the partner.
_oat_heard_split_leaves(Good, Units) :- _oat_heard_lot(agent, lot(Good, Units)).
_oat_heard_split_leaves(Good, Count - Units) :-
    _oat_heard_lot(partner, lot(Good, Units)), good(Good, Count), 0 <= Units <= Count.

% A good that is not named goes to the agent only if the partner names nothing but their own lots.
_oat_good_not_named(Good) :- _oat_heard_lot(_, _), good(Good, _), not _oat_heard_lot(_, lot(Good, _)).
_oat_heard_split_leaves(Good, Count) :- _oat_good_not_named(Good), good(Good, Count), not _oat_heard_lot(agent, _).
_oat_heard_split_leaves(Good, 0) :- _oat_good_not_named(Good), _oat_heard_lot(agent, _).

% Terms are unsound if they name what there is not, or don't add up.
_oat_valid_lot(nothing) :- _oat_act_to_answer(_).
_oat_valid_lot(lot(Good, Units)) :-
    _oat_heard_lot(_, lot(Good, Units)), good(Good, Count), 0 <= Units <= Count.
_oat_heard_split_invalid :- _oat_heard_lot(_, Lot), not _oat_valid_lot(Lot).
_oat_heard_split_invalid :- _oat_heard_split_leaves(Good, Units), _oat_heard_split_leaves(Good, Other), Units < Other.

%% What it does

% Acceptance takes the agent's last offer, unless it names other terms.
_oat_own_offer_accepted(Round) :-
    _oat_act_to_answer(Act), speech_act(Act, _, accept, _, _), _oat_own_offer(Round),
    not _oat_own_offer(Round + 1),
    not _oat_heard_split_invalid, _oat_own_offer_keeps(Round, Good, Units) : _oat_heard_split_leaves(Good, Units).

% Anything else but a refusal passes the turn back.
_oat_act_passes_turn(Act) :-
    _oat_act_to_answer(Act), not _oat_own_offer_accepted(_), not speech_act(Act, _, refuse, _, _).
_oat_partner_turn(Last + 1) :-
    _oat_act_passes_turn(Act), _oat_last_own_turn(Last), not _oat_openings_crossed(Act).
_oat_partner_turn(1) :- _oat_act_passes_turn(Act), _oat_openings_crossed(Act).
_oat_openings_crossed(Act) :- _oat_own_opening_yields, speech_act(Act, _, offer, split(_, _, 1), _).

% Its terms, if they are sound, are now on the table.
_oat_partner_offer_on_table(Earlier + 1) :-
    _oat_act_passes_turn(Act), not speech_act(Act, _, decline, _, _), _oat_heard_split_leaves(_, _),
    not _oat_heard_split_invalid, _oat_current_negotiation(Id), _oat_negotiation_partner(Partner),
    Earlier = #count { Round : past(bid(_, Id, Partner, Round, _, _), _) }.
_oat_partner_offer_leaves(Round, Good, Units) :-
    _oat_partner_offer_on_table(Round), _oat_heard_split_leaves(Good, Units).
