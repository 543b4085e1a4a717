% A small agent for bench/sessions.py, which answers each message with a count of those before it.

attachment("Self", now, 10).

reply(speak(Who, inform, heard(Count), plain), Id) :-
    speech_act(Id, Who, _, _, _), Count = #count { Earlier : past(speech_act(Earlier, Who, _, _, _), _) }.
candidate(Speech) :- reply(Speech, _).
about(Speech, Id) :- reply(Speech, Id).
effect(Speech, "Self", now, 1, answered) :- reply(Speech, _).
