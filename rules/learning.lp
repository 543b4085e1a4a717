% Learning from experience: what each action has led to, sooner or later, becomes its expected effect.
%
% Reads   learns(Action)                        a candidate whose effects are to be learnt
%         learns(Action, Kind)                  the same, for actions that differ only in ids
%         distinguishes(Feature)                situations with the same features count as one
%         felt(Entity, Horizon, Delta, Ground)  a change in well-being, since the last such action
%         episode_ends(terminal | cut)          nothing follows from this situation, or no more is seen of it
%         attachment("Self", curiosity, Weight) what it is worth to try what is little known
% Lifts   experience, for each action once its outcome is seen; expectation, for each that is open now

% How much of an effect is left for each action that comes before it, in thousandths.
#const discount = 990.

#defined learns/1.
#defined learns/2.
#defined distinguishes/1.
#defined felt/4.
#defined episode_ends/1.

_oat_extension(learning).
_oat_report(_oat_learning_input, 1).
_oat_private(experience; expectation).

proposition(expectation(kind, entity, horizon, number(delta))).

_oat_learnt(Action, Action) :- learns(Action), not learns(Action, _).
_oat_learnt(Action, Kind) :- learns(Action, Kind).

% Experience of like situations says what this action will bring.
effect(Action, Entity, Horizon, Delta, expected(Expectation)) :-
    _oat_learnt(Action, Kind), expectation(Expectation, Kind, Entity, Horizon, Delta).

#program act.

%% What is handed to extensions/learning.py

_oat_learning_input(option(Action, Kind)) :- _oat_learnt(Action, Kind), candidate(Action).
_oat_learning_input(feature(Feature)) :- distinguishes(Feature).
_oat_learning_input(felt(Entity, Horizon, Delta, Ground)) :- felt(Entity, Horizon, Delta, Ground).
_oat_learning_input(weight(Entity, Horizon, Weight)) :- attachment(Entity, Horizon, Weight).
_oat_learning_input(ends(How)) :- episode_ends(How).
_oat_learning_input(kept(discount)).
