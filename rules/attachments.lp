% The Attachment Matrix (ATTM) by template: an entity with no weights of its own gets its row from its kind.
%
% Reads   attachment_template(Kind, Horizon, Weight)   the kind `stranger` is for an entity with no other
%         meets(Entity, Kind)                          an encounter; it is remembered until ended(Encounter)
%         individual(Entity)                           the author's rules give this entity's weights themselves
%         individual(Entity, Horizon)                  the same, for one cell
% Gives   attachment(Entity, Horizon, Weight)          for each cell that no attachment fact fills
% Lifts   encounter
%
% The dialogue and plan libraries score on two horizons: comfort now, and interests in the longer run.

#const comfort_horizon = near.
#const interest_horizon = far.

#defined attachment/3.
#defined attachment_template/3.
#defined meets/2.
#defined individual/1.
#defined individual/2.
#defined effect/5.
#defined effect/6.

proposition(encounter(entity, kind)).
standing(encounter).

#program observe.

% A weight that is stated as a fact outranks every template.
_oat_weight_stated(Entity, Horizon) :- attachment(Entity, Horizon, _).

#program base.

%% Who needs weights

% An encounter stands, so the attachment lasts when the entity is out of sight.
encounter(_oat_encounter_id(Entity, Kind), Entity, Kind) :- meets(Entity, Kind).

% Weights are given to whoever has been met, speaks or is affected by an action.
_oat_needs_attachment(Entity) :- encounter(_, Entity, _).
_oat_needs_attachment(Entity) :- speech_act(_, Entity, _, _, _).
_oat_needs_attachment(Entity) :- effect(_, Entity, _, _, _).
_oat_needs_attachment(Entity) :- effect(_, Entity, _, _, _, _).

%% Weights

% An entity of several kinds gets the highest weight that any of them gives.
_oat_kind_weight(Entity, Horizon, Weight) :- encounter(_, Entity, Kind), attachment_template(Kind, Horizon, Weight).
_oat_default_weight(Entity, Horizon, Weight) :-
    _oat_kind_weight(Entity, Horizon, Weight), Weight >= Other : _oat_kind_weight(Entity, Horizon, Other).

% On a horizon that its kinds leave open, it is a stranger.
_oat_default_weight(Entity, Horizon, Weight) :-
    _oat_needs_attachment(Entity), Entity != "Self", attachment_template(stranger, Horizon, Weight),
    not _oat_kind_weight(Entity, Horizon, _).

% With no template at all, the agent weighs another half as much as itself.
_oat_default_weight(Entity, Horizon, 50) :-
    _oat_needs_attachment(Entity), Entity != "Self", Horizon = (comfort_horizon; interest_horizon),
    not _oat_kind_weight(Entity, Horizon, _), not attachment_template(stranger, Horizon, _).
_oat_default_weight("Self", Horizon, 100) :-
    Horizon = (comfort_horizon; interest_horizon), not _oat_kind_weight("Self", Horizon, _).

attachment(Entity, Horizon, Weight) :-
    _oat_default_weight(Entity, Horizon, Weight),
    not _oat_weight_stated(Entity, Horizon), not individual(Entity), not individual(Entity, Horizon).
