% What the lead knows of its trade.
%
% Gives   question(Task, Text), plan(Task, Plan, MinutesOfDowntime), step(Plan, Order, Part), suited(Worker, Part)

% A migration turns on how long the service may be down.
question(migration, "how much downtime can you accept?").

% It can be done live, or with the service stopped.
plan(migration, live_copy, 1).
step(live_copy, 1, replicate).
step(live_copy, 2, switch_over).

plan(migration, dump_and_restore, 30).
step(dump_and_restore, 1, dump).
step(dump_and_restore, 2, restore).

% Who might do each part. The workers know better.
suited("Admin", (replicate; switch_over; dump; restore)).
suited("Developer", (dump; restore)).

% How `oat why` words these.
phrase(suited, reason, "{arg1} is suited to {arg2}").
phrase(step, reason, "step {arg2} of {arg1} is {arg3}").
phrase(plan, reason, "{arg2} takes {arg3} min of downtime").
% What it calls the task and the plans. The workers share its names for the parts.
phrase(migration, plain, "the migration").
phrase(live_copy, plain, "a live copy").
phrase(dump_and_restore, plain, "a dump and restore").
