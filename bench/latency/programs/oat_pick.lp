%%% Pick one, as an agent. Reads the task's facts: candidate/1, attachment/3 and impact/5.

proposition(reading(number(sensor), number(level))).

% An action's effect follows the level of a sensor.
effect(Action, Entity, Horizon, Slope * Level, impact) :-
    impact(Action, Entity, Horizon, Sensor, Slope), reading(_, Sensor, Level).

% One candidate has to win, even when all do harm.
veto(must_act, silence).
