% Drives Gymnasium's Taxi by planning, and plans again when the road is wet or the fare changes their mind.

#include "oat/gym.lp".
#include "oat/plans.lp".

%% The town

square(0..4, 0..4).
stand(0, (0, 0); 1, (0, 4); 2, (4, 0); 3, (4, 3)).
heading(south, 1, 0; north, -1, 0; east, 0, 1; west, 0, -1).
fence(((0; 1), 1), 2; ((3; 4), 0), 1; ((3; 4), 2), 3).
fenced((Row, West), (Row, East); (Row, East), (Row, West)) :- fence((Row, West), East).
road((Row, Column), Way, (Row + Down, Column + Across)) :-
    square(Row, Column), heading(Way, Down, Across), square(Row + Down, Column + Across),
    not fenced((Row, Column), (Row + Down, Column + Across)).

%% What it sees

% An observation is ((row * 5 + column) * 5 + passenger) * 4 + destination, and passenger 4 is in the taxi.
holds(at((Code / 100, Code / 20 \ 5))) :- observation(_, Code).
holds(passenger(Code / 4 \ 5)) :- observation(_, Code).
desired(fare, passenger(Code \ 4)) :- observation(_, Code).
observable(at((Row, Column))) :- square(Row, Column).
observable(passenger(0..4)).

% Each episode brings one fare.
goal(fare_of(Start), "Self", fare) :- first_step(Start).
ended(Goal) :- goal(Goal, _, _), last_step(_, _).
suspended(fare) :- last_step(_, _).

%% What it can do

precondition(drive(From, Way), at(From)) :- road(From, Way, _).
deletes(drive(From, Way), at(From)) :- road(From, Way, _).
adds(drive(From, Way), at(To)) :- road(From, Way, To).

precondition(pick_up(Stand), (at(Place); passenger(Stand))) :- stand(Stand, Place).
deletes(pick_up(Stand), passenger(Stand)) :- stand(Stand, _).
adds(pick_up(Stand), passenger(4)) :- stand(Stand, _).

precondition(drop_off(Stand), (at(Place); passenger(4))) :- stand(Stand, Place).
deletes(drop_off(Stand), passenger(4)) :- stand(Stand, _).
adds(drop_off(Stand), passenger(Stand)) :- stand(Stand, _).

button(south, 0; north, 1; east, 2; west, 3).
performs(drive(From, Way), Number) :- road(From, Way, _), button(Way, Number).
performs(pick_up(Stand), 4; drop_off(Stand), 5) :- stand(Stand, _).
