% The offers worth making this turn. Their number does not grow with the number of units.
%
% Reads: good/2, worth/2, walk_away/1, _oat_percent_asked/2, _oat_sounding_rounds/1, _oat_negotiation_round/1,
%        _oat_good_ceded/1.
% Gives: _oat_new_offer(Deal), _oat_deal_takes(Deal, Good, Units), _oat_aspiration(Points),
%        _oat_good_contested(Good), _oat_contested_points(Points), _oat_in_sounding_rounds, _oat_in_closing_rounds.

%% What is at stake

% A good is wanted if there is any of it and it is worth something.
_oat_good_wanted(Good, Count, Worth) :- good(Good, Count), worth(Good, Worth), Count > 0, Worth > 0.

% A wanted good is contested unless the partner has left all of it in every offer.
_oat_good_contested(Good) :- _oat_good_wanted(Good, _, _), not _oat_good_ceded(Good).

% The stake is what the contested goods are worth together.
_oat_contested_points(Points) :-
    _oat_negotiation_round(_),
    Points = #sum { Count * Worth, Good : _oat_good_wanted(Good, Count, Worth), _oat_good_contested(Good) }.

% The ceded goods are worth their points in any deal.
_oat_ceded_points(Points) :-
    _oat_negotiation_round(_),
    Points = #sum { Count * Worth, Good : _oat_good_wanted(Good, Count, Worth), _oat_good_ceded(Good) }.

%% Aspiration

% The agent asks this round's percentage of the stake, rounded up, in steps that cannot overflow.
_oat_points_asked(Stake / 100 * Percent + (Stake \ 100 * Percent + 99) / 100) :-
    _oat_contested_points(Stake), _oat_negotiation_round(Round), _oat_percent_asked(Round, Percent).

% It needs that much of the stake, and never so little that walking away would be better.
_oat_points_needed(Points) :-
    _oat_ceded_points(Windfall),
    Points = #max { 0; Ask : _oat_points_asked(Ask); Floor - Windfall : walk_away(Floor) }.

% Its aspiration is that need together with the ceded goods.
_oat_aspiration(Need + Windfall) :- _oat_points_needed(Need), _oat_ceded_points(Windfall).

% The first offers are soundings, from which the partner can tell what the agent values.
_oat_in_sounding_rounds :- _oat_negotiation_round(Round), _oat_sounding_rounds(Last), Round <= Last.

% In the last two rounds any deal is better than none.
_oat_in_closing_rounds :- _oat_negotiation_round(Round), not _oat_percent_asked(Round + 2, _).

%% Deals that just meet the need

% The contested goods are numbered from 1.
_oat_contested_rank(Good, Place) :-
    _oat_negotiation_round(_), _oat_good_contested(Good),
    Place = #count { Other : _oat_good_contested(Other), Other <= Good }.
_oat_contested_count(Places) :- _oat_negotiation_round(_), Places = #count { Good : _oat_good_contested(Good) }.

% An efficient deal divides one good at most, so between soundings and closing the others go whole.
_oat_portions_per_good(1) :- _oat_negotiation_round(_), not _oat_in_sounding_rounds, not _oat_in_closing_rounds.

% Otherwise they may go in quarters, or more coarsely when there are many goods.
_oat_portions_per_good(Cuts) :-
    _oat_contested_count(Places), 1 { _oat_in_sounding_rounds; _oat_in_closing_rounds },
    Cuts = #max { 1; 2 : Places <= 5; 4 : Places <= 3 }.

% A draft leaves one good aside to be divided, and takes a portion of each other good in turn.
_oat_draft_offer(Divided, 0, nothing, 0) :- _oat_contested_rank(Divided, _).
_oat_draft_offer(Divided, Place, Draft, Points) :-
    _oat_draft_offer(Divided, Place - 1, Draft, Points), _oat_contested_rank(Divided, Place).
_oat_draft_offer(Divided, Place, (Good, Units, Draft), Points + Units * Worth) :-
    _oat_draft_offer(Divided, Place - 1, Draft, Points), _oat_contested_rank(Good, Place), Good != Divided,
    _oat_good_wanted(Good, Count, Worth), _oat_portions_per_good(Cuts), Units = Count * (0..Cuts) / Cuts.

% It becomes a deal with the fewest units of the divided good that meet the need.
_oat_new_offer((Divided, Units, Draft)) :-
    _oat_draft_offer(Divided, Places, Draft, Points), _oat_contested_count(Places), _oat_points_needed(Need),
    Points < Need, _oat_good_wanted(Divided, Count, Worth), Units = (Need - Points - 1) / Worth + 1,
    Units <= Count.

% An agent that needs nothing of the stake may give all of it away.
_oat_new_offer(nothing) :- _oat_points_needed(0).

% A deal is a list of lots, which is unrolled here.
_oat_offer_tail(Deal, Deal) :- _oat_new_offer(Deal).
_oat_offer_tail(Deal, Rest) :- _oat_offer_tail(Deal, (_, _, Rest)).

% An offer takes its lots, all that was ceded, and nothing that is worthless to the agent.
_oat_deal_takes(Deal, Good, Units) :- _oat_offer_tail(Deal, (Good, Units, _)).
_oat_deal_takes(nothing, Good, 0) :- _oat_new_offer(nothing), _oat_good_contested(Good).
_oat_deal_takes(Deal, Good, Count) :-
    _oat_new_offer(Deal), _oat_good_wanted(Good, Count, _), _oat_good_ceded(Good).
_oat_deal_takes(Deal, Good, 0) :- _oat_new_offer(Deal), good(Good, _), not _oat_good_wanted(Good, _, _).
