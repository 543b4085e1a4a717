% What each deal does to the two sides. Effects are in thousandths of a stake.
%
% Reads: good/2, worth/2, walk_away/1; _oat_deal_speech(Speech, Deal), _oat_deal_takes/3,
%        and what offers.lp and partner.lp give.
% Gives: effect/5 on "Self" (near and far) and on the partner (near), and the critic `below_walk_away`.

%% Points

% A deal is worth the units that the agent takes.
_oat_deal_points(Deal, Points) :-
    _oat_deal_speech(_, Deal),
    Points = #sum { Units * Worth, Good : _oat_deal_takes(Deal, Good, Units), worth(Good, Worth) }.

% Its margin over the aspiration is put in thousandths of the stake, scaled down where it could overflow.
_oat_deal_margin(Deal, Margin) :-
    _oat_deal_points(Deal, Points), _oat_aspiration(Aspiration), _oat_contested_points(Stake),
    Scale = Stake / 1000000 + 1, Size = #max { 1; Stake / Scale },
    Over = #max { -Size; (Points - Aspiration) / Scale }, Margin = 1000 * Over / Size.

% No weight can make the agent offer or accept less than walking away gives.
veto(below_walk_away, Speech) :-
    _oat_deal_speech(Speech, Deal), _oat_deal_points(Deal, Points), walk_away(Floor), Points < Floor.

%% Effects on the agent

% The agent likes points.
effect(Speech, "Self", near, Margin, points) :- _oat_deal_speech(Speech, Deal), _oat_deal_margin(Deal, Margin).

% Leaving the table forgoes the whole stake.
effect(Speech, "Self", near, -1000, no_deal) :- _oat_walk_away_speech(Speech).

% Leaving while there is still an offer to make harms the agent's name.
effect(Speech, "Self", far, -1000, quitting) :- _oat_walk_away_speech(Speech), _oat_deal_option(offer, _, _).

% Leaving the partner without an answer is worse than either.
effect(silence, "Self", (near; far), -1000, (no_deal; unanswered)) :- _oat_negotiation_round(_).

% A deal that the partner has named is surer than a new one, most of all when time runs out.
effect(Speech, "Self", near, 100, sure) :- _oat_deal_speech(Speech, theirs(_)).
effect(Speech, "Self", near, 1000, last_chance) :- _oat_deal_speech(Speech, theirs(_)), _oat_in_closing_rounds.

% Accepting ends the haggling now.
effect(Speech, "Self", near, 20, settled) :- _oat_deal_speech(Speech, _), Speech = speak(_, accept, _, _).

% Settling below the aspiration teaches the partner that holding out pays.
effect(Speech, "Self", far, -900, giving_in) :-
    _oat_deal_speech(Speech, Deal), _oat_deal_points(Deal, Points), _oat_aspiration(Aspiration),
    Points < Aspiration.

% A sounding that claims more than the aspiration overreaches, and misleads as to what the agent values.
effect(Speech, "Self", far, -Margin, (misleading; overreaching)) :-
    _oat_in_sounding_rounds, _oat_new_offer(Deal), _oat_deal_speech(Speech, Deal), _oat_deal_margin(Deal, Margin).

% Settling during the soundings forgoes whatever trade they would have shown.
effect(Speech, "Self", far, -300, hasty) :-
    _oat_in_sounding_rounds, _oat_deal_speech(Speech, theirs(_)), _oat_contested_count(Places), Places > 1.

% An offer that was turned down will probably be turned down again.
effect(Speech, "Self", near, -50, repeated(Earlier)) :-
    _oat_deal_speech(Speech, Deal), _oat_new_offer(Deal), _oat_own_offer(Earlier),
    _oat_own_offer_keeps(Earlier, Good, Units) : _oat_deal_takes(Deal, Good, Units).

% A deal wastes value if a further trade would probably leave both sides better off.
effect(Speech, "Self", far, -12 * Percent / Pairs, waste(Mine, Theirs)) :-
    _oat_contested_count(Places), Pairs = #max { 3; Places * (Places - 1) / 2 }, _oat_deal_speech(Speech, Deal),
    _oat_trade_would_gain(Mine, Theirs, Percent), Percent > 0, not _oat_in_closing_rounds,
    _oat_deal_takes(Deal, Mine, Held), Held > 0, _oat_deal_takes(Deal, Theirs, Units), good(Theirs, Count),
    Units < Count.

% It surely does if it leaves the partner a good that they had ceded.
effect(Speech, "Self", far, -400, waste(Good)) :-
    _oat_deal_speech(Speech, Deal), _oat_good_ceded(Good), _oat_good_wanted(Good, Count, _),
    not _oat_in_closing_rounds, _oat_deal_takes(Deal, Good, Units), Units < Count.

%% Effects on the partner

% The partner likes what they are left, as far as the agent can tell.
effect(Speech, Partner, near, Left / 1000, points) :-
    _oat_deal_speech(Speech, Deal), _oat_negotiation_partner(Partner), _oat_plausible_guess_count(_),
    Left = #sum { Prized * (1000 * (Count - Units) / Count), Good :
                  _oat_deal_takes(Deal, Good, Units), good(Good, Count), _oat_partner_prizes(Good, Prized) }.
