% Negotiation: two agents with private values split goods, saying only offers, acceptance and refusal.
%
% Reads, from the author:
%   bargains(Matter, Partner)   the one negotiation in hand; a new Matter starts a new one
%   opens                       this side makes the first offer
%   good(Good, Count), worth(Good, Points), walk_away(Points)
%   attachments to "Self" (near: points; far: resolve and thrift) and to the partner (near)
%   concession(Round, Percent)  optional: another pace than the usual one
% Gives: candidates and effects for `offer`, `accept` and `refuse`, and the critic `below_walk_away`;
%   a position for each turn, and the standing propositions negotiation, bid, deal and no_deal.

#include "oat/voice.lp".
#include "oat/negotiation/hearing.lp".
#include "oat/negotiation/offers.lp".
#include "oat/negotiation/partner.lp".
#include "oat/negotiation/scores.lp".
#include "oat/negotiation/checks.lp".

#defined opens/0.
#defined concession/2.

%% Vocabulary

% An offer names the lots that its speaker takes and those that its hearer takes. Speech acts count from 1.
proposition(split(set(mine), set(yours), optional(number(turn)))).
proposition(lot(good, number(units))).

% The record: a negotiation, what each offer in it would give this agent, and how it ended.
proposition(negotiation(matter, partner)).
proposition(bid(negotiation, by, number(round), number(turn), set(takes))).
proposition(deal(negotiation, partner, set(takes), number(points))).
proposition(no_deal(negotiation, partner, number(points))).
standing(negotiation; bid; deal; no_deal).

% Each turn rests on a position: what the agent now asks, and what it thinks the partner values.
proposition(position(negotiation, number(round), number(aspiration), set(partner_prizes))).
proposition(prizes(good, number(percent))).

default_phrase(split, plain, "I take {mine}; you take {yours}.").
default_phrase(split, agreeing, "Agreed: I take {mine}, and you take {yours}.").
default_phrase(lot, plain, "{units} {good}").
default_phrase(walking_away, plain, "No deal.").

%% The negotiation in hand

% A negotiation begins when the author names it, and is in hand until it has an outcome.
negotiation(negotiation(Matter, Partner), Matter, Partner) :- bargains(Matter, Partner).
_oat_negotiation_over(Id) :- past(deal(_, Id, _, _, _), _).
_oat_negotiation_over(Id) :- past(no_deal(_, Id, _, _), _).
_oat_current_negotiation(Id) :-
    bargains(Matter, Partner), negotiation(Id, Matter, Partner), not _oat_negotiation_over(Id).
_oat_negotiation_partner(Partner) :- _oat_current_negotiation(Id), negotiation(Id, _, Partner).

% The agent opens if it is to, and otherwise speaks once for each time that it is answered.
_oat_negotiation_turn(1) :- opens, _oat_current_negotiation(_), _oat_last_own_turn(0), not _oat_act_to_answer(_).
_oat_negotiation_turn(Turn + 1) :- _oat_partner_turn(Turn).
_oat_negotiation_round(Offers + 1) :- _oat_negotiation_turn(_), Offers = #count { Round : _oat_own_offer(Round) }.

%% Pace

% By default an agent asks these percentages of the stake, round by round: twenty speech acts in all.
_oat_percent_asked(Round, Percent) :-
    _oat_negotiation_turn(_), not concession(_, _),
    (Round, Percent) = (1, 100; 2, 85; 3, 75; 4, 67; 5, 60; 6, 53; 7, 46; 8, 38; 9, 25; 10, 0).
_oat_percent_asked(Round, Percent) :- concession(Round, Percent).

% The first four offers are soundings.
_oat_sounding_rounds(4) :- _oat_negotiation_turn(_).

% The agent makes an offer only while there is a turn left in which to answer it.
_oat_may_offer :-
    _oat_negotiation_turn(Turn), _oat_percent_asked(Turn / 2 + 1, _), _oat_negotiation_round(Round),
    _oat_percent_asked(Round, _).

%% Candidates

% It may make a new offer, accept the one just heard or, near the end, go back to an earlier one of theirs.
_oat_deal_option(offer, plain, Deal) :- _oat_new_offer(Deal), _oat_may_offer.
_oat_deal_option(accept, agreeing, theirs(Round)) :- _oat_partner_offer_on_table(Round).
_oat_deal_option(offer, plain, theirs(Round)) :-
    _oat_partner_offer_leaves(Round, _, _), not _oat_partner_offer_on_table(Round), _oat_in_closing_rounds,
    _oat_may_offer.
_oat_deal_takes(theirs(Round), Good, Units) :-
    _oat_deal_option(_, _, theirs(Round)), _oat_partner_offer_leaves(Round, Good, Units).

% A deal is known by its lots in order, so that two ways to the same split make one candidate.
_oat_deal_lots_so_far(Deal, 0, nothing) :- _oat_deal_option(_, _, Deal).
_oat_deal_lots_so_far(Deal, Rank, (Units, Lots)) :-
    _oat_deal_lots_so_far(Deal, Rank - 1, Lots), _oat_good_rank(Good, Rank), _oat_deal_takes(Deal, Good, Units).
_oat_good_rank(Good, Rank) :-
    _oat_negotiation_turn(_), good(Good, _), Rank = #count { Other : good(Other, _), Other <= Good }.
_oat_deal_lots(Deal, Lots) :- _oat_deal_lots_so_far(Deal, Rank, Lots), not _oat_good_rank(_, Rank + 1).

