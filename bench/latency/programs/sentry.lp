%%% An agent with a long history, of which each cycle changes a little. Reads memory/1 and pause/1.

proposition(reading(number(sensor), number(level), text(note))).
attachment("Operator", near, 50).

% A level is news unless its sensor has shown it within memory.
news(Id, Sensor, Level) :- reading(Id, Sensor, Level, _), not past(reading(_, Sensor, Level, _), _).

% The operator is told, but not twice of one level within the pause.
reported(Level) :- did(Id, speak(_, report, level(Level), _)), age(Id, Seconds), pause(Pause), Seconds < Pause.
telling(speak("Operator", report, level(Level), plain), Id) :- news(Id, _, Level), not reported(Level).
subordinate(Speech) :- telling(Speech, _).
about(Speech, Id) :- telling(Speech, Id).
effect(Speech, "Operator", near, 1, informed) :- telling(Speech, _).
