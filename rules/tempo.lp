% Tempo: at a high rate the same loop lifts less, reflects little and speaks tersely.
% With attention.lp it lowers the lift budget, and with reflection.lp only pressing reflections arise.
%
% Reads   high_tempo_below(Milliseconds)          the gap between cycles that counts as high; 500 by default
%         high_tempo_budget(N)                    the lift budget at a high tempo; 3 by default
%         to_tell(To, Type, Content, Ground)      offers speech in a plain and in a terse manner
%         haste(Horizon, Delta)                   what plain speech does to the agent at a high tempo
%         curtness(Horizon, Delta)                what terse speech does to its hearer
% Gives   tempo(high or low)
%         telling(Speech, To, Content)            both forms of a message; give them their common effects

#include "oat/voice.lp".

#defined high_tempo_below/1.
#defined high_tempo_budget/1.
#defined to_tell/4.
#defined haste/2.
#defined curtness/2.

#program observe.

%% The rate is perceived

tempo(high) :- _oat_elapsed(Gap), high_tempo_below(Limit), Gap < Limit.
tempo(high) :- _oat_elapsed(Gap), not high_tempo_below(_), Gap < 500.
tempo(low) :- not tempo(high).

#program base.

%% Less is lifted

lift_budget(Budget) :- tempo(high), high_tempo_budget(Budget).
lift_budget(3) :- tempo(high), not high_tempo_budget(_).

%% Speech is terse when its length costs more than its curtness

telling(speak(To, Type, Content, (plain; terse)), To, Content) :- to_tell(To, Type, Content, _).

% A thing is said in one manner only, so the effects below decide between the two.
effect(speak(To, Type, Content, plain), "Self", Horizon, Delta, haste) :-
    to_tell(To, Type, Content, _), tempo(high), haste(Horizon, Delta).
effect(speak(To, Type, Content, terse), To, Horizon, Delta, curtness) :-
    to_tell(To, Type, Content, _), curtness(Horizon, Delta).

% Plain speech rests on all of its grounds. Terse speech rests on the percepts among them, if any is lifted.
speech_offer(speak(To, Type, Content, plain), Ground) :- to_tell(To, Type, Content, Ground).
_oat_terse_ground(speak(To, Type, Content, terse), Ground) :-
    to_tell(To, Type, Content, Ground), _oat_percept(Ground), not unlifted(Ground).
speech_offer(Speech, Ground) :- _oat_terse_ground(Speech, Ground).
speech_offer(speak(To, Type, Content, terse), Ground) :-
    to_tell(To, Type, Content, Ground), not _oat_terse_ground(speak(To, Type, Content, terse), _).
