%%% What choose.lp needs to know when it chooses among a shortlist of the options. It is not used in an export.
% Reads _oat_listed/1, and _oat_vetoes_vary when a veto depends on the choice. Gives _oat_relevant(Atom).
% A predicate that choose.lp reads and that has no rule here is passed on whole.

%% The listed actions

_oat_relevant(subordinate(Action)) :- _oat_listed(Action), subordinate(Action).
_oat_relevant(subordinate(Action, Primary)) :- _oat_listed(Action), subordinate(Action, Primary), _oat_listed(Primary).
_oat_relevant(_oat_speech(Speech, To)) :- _oat_listed(Speech), _oat_speech(Speech, To).
_oat_relevant(_oat_breaks(Speech, Matter)) :- _oat_listed(Speech), _oat_breaks(Speech, Matter).
_oat_relevant(_oat_pays(Speech, Matter)) :- _oat_listed(Speech), _oat_pays(Speech, Matter).
_oat_relevant(_oat_rejected(Action)) :- _oat_listed(Action), _oat_rejected(Action).

% The critics of speech about the decision.
_oat_relevant(_oat_on_decision(Speech)) :- _oat_listed(Speech), _oat_on_decision(Speech).
_oat_relevant(_oat_ungrounded(Speech)) :- _oat_listed(Speech), _oat_on_decision(Speech), _oat_ungrounded(Speech).
_oat_relevant(_oat_unresponsive(Speech, Act)) :-
    _oat_listed(Speech), _oat_on_decision(Speech), _oat_unresponsive(Speech, Act).
_oat_relevant(_oat_reasoned(Primary)) :- _oat_listed(Primary), _oat_reasoned(Primary).
_oat_relevant(_oat_meets(_oat_decision(Primary), Act)) :- _oat_listed(Primary), _oat_meets(_oat_decision(Primary), Act).

%% Not acting

% A silence on a matter is in play if a listed action breaks it, or if its holding is charged or judged.
_oat_in_play(Matter) :- _oat_listed(Speech), _oat_breaks(Speech, Matter).
_oat_in_play(Matter) :- _oat_matter(Matter), _oat_value(Matter, Value), Value < 0, not _oat_credited(Matter).
_oat_in_play(Matter) :-
    _oat_matter(Matter), guardrail(Entity, Horizon, _, _), effect(Matter, Entity, Horizon, _, _).
_oat_in_play(Matter) :-
    _oat_matter(Matter), guardrail(Entity, Horizon, _, _), effect(Matter, Entity, Horizon, _, _, _).
_oat_in_play(Matter) :- _oat_matter(Matter), veto(_, Matter).
_oat_in_play(Matter) :- _oat_vetoes_vary, _oat_matter(Matter).

% Any other holds whichever listed actions are done.
_oat_always_holds(Matter) :- _oat_matter(Matter), not _oat_in_play(Matter).

_oat_relevant(_oat_matter(Matter)) :- _oat_in_play(Matter).
_oat_relevant(_oat_credited(Matter)) :- _oat_in_play(Matter), _oat_credited(Matter).
_oat_relevant(_oat_value(Matter, Value)) :- _oat_in_play(Matter), _oat_value(Matter, Value), Value != 0.
_oat_relevant(_oat_value(silence, Value)) :- _oat_value(silence, Value), Value != 0.
_oat_relevant(veto(Critic, Matter)) :- _oat_in_play(Matter), veto(Critic, Matter).
_oat_relevant(veto(Critic, idle)) :- veto(Critic, idle).

%% Guardrails

% The shifts of score.lp are worked out for these terms alone.
_oat_may_shift(Action) :- guardrail(_, _, _, _), _oat_listed(Action).
_oat_may_shift(Matter) :- guardrail(_, _, _, _), _oat_in_play(Matter).
_oat_may_shift(silence) :- guardrail(_, _, _, _).
_oat_may_shift(idle) :- guardrail(_, _, _, _).
_oat_relevant(wellbeing(Entity, Horizon, Level)) :- guardrail(Entity, Horizon, _, _), wellbeing(Entity, Horizon, Level).
