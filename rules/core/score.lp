%%% Decide, 3: what each action, and each way of not acting, is worth. Values are in hundredths of a point.
% The Datalog engine keeps these sums, and checks single effects as faults.lp does, in datalog/ledger.py.
% Reads options.lp, critics.lp, attachment/3, effect/5,6, future/2, wellbeing/3 and guardrail/4.

_oat_scored(Action) :- _oat_option(Action), not _oat_rejected(Action).
_oat_scored(silence). _oat_scored(idle).
_oat_scored(Matter) :- _oat_matter(Matter).

%% ATTM x WBM x future
% The attachment matrix (ATTM), attachment/3, weighs each entity at each horizon. The well-being matrix (WBM) has the
% same cells: wellbeing/3 is its present state, and effect/5,6 are the changes that an action is projected to make.

% The effects that hold in every future.
_oat_sure(Term, Points) :-
    _oat_scored(Term),
    Points = #sum { Weight * Delta, Entity, Horizon, Because :
                    effect(Term, Entity, Horizon, Delta, Because), attachment(Entity, Horizon, Weight) }.

% The further effects in one future.
_oat_in_future(Term, Future, Points) :-
    _oat_scored(Term), future(Future, _),
    Points = #sum { Weight * Delta, Entity, Horizon, Because :
                    effect(Term, Entity, Horizon, Delta, Because, Future), attachment(Entity, Horizon, Weight),
                    not effect(Term, Entity, Horizon, Delta, Because) }.

_oat_value(Term, 100 * Points) :- _oat_sure(Term, Points), not future(_, _).
_oat_value(Term, 100 * Points + Expected) :-
    _oat_sure(Term, Points), future(_, _),
    Expected = #sum { Percent * More, Future : _oat_in_future(Term, Future, More), future(Future, Percent) }.

%% Silence on a matter

% Speech breaks the silence on what it is directly about, toward its own hearer only.
_oat_topic(Speech, To, Id) :- _oat_matter(_), _oat_speech(Speech, To), about(Speech, Id), not _oat_rejected(Speech).
_oat_topic(Speech, To, Id) :- _oat_topic(Speech, To, Name), _oat_same(Name, Id).
_oat_topic(Speech, To, Name) :- _oat_topic(Speech, To, Id), _oat_same(Name, Id).
_oat_breaks(Speech, silence(Id, To)) :- _oat_topic(Speech, To, Id), _oat_matter(silence(Id, To)).

% Where few actions break a costly silence, each is credited with ending it. That tightens the search's bound.
_oat_credited(Matter) :-
    _oat_matter(Matter), _oat_value(Matter, Value), Value < 0, #count { Speech : _oat_breaks(Speech, Matter) } <= 16.
_oat_pays(Speech, Matter) :- _oat_breaks(Speech, Matter), _oat_credited(Matter).

_oat_worth(Action, Value) :- _oat_value(Action, Value), Action != silence, not _oat_pays(Action, _).
_oat_worth(Speech, Value - Owed) :-
    _oat_pays(Speech, _), _oat_value(Speech, Value),
    Owed = #sum { Cost, Matter : _oat_pays(Speech, Matter), _oat_value(Matter, Cost) }.

%% The choices left open

% A primary that is silence or speech leaves the agent idle.
_oat_open(Action) :- _oat_candidate(Action), not _oat_veto(_, Action).
_oat_as_primary(silence, Idle) :- _oat_open(silence), _oat_value(idle, Idle).
_oat_as_primary(Speech, Worth + Idle) :-
    _oat_speech(Speech, _), _oat_open(Speech), _oat_worth(Speech, Worth), _oat_value(idle, Idle).
_oat_as_primary(Action, Worth) :- _oat_open(Action), _oat_worth(Action, Worth), not _oat_speech(Action, _).
_oat_as_subordinate(Action, Worth) :- _oat_subordinate(Action), _oat_worth(Action, Worth).

%% Guardrails

% With no futures stated there is one, which is certain.
_oat_future(Future, Percent) :- guardrail(_, _, _, _), future(Future, Percent).
_oat_future(certain, 100) :- guardrail(_, _, _, _), not future(_, _).

% How far each term moves a guarded cell of the WBM.
_oat_shift(Term, Entity, Horizon, Future, Shift) :-
    _oat_scored(Term), guardrail(Entity, Horizon, _, _), _oat_future(Future, _), Shift != 0,
    Shift = #sum { Delta, Because : effect(Term, Entity, Horizon, Delta, Because);
                   Delta, Because : effect(Term, Entity, Horizon, Delta, Because, Future) }.
