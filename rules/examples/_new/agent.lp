% An agent that keeps a room cool, and warns its occupant of great heat. Replace it part by part.

%% What it perceives, and what it makes of that

% A percept arrives with its id first, and a decimal arrives scaled: 26.5 is temperature(Id, 265).
proposition(temperature(decimal(degrees, 1))).
proposition(heat(decimal(degrees, 1), reading)).

% Above 26 degrees there is heat. A derived proposition starts with a term that names it.
heat(heat_at(Reading), Tenths, Reading) :- temperature(Reading, Tenths), Tenths > 260.

%% What it cares about, from 0 to 100

attachment("Self", now, 20).
attachment("User", now, 100).

%% What it can do

% Cooling costs it some effort, and is a relief when there is heat.
candidate(cool).
effect(cool, "Self", now, -10, effort).
effect(cool, "User", now, 20, relief(Heat)) :- heat(Heat, _, _).

%% What it can say

% A warning rests on the heat, and can go along with any action.
proposition(too_hot(decimal(degrees, 1))).
warning(speak("User", warning, too_hot(Tenths), plain), Heat) :- heat(Heat, Tenths, _).
subordinate(Speech) :- warning(Speech, _).
about(Speech, Heat) :- warning(Speech, Heat).

% Speaking interrupts. Saying nothing is worse only above 35 degrees.
effect(Speech, "User", now, -5, interrupted) :- warning(Speech, _).
effect(silence(Heat, "User"), "User", now, -30, unwarned) :- heat(Heat, Tenths, _), Tenths > 350.

phrase(too_hot, plain, "It is {degrees} degrees in here.").
