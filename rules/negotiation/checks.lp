% Mistakes in what an author gives to a negotiation.
%
% Reads: bargains/2, good/2, worth/2, walk_away/1, concession/2.
% Gives: _oat_fault(Rank, Message, Atom), which blames the rule that derived Atom.

% There is one negotiation at a time, with goods to split and one value for walking away.
_oat_fault(0, "an agent holds one negotiation at a time", bargains(Matter, Partner)) :-
    bargains(Matter, Partner), bargains(Another, Other), (Matter, Partner) > (Another, Other).
_oat_fault(0, "a negotiation needs from 1 to 8 goods, as in good(food, 3)", bargains(Matter, Partner)) :-
    bargains(Matter, Partner), not 1 <= #count { Good : good(Good, _) } <= 8.
_oat_fault(0, "a negotiation needs one walk_away(Points), a whole number", bargains(Matter, Partner)) :-
    bargains(Matter, Partner), #count { Points : walk_away(Points) } != 1.
_oat_fault(0, "the points must be a whole number within 1,000,000,000 of 0", walk_away(Points)) :-
    walk_away(Points), not -1000000000 <= Points <= 1000000000.

% Each good has one count and one worth, small enough for their sum to fit.
_oat_fault(0, "the count must be a whole number from 0 to 1,000,000", good(Good, Count)) :-
    good(Good, Count), not 0 <= Count <= 1000000.
_oat_fault(0, "this good has another count", good(Good, Count)) :-
    good(Good, Count), good(Good, Other), Other < Count.
_oat_fault(0, "this good needs one worth(Good, Points)", good(Good, Count)) :-
    good(Good, Count), #count { Worth : worth(Good, Worth) } != 1.
_oat_fault(0, "the worth must be a whole number, 0 or more, and all units of a good 100,000,000 at most",
           worth(Good, Worth)) :-
    worth(Good, Worth), good(Good, Count), 0 < Count <= 1000000, not 0 <= Worth <= 100000000 / Count.

% A pace gives one percentage for each round from the first.
_oat_fault(0, "rounds count from 1 with no gap, and each has one percentage from 0 to 100",
           concession(Round, Percent)) :-
    concession(Round, Percent), not _oat_valid_concession_round(Round).
_oat_valid_concession_round(Round) :-
    concession(Round, Percent), 0 <= Percent <= 100, #count { Other : concession(Round, Other) } = 1,
    Round = #count { Earlier : concession(Earlier, _), Earlier <= Round }.
