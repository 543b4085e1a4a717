% Puts each kind of value and record into a store.
proposition(level(tank, decimal(litres, 1), set(feeds), text(note))).
proposition(leak(level)).
standing(leak).
attachment("Self", near, 50). attachment("Owner", near, 40).
future(dry, 70). future(wet, 30).
wellbeing("Self", near, 0). guardrail("Self", near, 5, 20).

leak(low(Level), Level) :- level(Level, _, Tenths, _, _), Tenths < 100.
warned(Leak) :- did(Action, speak(_, warning, _, _)), refers(Action, about, Leak).

candidate(refill; drain).
effect(refill, "Self", near, 9, topped_up(Leak), dry) :- leak(Leak, _).
veto(wasteful, drain).

alert(speak("Owner", warning, leaking, plain), Leak) :- leak(Leak, _), not warned(Leak).
alert(speak("Owner", assertion, still_leaking, plain), Leak) :- leak(Leak, _), speech_act(_, _, question, _, _).
subordinate(Speech) :- alert(Speech, _).
about(Speech, Leak) :- alert(Speech, Leak).
effect(Speech, "Owner", near, 10, informed) :- alert(Speech, _).
