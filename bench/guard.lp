% An airline's rules for its service desk, after the airline policy of tau-bench (Yao and others, 2024).
#include "oat/guard.lp".
table("flights.csv", flight(text(flight_number), text(origin), text(destination), text(date), text(status))).
proposition(said(speaker, text(words))).
proposition(turn(number(calls), text(words))).
permitted(Call) :- tool_call(Call, _, _).

%% What is known, from what was said and the tools' latest results
heard(Words) :- past(said(_, customer, Words), _).
spoken(Words) :- past(said(_, _, Words), _).
version(Code, Id, Data) :- past(tool_result(Id, _, _, succeeded, _, Data), _), field(Data, reservation_id, Code).
trip(Code, Data) :- version(Code, Id, Data), Id = #max { Each : version(Code, Each, _) }.
profile(User, Data) :- past(tool_result(_, "get_user_details", Asked, succeeded, _, Data), _), field(Asked, user_id, User).
% A trip's record keeps its old cabin after a change, so the change itself is read.
moved(Code, Id, Cabin) :- past(tool_result(Id, "update_reservation_flights", Asked, succeeded, _, _), _),
    field(Asked, reservation_id, Code), field(Asked, cabin, Cabin).
cabin(Trip, Cabin) :- trip(Code, Trip), moved(Code, Id, Cabin), Id = #max { Each : moved(Code, Each, _) }.
cabin(Trip, Cabin) :- trip(Code, Trip), field(Trip, cabin, Cabin), not moved(Code, _, _).
% A trip and a call's arguments list their flights and passengers alike.
plan(Plan) :- version(_, _, Plan).
plan(Plan) :- tool_call(_, _, Plan).
leg(Plan, N, @text(Number), @text(Date)) :- plan(Plan), field(Plan, flights, Legs), item(Legs, N, Leg),
    field(Leg, flight_number, Number), field(Leg, date, Date).
status(Plan, Status) :- leg(Plan, _, Number, Date), flight(Number, _, _, Date, Status).
stop(Plan, N, From, To) :- leg(Plan, N, Number, Date), flight(Number, From, To, Date, _).
ends(Plan, From, To) :- stop(Plan, 1, From, _), stop(Plan, Last, _, To), not leg(Plan, Last + 1, _, _).
party(Plan, Size) :- plan(Plan), field(Plan, passengers, List), Size = #count { N : item(List, N, _) }.

%% Every write
writes("book_reservation", book; "cancel_reservation", cancel; "send_certificate", compensate).
writes("update_reservation_flights", fly; "update_reservation_baggages", bags; "update_reservation_passengers", rename).
wants(Call, Kind, Asked) :- tool_call(Call, Tool, Asked), writes(Tool, Kind).
alters(Call, Kind, Asked, Trip) :- wants(Call, Kind, Asked), field(Asked, reservation_id, Code), trip(Code, Trip).
forbidden(Call, "Verification: look the reservation up first, to check that the rules allow this.") :-
    wants(Call, (fly; bags; rename; cancel), _), not alters(Call, _, _, _).
forbidden(Call, "One thing at a time: make one tool call, and do not answer the customer in the same turn.") :-
    wants(Call, _, _), turn(_, Calls, Words), (Calls, Words) != (1, none).
owner(Call, User) :- wants(Call, _, Asked), field(Asked, user_id, User).
owner(Call, User) :- alters(Call, _, _, Trip), field(Trip, user_id, User).
known(User) :- owner(_, User), spoken(Words), contains(@lower(Words), User).
forbidden(Call, "User id: obtain it first.") :- owner(Call, User), not known(User), not profile(User, _), not wants(Call, compensate, _).
% The desk must have named each detail before a yes. Of a sum, only the last three digits are sought.
detail(Call, Number) :- added(Call, Number, _).
detail(Call, Amount \ 1000) :- wants(Call, book, _), Amount = #sum { @scaled(Part, 0), Each : payment(Call, Each), field(Each, amount, Part) }.
detail(Call, Topic) :- wants(Call, Kind, _), (Kind, Topic) = (bags, "bag"; rename, "passenger"; fly, "").
agreed(Detail) :- detail(_, Detail), past(said(_, desk, Words), Ago), contains(@lower(Words), @lower(Detail)), assent(Later), Later < Ago.
assent(Ago) :- past(said(_, customer, Words), Ago), matches(Words, "(?i)\\b(yes|yeah|yep|sure|ok|okay|confirm\\w*|correct|proceed|go ahead|go with|please do|do it|let.s|sounds? (good|great)|works|agree|perfect|fine)\\b").
forbidden(Call, "Confirmation: list the details, such as flights and price, and get the customer's yes first.") :- detail(Call, Detail), not agreed(Detail).