% Each turn the agent may accept the offer on the table, or offer a split that gives it what it aspires to this round.
_oat_deal_speech(speak(Partner, Type, split(mine(Lots), yours(Lots), Turn), Manner), Deal) :-
    _oat_deal_option(Type, Manner, Deal), _oat_deal_lots(Deal, Lots), _oat_negotiation_partner(Partner),
    _oat_negotiation_turn(Turn).

% It may always walk away.
_oat_walk_away_speech(speak(Partner, refuse, walking_away, plain)) :-
    _oat_negotiation_turn(_), _oat_negotiation_partner(Partner).

% Each of these is a candidate that rests on the agent's position, and answers what was heard.
_oat_negotiation_speech(Speech) :- _oat_deal_speech(Speech, _).
_oat_negotiation_speech(Speech) :- _oat_walk_away_speech(Speech).
primary_speech_offer(Speech, position(Round)) :- _oat_negotiation_speech(Speech), _oat_negotiation_round(Round).
about(Speech, Act) :- _oat_negotiation_speech(Speech), _oat_act_to_answer(Act).
in_response_to(Speech, Act) :- _oat_negotiation_speech(Speech), _oat_act_to_answer(Act).

default_phrase(position, reason, "in round {round} I aspired to {aspiration} points").

% The position holds the aspiration and the estimate of the partner's values.
position(position(Round), Id, Round, Aspiration, partner_prizes(Round)) :-
    _oat_current_negotiation(Id), _oat_negotiation_round(Round), _oat_aspiration(Aspiration).

#program act.

%% Sets are filled in last, so that the sets which were heard don't seem to depend on them

% A split lists each side's lots, or `nothing`.
member(mine(Lots), lot(Good, Units)) :-
    _oat_deal_lots(Deal, Lots), _oat_deal_takes(Deal, Good, Units), Units > 0.
member(yours(Lots), lot(Good, Count - Units)) :-
    _oat_deal_lots(Deal, Lots), _oat_deal_takes(Deal, Good, Units), good(Good, Count), Units < Count.
member(mine(Lots), nothing) :- _oat_deal_lots(Deal, Lots), Units = 0 : _oat_deal_takes(Deal, _, Units).
member(yours(Lots), nothing) :-
    _oat_deal_lots(Deal, Lots), good(Good, Units) : _oat_deal_takes(Deal, Good, Units).

% A position lists the goods that the partner prizes.
member(partner_prizes(Round), prizes(Good, (Share + 5) / 10)) :-
    _oat_negotiation_round(Round), _oat_partner_prizes(Good, Share).

%% The record

% Both sides' offers are kept, as what they would give this agent.
_oat_deal_spoken(Type, Deal) :- do(Speech), _oat_deal_speech(Speech, Deal), Speech = speak(_, Type, _, _).
bid(bid("Self", Round), Id, "Self", Round, Turn, takes(own)) :-
    _oat_deal_spoken(offer, _), _oat_current_negotiation(Id), _oat_negotiation_round(Round),
    _oat_negotiation_turn(Turn).
bid(bid(Partner, Round), Id, Partner, Round, Turn, takes(left)) :-
    _oat_partner_offer_on_table(Round), _oat_current_negotiation(Id), _oat_negotiation_partner(Partner),
    _oat_partner_turn(Turn).
member(takes(own), lot(Good, Units)) :- _oat_deal_spoken(_, Deal), _oat_deal_takes(Deal, Good, Units).
member(takes(left), lot(Good, Units)) :-
    _oat_partner_offer_on_table(Round), _oat_partner_offer_leaves(Round, Good, Units).

% Acceptance by either side makes the deal.
_oat_units_won(Good, Units) :- _oat_deal_spoken(accept, Deal), _oat_deal_takes(Deal, Good, Units).
_oat_units_won(Good, Units) :- _oat_own_offer_accepted(Round), _oat_own_offer_keeps(Round, Good, Units).
deal(deal(Partner), Id, Partner, takes(won), Points) :-
    _oat_units_won(_, _), _oat_current_negotiation(Id), _oat_negotiation_partner(Partner),
    Points = #sum { Units * Worth, Good : _oat_units_won(Good, Units), worth(Good, Worth) }.
member(takes(won), lot(Good, Units)) :- _oat_units_won(Good, Units).

% Refusal by either side leaves the agent with what walking away gives.
_oat_negotiation_broken_off :- do(Speech), _oat_walk_away_speech(Speech).
_oat_negotiation_broken_off :- _oat_act_to_answer(Act), speech_act(Act, _, refuse, _, _).
no_deal(no_deal(Partner), Id, Partner, Points) :-
    _oat_negotiation_broken_off, _oat_current_negotiation(Id), _oat_negotiation_partner(Partner), walk_away(Points).

% Offers are forgotten once there is an outcome, and all else once the author names the matter no more.
_oat_negotiation_dropped(Id) :- past(negotiation(Id, Matter, Partner), _), not bargains(Matter, Partner).
ended(Id) :- _oat_negotiation_dropped(Id).
ended(Bid) :- past(bid(Bid, Id, _, _, _, _), _), not _oat_current_negotiation(Id).
ended(Outcome) :- past(deal(Outcome, Id, _, _, _), _), _oat_negotiation_dropped(Id).
ended(Outcome) :- past(no_deal(Outcome, Id, _, _), _), _oat_negotiation_dropped(Id).
