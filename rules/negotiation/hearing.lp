% What has been offered so far, and what the partner has just said.
%
% Reads: speech_act/5, past bids, good/2, own_name/1; _oat_deal_in_hand/1, _oat_deal_partner/1.
% Gives: _oat_deal_heard(Act), _oat_deal_answered_at(Turn), _oat_deal_accepted(Round),
%        _oat_deal_on_table(Round), _oat_deal_own_turn(Turn), _oat_deal_offered(Round),
%        _oat_deal_kept(Round, Good, Units), _oat_deal_left(Round, Good, Units), _oat_deal_ceded(Good).

#defined own_name/1.

%% Earlier offers

% The agent has made these offers, keeping these units, the last of them at this turn.
_oat_deal_offered(Round) :- _oat_deal_in_hand(Id), past(bid(_, Id, "Self", Round, _, _), _).
_oat_deal_kept(Round, Good, Units) :-
    _oat_deal_in_hand(Id), past(bid(_, Id, "Self", Round, _, Takes), _), member(Takes, lot(Good, Units)).
_oat_deal_own_turn(Last) :-
    _oat_deal_in_hand(Id), Last = #max { 0; Turn : past(bid(_, Id, "Self", _, Turn, _), _) }.

% The partner's offers left it these units.
_oat_deal_left(Round, Good, Units) :-
    _oat_deal_in_hand(Id), _oat_deal_partner(Partner), past(bid(_, Id, Partner, Round, _, Takes), _),
    member(Takes, lot(Good, Units)).

% A good is ceded while the partner has left all of it in every offer.
_oat_deal_ceded(Good) :-
    _oat_deal_left(1, Good, Count), good(Good, Count), Units = Count : _oat_deal_left(_, Good, Units).

%% The act to answer

% When both sides open at once, the offer of the one whose name comes first stands.
_oat_deal_gives_way :- _oat_deal_own_turn(1), _oat_deal_partner(Partner), own_name(Name), Partner < Name.

% A yes or no may quote the agent's last offer, and then names no terms of its own.
_oat_deal_quotes(Act) :-
    speech_act(Act, _, (accept; decline; refuse), split(_, _, Turn), _), _oat_deal_own_turn(Turn).

% Any other act from a turn that has passed is a repeat, or has crossed with the agent's own.
_oat_deal_stale(Act) :-
    speech_act(Act, _, _, split(_, _, Turn), _), _oat_deal_own_turn(Last), Turn <= Last,
    not _oat_deal_quotes(Act), not _oat_deal_gives_way.

% Of the partner's acts in one cycle, the last counts. `decline` turns an offer down and makes none.
_oat_deal_said(Act) :-
    _oat_deal_partner(Partner), speech_act(Act, Partner, (offer; accept; refuse; decline), _, _),
    not _oat_deal_stale(Act).
_oat_deal_heard(Act) :- _oat_deal_said(Act), Other <= Act : _oat_deal_said(Other).

%% Its terms

% The act names lots for the partner and for the agent.
_oat_deal_terms(Mine, Yours) :-
    _oat_deal_heard(Act), speech_act(Act, _, _, split(Mine, Yours, _), _), not _oat_deal_quotes(Act).
_oat_deal_names(partner, Lot) :- _oat_deal_terms(Lots, _), member(Lots, Lot).
_oat_deal_names(agent, Lot) :- _oat_deal_terms(_, Lots), member(Lots, Lot).

% It leaves the agent what it names for it, and the rest of what it names for the partner.
_oat_deal_leaves(Good, Units) :- _oat_deal_names(agent, lot(Good, Units)).
_oat_deal_leaves(Good, Count - Units) :-
    _oat_deal_names(partner, lot(Good, Units)), good(Good, Count), 0 <= Units <= Count.

% A good that is not named goes to the agent only if the partner names nothing but their own lots.
_oat_deal_unnamed(Good) :- _oat_deal_names(_, _), good(Good, _), not _oat_deal_names(_, lot(Good, _)).
_oat_deal_leaves(Good, Count) :- _oat_deal_unnamed(Good), good(Good, Count), not _oat_deal_names(agent, _).
_oat_deal_leaves(Good, 0) :- _oat_deal_unnamed(Good), _oat_deal_names(agent, _).

% Terms are unsound if they name what there is not, or don't add up.
_oat_deal_sound_lot(nothing) :- _oat_deal_heard(_).
_oat_deal_sound_lot(lot(Good, Units)) :-
    _oat_deal_names(_, lot(Good, Units)), good(Good, Count), 0 <= Units <= Count.
_oat_deal_unsound :- _oat_deal_names(_, Lot), not _oat_deal_sound_lot(Lot).
_oat_deal_unsound :- _oat_deal_leaves(Good, Units), _oat_deal_leaves(Good, Other), Units < Other.

%% What it does

% Acceptance takes the agent's last offer, unless it names other terms.
_oat_deal_accepted(Round) :-
    _oat_deal_heard(Act), speech_act(Act, _, accept, _, _), _oat_deal_offered(Round),
    not _oat_deal_offered(Round + 1),
    not _oat_deal_unsound, _oat_deal_kept(Round, Good, Units) : _oat_deal_leaves(Good, Units).

% Anything else but a refusal passes the turn back.
_oat_deal_answer(Act) :-
    _oat_deal_heard(Act), not _oat_deal_accepted(_), not speech_act(Act, _, refuse, _, _).
_oat_deal_answered_at(Last + 1) :-
    _oat_deal_answer(Act), _oat_deal_own_turn(Last), not _oat_deal_crossed(Act).
_oat_deal_answered_at(1) :- _oat_deal_answer(Act), _oat_deal_crossed(Act).
_oat_deal_crossed(Act) :- _oat_deal_gives_way, speech_act(Act, _, offer, split(_, _, 1), _).

% Its terms, if they are sound, are now on the table.
_oat_deal_on_table(Earlier + 1) :-
    _oat_deal_answer(Act), not speech_act(Act, _, decline, _, _), _oat_deal_leaves(_, _),
    not _oat_deal_unsound, _oat_deal_in_hand(Id), _oat_deal_partner(Partner),
    Earlier = #count { Round : past(bid(_, Id, Partner, Round, _, _), _) }.
_oat_deal_left(Round, Good, Units) :- _oat_deal_on_table(Round), _oat_deal_leaves(Good, Units).
