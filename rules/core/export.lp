%%% The ranking that choose.lp reads, and the output of an exported cycle.
% A running agent sorts the options outside clingo, which gives the same choice in less than quadratic time.

% Primaries in term order, with silence last.
_oat_rank(Action, Rank) :-
    _oat_as_primary(Action, _), Action != silence,
    Rank = #count { Other : _oat_as_primary(Other, _), Other < Action }.
_oat_rank(silence, Rank) :- Rank = #count { Other : _oat_as_primary(Other, _) }.
_oat_best(Best) :- _oat_as_primary(_, _), Best = #max { Worth : _oat_as_primary(_, Worth) }.

% Subordinates in term order, and the slots that they compete for.
_oat_limit(Limit) :- subordinate_limit(Limit).
_oat_limit(3) :- not subordinate_limit(_).
_oat_last(Last) :- Last = #count { Action : _oat_as_subordinate(Action, _) }, Last > 0, not _oat_limit(0).
_oat_slots(Slots) :- _oat_last(_), Slots = #min { Count : _oat_last(Count); Count : _oat_limit(Count) }.
_oat_place(Action, Place) :-
    _oat_last(_), _oat_as_subordinate(Action, _),
    Place = #count { Other : _oat_as_subordinate(Other, _), Other <= Action }.

% The price of a slot is the worth of the subordinate that would fill the last one.
_oat_fills(Worth) :-
    _oat_as_subordinate(_, Worth), _oat_slots(Slots),
    #count { Other : _oat_as_subordinate(Other, More), More >= Worth } >= Slots.
_oat_threshold(Price) :- _oat_slots(_), Price = #max { 0; Worth : _oat_fills(Worth) }.

primary(Action) :- _oat_primary(Action).
do(Action) :- _oat_do(Action).

#show primary/1.
#show do/1.