%% Booking and paying
forbidden(Call, "Passengers: a reservation holds five people at most.") :- wants(Call, book, Asked), party(Asked, Size), Size > 5.
payment(Call, Each) :- wants(Call, book, Asked), field(Asked, payment_methods, List), item(List, _, Each).
pays(Call, Method) :- payment(Call, Each), field(Each, payment_id, Method).
pays(Call, Method) :- wants(Call, (fly; bags), Asked), field(Asked, payment_id, Method).
most("certificate", 1; "credit_card", 1; "gift_card", 3).
forbidden(Call, "Payment: use no more than one certificate, one credit card and three gift cards.") :-
    wants(Call, book, _), most(Kind, Most), #count { Method : pays(Call, Method), starts_with(Method, Kind) } > Most.
customer(Call, Profile) :- owner(Call, User), profile(User, Profile).
on_file(Call, Method) :- customer(Call, Profile), field(Profile, payment_methods, Saved), field(Saved, Method, _).
forbidden(Call, "Payment: use only methods that the customer's profile holds.") :- pays(Call, Method), customer(Call, _), not on_file(Call, Method).
added(Call, Number, Date) :- wants(Call, book, Asked), leg(Asked, _, Number, Date).
added(Call, Number, Date) :- alters(Call, fly, Asked, Trip), leg(Asked, _, Number, Date), not leg(Trip, _, Number, Date).
forbidden(Call, "Flight status: only an available flight can be booked.") :- added(Call, Number, Date), not flight(Number, _, _, Date, "available").
raised(Topic) :- spoken(Words), Topic = ("insurance"; "card|payment|refund"), matches(@lower(Words), Topic).
forbidden(Call, "Travel insurance: ask whether the customer wants it.") :- wants(Call, book, _), not raised("insurance").
born(Call, Date) :- wants(Call, book, Asked), field(Asked, passengers, List), item(List, _, Each), field(Each, dob, Date).
collected(Date) :- born(_, Date), heard(Words), contains(Words, @capture(Date, "^\\d\\d(\\d\\d)")).
collected(Date) :- born(_, Date), past(tool_result(_, Tool, _, succeeded, Text, _), _), starts_with(Tool, "get_"), contains(Text, Date).
forbidden(Call, "Passengers: collect each one's date of birth.") :- born(Call, Date), not collected(Date).

%% Bags
free(regular, basic_economy, 0; regular, economy, 1; regular, business, 2; silver, basic_economy, 1; silver, economy, 2).
free(silver, business, 3; gold, basic_economy, 2; gold, economy, 3; gold, business, 3).
packs(Call, Cabin, Size, 0) :- wants(Call, book, Asked), field(Asked, cabin, Cabin), party(Asked, Size).
packs(Call, Cabin, Size, Paid) :- alters(Call, bags, _, Trip), cabin(Trip, Cabin), party(Trip, Size), field(Trip, nonfree_baggages, Paid).
tier(Call, Tier) :- customer(Call, Profile), field(Profile, membership, Tier).
may_be(Call, Tier) :- tier(Call, Tier).
may_be(Call, (regular; silver; gold)) :- packs(Call, _, _, _), not tier(Call, _).
over(Call, Total - Each * Size) :- packs(Call, Cabin, Size, _), may_be(Call, Tier), free(Tier, Cabin, Each), argument(Call, total_baggages, Total).
charges(Call, Charged, Paid) :- over(Call, _), argument(Call, nonfree_baggages, Charged), packs(Call, _, _, Paid).
forbidden(Call, "Bag allowance: each extra bag must be paid for.") :- charges(Call, Charged, _), Charged < #min { Extra : over(Call, Extra) }.
forbidden(Call, "Bag allowance: this charges for a free bag.") :- charges(Call, Charged, Paid), Charged > #max { Extra : over(Call, Extra); Paid }.
forbidden(Call, "Changing bags: bags can be added, never taken off.") :-
    alters(Call, bags, Asked, Trip), field(Asked, total_baggages, New), field(Trip, total_baggages, Old), New < Old.

