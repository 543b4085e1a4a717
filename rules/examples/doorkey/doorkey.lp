% Finds its way out of MiniGrid's DoorKey: it maps what it sees, and plans over that map.

#include "oat/beliefs.lp".
#include "oat/gym.lp".
#include "oat/plans.lp".

proposition(sight(number(ahead), number(right), thing)).
proposition(compass(number(facing))).
proposition(key_in_hand).
proposition(whereabouts(square)).
proposition(tile(square, thing)).
standing(whereabouts, ()).
standing(tile, square).

%% Where it is, counted from where it started

heading(0, 1, 0; 1, 0, 1; 2, -1, 0; 3, 0, -1).
here((0, 0)) :- first_step(_).
here(Square) :- was(whereabouts(_, Square)).

%% The map

seen((X + Ahead * DX - Right * DY, Y + Ahead * DY + Right * DX), Thing) :-
    sight(_, Ahead, Right, Thing), here((X, Y)), compass(_, Facing), heading(Facing, DX, DY).
mapped(Square, Thing) :- was(tile(_, Square, Thing)), not seen(Square, _).
mapped(Square, Thing) :- seen(Square, Thing).
tile(sighted(Square), Square, Thing) :- seen(Square, Thing), not last_step(_, _).

% Each way that it could stand, with the square that it would face.
stance(((X, Y), Facing), (X + DX, Y + DY)) :- mapped((X, Y), Thing), Thing != wall, heading(Facing, DX, DY).

holds(at((Square, Facing))) :- here(Square), compass(_, Facing).
holds(has_key) :- key_in_hand(_).
observable(at(Stance)) :- stance(Stance, _).
observable(has_key; out).
observable(cleared(Square)) :- mapped(Square, (key; locked_door)).

%% What it can do

move(turn((Square, Facing), left), (Square, Facing), (Square, (Facing + 3) \ 4)) :- stance((Square, Facing), _).
move(turn((Square, Facing), right), (Square, Facing), (Square, (Facing + 1) \ 4)) :- stance((Square, Facing), _).
move(walk((Square, Facing)), (Square, Facing), (Next, Facing)) :-
    stance((Square, Facing), Next), mapped(Next, Thing), Thing != wall.
precondition(Step, at(From)) :- move(Step, From, _).
deletes(Step, at(From)) :- move(Step, From, _).
adds(Step, at(To)) :- move(Step, _, To).

% A key or a locked door is in the way until it has been dealt with.
precondition(walk(Stance), cleared(Next)) :- stance(Stance, Next), mapped(Next, (key; locked_door)).
precondition(take(Stance), at(Stance)) :- stance(Stance, Next), mapped(Next, key).
adds(take(Stance), (has_key; cleared(Next))) :- stance(Stance, Next), mapped(Next, key).
precondition(unlock(Stance), (at(Stance); has_key)) :- stance(Stance, Next), mapped(Next, locked_door).
adds(unlock(Stance), cleared(Next)) :- stance(Stance, Next), mapped(Next, locked_door).

% The way out is the goal square. Until that is found, it may lie on any square that is not on the map.
adds(walk(Stance), out) :- stance(Stance, Next), mapped(Next, goal).
unexplored(Stance) :- stance(Stance, Next), not mapped(Next, _), not mapped(_, goal).
precondition(explore(Stance), at(Stance)) :- unexplored(Stance).
adds(explore(Stance), out) :- unexplored(Stance).

% Each episode is a new maze to get out of.
goal(escape_from(Start), "Self", escape) :- first_step(Start).
desired(escape, out).
suspended(escape) :- last_step(_, _).

#program act.

performs(turn(Stance, left), 0) :- primary(turn(Stance, left)).
performs(turn(Stance, right), 1) :- primary(turn(Stance, right)).
performs(walk(Stance), 2) :- primary(walk(Stance)).
performs(take(Stance), 3) :- primary(take(Stance)).
performs(unlock(Stance), 5) :- primary(unlock(Stance)).

whereabouts(reached(Next), Next) :- primary(walk(Stance)), stance(Stance, Next).
whereabouts(started(Start), (0, 0)) :- first_step(Start).

ended(Id) :- last_step(_, _), was(tile(Id, _, _)).
ended(Id) :- last_step(_, _), was(whereabouts(Id, _)).
ended(Id) :- last_step(_, _), goal(Id, _, _).
