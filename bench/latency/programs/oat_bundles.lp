%%% Bundles, as an agent. Reads the task's facts: the options, the matrices, impact/5, uses/2 and watches/2.

proposition(reading(number(sensor), number(level))).

% An action's effect follows the level of a sensor, in every future or in one.
effect(Action, Entity, near, Slope * Level, always) :-
    impact(Action, Entity, always, Sensor, Slope), reading(_, Sensor, Level).
effect(Action, Entity, near, Slope * Level, Future, Future) :-
    future(Future, _), impact(Action, Entity, Future, Sensor, Slope), reading(_, Sensor, Level).

% An action is unsafe while its sensor is in alarm.
veto(unsafe, Action) :- reading(_, Sensor, Level), alarm(Alarm), Level > Alarm, watches(Action, Sensor).

% Two actions cannot share a resource.
:- do(One), do(Other), uses(One, Resource), uses(Other, Resource), One < Other.