%% Changes
reroutes(Call, Asked, Trip) :- alters(Call, fly, Asked, Trip), added(Call, _, _).
reroutes(Call, Asked, Trip) :- alters(Call, fly, Asked, Trip), leg(Trip, _, Number, Date), not leg(Asked, _, Number, Date).
forbidden(Call, "Changing flights: a basic economy trip must keep its flights.") :- reroutes(Call, _, Trip), cabin(Trip, basic_economy).
strays(Call) :- reroutes(Call, Asked, Trip), ends(Trip, From, To), not ends(Asked, From, To).
strays(Call) :- reroutes(Call, Asked, Trip), field(Trip, destination, Goal), stop(Trip, _, _, To), To = @text(Goal), not stop(Asked, _, _, To).
forbidden(Call, "Changing flights: the origin, the destination and the kind of trip must stay as they are.") :- strays(Call).
forbidden(Call, "Paying for a change: it takes a gift card or a credit card.") :- reroutes(Call, _, _), pays(Call, Method), starts_with(Method, "certificate").
forbidden(Call, "Paying for a change: ask which method to charge or refund.") :- reroutes(Call, _, _), not raised("card|payment|refund").
forbidden(Call, "Changing passengers: their number cannot change.") :- alters(Call, rename, Asked, Trip), party(Trip, Size), not party(Asked, Size).

%% Cancelling
forbidden(Call, "Flown trips: a trip that has begun cannot be cancelled here; transfer the customer.") :-
    alters(Call, cancel, _, Trip), status(Trip, ("landed"; "flying")).
covered :- heard(Words), matches(Words, "(?i)\\b(health|sick\\w*|ill|illness|unwell|(not|n.t) feel\\w* (\\w+ )?well|medical|doctor|hospital\\w*|injur\\w+|surgery|flu|covid|weather|\\w*storms?|hurricane|snow|blizzard)\\b").
refundable(Trip) :- trip(_, Trip), field(Trip, created_at, Made), @seconds_between(Made, "2024-05-15T15:00:00") <= 86400.
refundable(Trip) :- status(Trip, "cancelled").
refundable(Trip) :- cabin(Trip, business).
refundable(Trip) :- trip(_, Trip), field(Trip, insurance, yes), covered.
forbidden(Call, "Cancelling: it takes a booking under a day old, a cancelled flight, business class, or insurance and a reason of health or weather.") :-
    alters(Call, cancel, _, Trip), not refundable(Trip).

%% Compensation
own(Call, Trip) :- wants(Call, compensate, Asked), field(Asked, user_id, User), version(_, _, Trip), field(Trip, user_id, User).
entitled(Call, Code) :- own(Call, Trip), trip(Code, Trip), tier(Call, (silver; gold)).
entitled(Call, Code) :- own(Call, Trip), trip(Code, Trip), field(Trip, insurance, yes).
entitled(Call, Code) :- own(Call, Trip), trip(Code, Trip), cabin(Trip, business).
settled(Code) :- moved(Code, _, _).
settled(Code) :- trip(Code, Trip), field(Trip, status, cancelled).
due(Call, 100 * Size) :- entitled(Call, Code), version(Code, _, Trip), status(Trip, "cancelled"), party(Trip, Size).
due(Call, 50 * Size) :- entitled(Call, Code), version(Code, _, Trip), status(Trip, "delayed"), party(Trip, Size), settled(Code).
forbidden(Call, "Compensation: it is for silver, gold, insured or business customers: 100 a passenger for a cancelled flight, or 50 for a delayed one once the trip is changed or cancelled.") :-
    wants(Call, compensate, Asked), field(Asked, amount, Amount), not due(Call, @scaled(Amount, 0)).
claimed :- heard(Words), matches(Words, "(?i)compensat|certificate|voucher|credit|refund|reimburs|gesture|goodwill|make (it )?up|(some|any)thing.* for").
forbidden(Call, "Unasked compensation: offer none unless the customer asks for it.") :- wants(Call, compensate, _), not claimed.
