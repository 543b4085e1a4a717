% The search for a shortest plan among many states, and for the fewest assumptions.
% It is a program of its own, which an agent does not include.
%
% Reads   desired/1, believed/1, unknown/1, precondition/2, adds/2, deletes/2 and cost/2, over numbered steps and
%         fluents; the external last(Time)
% Gives   occurs(Step, Time), assumed(Fluent)
%
% The part step(time) is grounded for one more step at a time, so the first plan found is a shortest one.

#defined believed/1.
#defined unknown/1.
#defined precondition/2.
#defined adds/2.
#defined deletes/2.
#defined cost/2.

%% The start

{ assumed(Fluent) } :- unknown(Fluent).
true(Fluent, 0) :- believed(Fluent).
true(Fluent, 0) :- assumed(Fluent).

% Each assumption is a question to someone, so it makes as few as it can.
#minimize { 1@2, Fluent : assumed(Fluent) }.

#show occurs/2.
#show assumed/1.

#program step(time).

%% One step

possible(Step, time) :- adds(Step, _), true(Fluent, time - 1) : precondition(Step, Fluent).
{ occurs(Step, time) : possible(Step, time) } 1.

true(Fluent, time) :- occurs(Step, time), adds(Step, Fluent).
undone(Fluent, time) :- occurs(Step, time), deletes(Step, Fluent).
true(Fluent, time) :- true(Fluent, time - 1), not undone(Fluent, time).

% Every step changes something, and a plan has no gaps.
gains(time) :- true(Fluent, time), not true(Fluent, time - 1).
:- occurs(_, time), not gains(time).
:- occurs(_, time), not occurs(_, time - 1), time > 1.

#external last(time).
:- last(time), desired(Fluent), not true(Fluent, time).

% Of equally short plans, the cheapest.
#minimize { Cost@1, time : occurs(Step, time), cost(Step, Cost) }.
