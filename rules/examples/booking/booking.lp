% Books a table. It fills a form from the guest's words, searches for the best place, and reads the booking back.
#include "oat/forms.lp".
#include "oat/dialogue/courtesies.lp".

proposition(booking(cuisine, optional(number(people)))).
proposition(search(cuisine, number(people), text(date), text(time))).
proposition(reserve(text(restaurant), number(people), text(date), text(time))).

% What a booking needs, and what each role may be.
opens_form(Reading, table) :- heard(Reading, _, _, request, booking(_, _)).
form_role(table, 1, cuisine, "What kind of food would you like?"; table, 2, people, "For how many people?").
form_role(table, 3, date, "On which day?"; table, 4, time, "At what time?").
allowed_value(table, cuisine, ("Indian"; "Italian"; "Japanese"; "Thai")).
allowed_value(table, people, 1..12).

% The search gives the best place that has room, and that is the one to reserve.
form_lookup(Form, search(Cuisine, People, Date, Time)) :- form_value(Form, cuisine, Cuisine),
    form_value(Form, people, People), form_value(Form, date, Date), form_value(Form, time, Time).
form_action(Form, reserve(Place, People, Date, Time)) :-
    form_lookup(Form, search(_, People, Date, Time)), form_result(Form, Place), Place != none.
form_obstacle(Form, no_room(Search)) :- form_lookup(Form, Search), form_result(Form, none).

% The guest should know whether the reservation went through.
reserved(Guest, Status, Code, Result) :- action_result(Result, Deed, Status, Code), did(Deed, reserve(_, _, _, _)),
    refers(Deed, about, Form), past(form(Form, Guest, _, _), _).
message(Guest, report, booked(Code), Result) :- reserved(Guest, succeeded, Code, Result).
message(Guest, apology, not_booked, Result) :- reserved(Guest, Status, _, Result), Status != succeeded.

phrase(reserve, plain, "reserve {restaurant} for {people} on {date:date} at {time}").
phrase(no_room, plain, "No {arg1.cuisine} place has room for {arg1.people} on {arg1.date:date} at {arg1.time}.").
phrase(booked, plain, "Your table is booked, under the number {arg1}.").
phrase(not_booked, plain, "I'm sorry, I couldn't complete that booking.").
