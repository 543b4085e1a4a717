% A driver at a junction, who decides whether to cross and whether the passenger needs a word.

%% What it perceives, and what it makes of that

proposition(distance(object, decimal(meters, 1))).
proposition(risk(level, event)).
proposition(assessment(subject, judgment)).

% Anything nearer than fifteen metres is a high risk. A decimal role arrives scaled, here in tenths.
risk(too_near(Sighting), high, Sighting) :- distance(Sighting, _, Tenths), Tenths < 150.

%% What it cares about

attachment("Self", near, 100).
attachment("Passenger", near, 80).

%% What it can do

candidate(cross; wait).

% Crossing gets it on its way, but each risk may end in a crash, which waiting avoids.
effect(cross, "Self", near, 10, progress).
effect(cross, "Self", near, -90, crash(Risk)) :- risk(Risk, high, _).
effect(wait, "Self", near, 5, avoids(Risk)) :- risk(Risk, high, _).

%% What it can say

% A warning rests on a risk, and can go along with either action.
alert(speak("Passenger", warning, assessment(Object, unsafe_to_cross), plain), Risk) :-
    risk(Risk, high, Sighting), distance(Sighting, Object, _).
subordinate(Speech) :- alert(Speech, _).
about(Speech, Risk) :- alert(Speech, Risk).

% Speaking disturbs the passenger a little. Leaving them unaware of a risk is worse.
effect(Speech, "Passenger", near, -5, disturbed) :- alert(Speech, _).
effect(silence(Risk, "Passenger"), "Passenger", near, -40, unaware) :- risk(Risk, high, _).

phrase(assessment, plain, "We'll wait here: {subject} is too near.").
