% Attachment templates: a newly met entity gets its row of the attachment matrix from its kind.
%
% Reads   attachment_template(Kind, Horizon, Weight)   the kind `stranger` is for an entity with no other
%         meets(Entity, Kind)                          an encounter; it is remembered until ended(Encounter)
%         individual(Entity)                           the author's rules give this entity's weights themselves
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
#defined _oat_tie_wanted/1.

proposition(encounter(entity, kind)).
standing(encounter).

#program observe.

% A weight that is stated as a fact outranks every template.
_oat_tie_stated(Entity, Horizon) :- attachment(Entity, Horizon, _).

#program base.

%% Kinds

% An encounter stands, so the attachment lasts when the entity is out of sight.
encounter(_oat_met(Entity, Kind), Entity, Kind) :- meets(Entity, Kind).
_oat_tie_kind(Entity, Kind) :- encounter(_, Entity, Kind).

% Whoever speaks, or is affected by a library's effects, is at least a stranger.
_oat_tie_present(Entity) :- _oat_tie_kind(Entity, _).
_oat_tie_present(Entity) :- speech_act(_, Entity, _, _, _).
_oat_tie_present(Entity) :- _oat_tie_wanted(Entity).

%% Weights

% An entity of several kinds gets the highest weight that any of them gives.
_oat_tie_offer(Entity, Horizon, Weight) :- _oat_tie_kind(Entity, Kind), attachment_template(Kind, Horizon, Weight).
_oat_tie_weight(Entity, Horizon, Weight) :-
    _oat_tie_offer(Entity, Horizon, Weight), Weight >= Other : _oat_tie_offer(Entity, Horizon, Other).

% On a horizon that its kinds leave open, it is a stranger.
_oat_tie_weight(Entity, Horizon, Weight) :-
    _oat_tie_present(Entity), Entity != "Self", attachment_template(stranger, Horizon, Weight),
    not _oat_tie_offer(Entity, Horizon, _).

% With no template at all, the agent weighs another half as much as itself.
_oat_tie_usual(Entity, (comfort_horizon; interest_horizon), 50) :- _oat_tie_wanted(Entity), Entity != "Self".
_oat_tie_usual("Self", (comfort_horizon; interest_horizon), 100) :- _oat_tie_wanted("Self").

attachment(Entity, Horizon, Weight) :-
    _oat_tie_weight(Entity, Horizon, Weight), not _oat_tie_stated(Entity, Horizon), not individual(Entity).
attachment(Entity, Horizon, Weight) :-
    _oat_tie_usual(Entity, Horizon, Weight), not _oat_tie_weight(Entity, Horizon, _),
    not _oat_tie_stated(Entity, Horizon), not individual(Entity).
