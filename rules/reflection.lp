% Reflection, and internal speech. A reflection arises; it is not chosen, scored or recorded as an action.
% Internal speech is an action like any other, whose hearer is the agent.
%
% Reads   reflects(Phase, Content, Ground)   Phase is observe, orient, decide or act
%         pressing(Content)                  a reflection that arises even at a high tempo
%         self_talk(Type, Content, Ground)   offers internal speech
%         tempo(high)                        from tempo.lp
% Gives   internal_speech(Speech, Content)   that speech; give it effects
%         in_mind(Content, Id)               a reflection that can shape this cycle's choice
% Lifts   reflection

#include "oat/voice.lp".

#defined reflects/3.
#defined pressing/1.
#defined self_talk/3.
#defined tempo/1.

proposition(reflection(phase, set(about), content)).

#program observe.

%% Reflection in Observe and Orient shapes this cycle

_oat_reflection_arises(observe, Content, Ground) :- reflects(observe, Content, Ground), not tempo(high).
_oat_reflection_arises(observe, Content, Ground) :- reflects(observe, Content, Ground), pressing(Content).
reflection(thought(observe, Content), observe, _oat_reflection_grounds_set(observe, Content), Content) :-
    _oat_reflection_arises(observe, Content, _).
member(_oat_reflection_grounds_set(observe, Content), Ground) :- _oat_reflection_arises(observe, Content, Ground).

#program base.

_oat_reflection_arises(orient, Content, Ground) :- reflects(orient, Content, Ground), not tempo(high).
_oat_reflection_arises(orient, Content, Ground) :- reflects(orient, Content, Ground), pressing(Content).
reflection(thought(orient, Content), orient, _oat_reflection_grounds_set(orient, Content), Content) :-
    _oat_reflection_arises(orient, Content, _).
member(_oat_reflection_grounds_set(orient, Content), Ground) :- _oat_reflection_arises(orient, Content, Ground).

in_mind(Content, Id) :- reflection(Id, observe, _, Content).
in_mind(Content, Id) :- reflection(Id, orient, _, Content).

%% Reflection in Decide and Act comes too late for that, and is in mind next cycle

in_mind(Content, Id) :- past(reflection(Id, decide, _, Content), 1).
in_mind(Content, Id) :- past(reflection(Id, act, _, Content), 1).

_oat_reflection_arises(decide, Content, Ground) :- reflects(decide, Content, Ground), primary(_), not tempo(high).
_oat_reflection_arises(decide, Content, Ground) :- reflects(decide, Content, Ground), primary(_), pressing(Content).
reflection(thought(decide, Content), decide, _oat_reflection_grounds_set(decide, Content), Content) :-
    _oat_reflection_arises(decide, Content, _).

%% Internal speech

internal_speech(speak("Self", Type, Content, plain), Content) :- self_talk(Type, Content, _).
speech_offer(speak("Self", Type, Content, plain), Ground) :- self_talk(Type, Content, Ground).

#program act.

% This set is filled in last, so that rules which read other sets don't seem to depend on the choice.
member(_oat_reflection_grounds_set(decide, Content), Ground) :- _oat_reflection_arises(decide, Content, Ground).

_oat_reflection_arises(act, Content, Ground) :- reflects(act, Content, Ground), not tempo(high).
_oat_reflection_arises(act, Content, Ground) :- reflects(act, Content, Ground), pressing(Content).
reflection(thought(act, Content), act, _oat_reflection_grounds_set(act, Content), Content) :-
    _oat_reflection_arises(act, Content, _).
member(_oat_reflection_grounds_set(act, Content), Ground) :- _oat_reflection_arises(act, Content, Ground).
