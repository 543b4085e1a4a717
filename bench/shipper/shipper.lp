% Ships each order in equal parcels, and does a round of the stock every minute.
% An order of no parcels faults at once, a contract of no weeks a cycle later, and so does a fee of nothing.

memory(5).
subordinate_limit(6).
proposition(order(number(n), number(parcels), carrier)).
proposition(contract(number(weeks))).
proposition(depot(name)).
standing(contract).
standing(depot, name).
attachment("Self", now, 1).

task(ship(N, 60 / Parcels, Carrier)) :- order(_, N, Parcels, Carrier).
task(book(100 / Fee)) :- action_result(_, _, succeeded, Fee).
task(renew(52 / Weeks)) :- contract(Id, Weeks), past(contract(Id, _), _).
task(quote(60 / Parcels)) :- speech_act(_, _, ask, Parcels, _).

counted :- did(Id, count_stock), age(Id, Seconds), Seconds < 60.
task(count_stock) :- depot(_, _), not counted.

% In a society, the ledger is told of each order.
notice(speak("Ledger", inform, N, plain), Id) :- order(Id, N, _, _), society_member("Ledger", agent).
task(Speech) :- notice(Speech, _).
about(Speech, Id) :- notice(Speech, Id).

subordinate(Action) :- task(Action).
effect(Action, "Self", now, 1, trade) :- task(Action).
