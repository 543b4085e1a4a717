%%% An agent that leans on its history: a memory window, standing propositions, references and speech.

proposition(reading(number(sensor), number(level), text(note))).
proposition(rise(reading, number(sensor), number(amount))).
proposition(watch(number(sensor), rise)).
standing(watch, sensor).
attachment("Operator", near, 50).

% A level that is well above every remembered level of its sensor, bar a few, is a rise.
above(Id, Count) :-
    reading(Id, Sensor, Level, _), Count = #count { Old : past(reading(Old, Sensor, Before, _), _), Before > Level }.
rise(rise(Id), Id, Sensor, Level) :- reading(Id, Sensor, Level, _), above(Id, Count), Count < 3.

% The sensor is watched until its level falls, and the operator is told, but not twice within a minute.
watch(watch(Sensor), Sensor, Rise) :- rise(Rise, _, Sensor, _).
ended(Watch) :- watch(Watch, Sensor, _), reading(_, Sensor, Level, _), Level < 100.

telling(speak("Operator", warning, rising(Sensor, Note), plain), Rise, Sensor) :-
    rise(Rise, Id, Sensor, _), reading(Id, _, _, Note).
subordinate(Speech) :- telling(Speech, _, _).
about(Speech, Rise) :- telling(Speech, Rise, _).
effect(Speech, "Operator", near, Amount / 10 - 50, informed) :- telling(Speech, Rise, _), rise(Rise, _, _, Amount).
effect(Speech, "Operator", near, -60, repeated) :-
    telling(Speech, _, Sensor), did(Id, speak(_, warning, rising(Sensor, _), _)), age(Id, Seconds), Seconds < 60.
