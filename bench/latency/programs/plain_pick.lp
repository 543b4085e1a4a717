%%% Pick one, in plain clingo. Reads the task's facts and reading/2. Grounding settles it, so nothing is solved.

score(Action, Score) :-
    candidate(Action),
    Score = #sum { Weight * Slope * Level, Entity, Horizon :
                   impact(Action, Entity, Horizon, Sensor, Slope), reading(Sensor, Level),
                   attachment(Entity, Horizon, Weight) }.

% The highest score, and then the lowest number.
do(Action) :- (_, Action) = #min { (-Score, Other) : score(Other, Score) }.
