%%% Bundles, in plain clingo. Reads the task's facts and reading/2.
% It minimises regret against the best unvetoed actions, since maximising the sum does not finish at 1,000.

open(Action) :- watches(Action, Sensor), reading(Sensor, Level), alarm(Alarm), Level <= Alarm.
likely(always, 100).
likely(Future, Percent) :- future(Future, Percent).

value(Action, Value) :-
    open(Action),
    Value = #sum { Percent * Weight * Slope * Level, Entity, When :
                   impact(Action, Entity, When, Sensor, Slope), reading(Sensor, Level),
                   attachment(Entity, near, Weight), likely(When, Percent) }.
lead(Action, Value) :- value(Action, Value), candidate(Action).
side(Action, Value) :- value(Action, Value), subordinate(Action).

% The best primary, and the price of a slot: the third highest value among the subordinates.
best(Best) :- Best = #max { 0; Value : lead(_, Value) }.
first(First) :- First = #max { 0; Value : side(_, Value) }.
second(Second) :- first(First), Second = #max { 0; Value : side(_, Value), Value < First }.
price(Price) :- second(Second), Price = #max { 0; Value : side(_, Value), Value < Second }.

{ do(Action) : lead(Action, _); silent } = 1.
{ do(Action) : side(Action, _) } 3.
:- uses(_, Resource), 2 { do(Action) : uses(Action, Resource) }.

shift(Action, Future, Shift) :-
    open(Action), future(Future, _), guardrail(Entity, _, _, _),
    Shift = #sum { Slope * Level, When :
                   When = (always; Future), impact(Action, Entity, When, Sensor, Slope), reading(Sensor, Level) }.

:~ do(Action), lead(Action, Value), best(Best). [Best - Value, Action]
:~ silent, best(Best). [Best, silent]
:~ do(Action), side(Action, Value), price(Price), Value < Price. [Price - Value, Action]
:~ not do(Action), side(Action, Value), price(Price), Value > Price. [Value - Price, Action]
:~ Slot = 1..3, price(Price), #count { Action : do(Action), side(Action, _) } < Slot. [Price, empty, Slot]
:~ guardrail(_, _, Floor, Penalty), future(Future, Percent),
   #sum { Shift, Action : do(Action), shift(Action, Future, Shift) } < Floor. [Penalty * Percent, Future]

% The most valuable actions are tried first.
#heuristic do(Action) : value(Action, Value), Value > 0. [Value / 1000, true]

#show do/1.
