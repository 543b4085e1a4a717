% A warehouse hand who takes each load down by the ramp or by the slow hoist. It does not know that a
% heavy load tips on a wet ramp.

#include "oat/stories.lp".

proposition(job(load, weight, floor)).
proposition(wheel_down(load)).
proposition(hoist(load)).
proposition(spill(load)).

attachment("Self", shift, 50).
attachment("Self", craft, 20).
attachment("Warehouse", shift, 60).

%% The work

candidate(wheel_down(Load); hoist(Load)) :- job(_, Load, _, _).
about(wheel_down(Load), Job; hoist(Load), Job) :- job(Job, Load, _, _).
effect(wheel_down(Load), "Self", shift, 10, quick) :- job(_, Load, _, _).
effect(hoist(Load), "Self", shift, 4, slow) :- job(_, Load, _, _).

%% How it understands experience, its own or another's

feature(floor(State), Job) :- job(Job, _, _, State).
feature(weight(Class), Job) :- job(Job, _, Class, _).
action_sort(wheel_down(Load), wheeling) :- job(_, Load, _, _).
learning(craft).

% The world, in one line: the load tips a moment after it is wheeled down.
spill(tipped(Job), Load) :- past(job(Job, Load, heavy, wet), 1), did(_, wheel_down(Load)).
turned_out(wheeling, "Warehouse", shift, -60, Spill) :- spill(Spill, _).
