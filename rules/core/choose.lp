%%% Decide, 4: the bundle with the highest score that no critic rejects.
% Reads the three files before it, and the ranking that export.lp defines.
%
% Maximising the score directly gives the search no useful bound. So it minimises regret: how far the bundle
% falls short of the best primary with every slot well filled. The two differ by a constant.

%% The bundle

{ _oat_primary(Action) : _oat_as_primary(Action, _) } = 1.
{ _oat_chosen_subordinate(Action) } :- _oat_place(Action, _), subordinate(Action).
{ _oat_chosen_subordinate(Action) } :- _oat_place(Action, _), subordinate(Action, Primary), _oat_primary(Primary).
:- _oat_primary(Action), _oat_chosen_subordinate(Action).

_oat_do(Action) :- _oat_primary(Action).
_oat_do(Action) :- _oat_chosen_subordinate(Action).

% At least Count of the subordinates up to this place in term order are taken.
_oat_taken(Place, 1) :- _oat_chosen_subordinate(Action), _oat_place(Action, Place).
_oat_taken(Place + 1, Count) :- _oat_taken(Place, Count), _oat_last(Last), Place < Last.
_oat_taken(Place + 1, Count + 1) :-
    _oat_taken(Place, Count), _oat_place(Action, Place + 1), _oat_chosen_subordinate(Action),
    _oat_slots(Slots), Count < Slots.
:- _oat_slots(Slots), _oat_taken(Place, Slots), _oat_place(Action, Place + 1), _oat_chosen_subordinate(Action).

% One thing is said to one hearer in one manner.
:- _oat_speech(speak(To, Type, Content, _), _), #count { Manner : _oat_do(speak(To, Type, Content, Manner)) } > 1.

%% Not acting

_oat_spoken :- _oat_speech(Speech, To), _oat_do(Speech), To != "Self".
_oat_broken(Matter) :- _oat_breaks(Speech, Matter), _oat_do(Speech).

_oat_holds(silence) :- not _oat_spoken.
_oat_holds(Matter) :- _oat_matter(Matter), not _oat_broken(Matter).
_oat_holds(idle) :- _oat_primary(silence).
_oat_holds(idle) :- _oat_speech(Speech, _), _oat_primary(Speech).

%% Guardrails

% A floor on a cell of the WBM is breached in each future where the bundle leaves that cell below it.
_oat_breach(Entity, Horizon, Floor, Penalty, Future, Percent) :-
    guardrail(Entity, Horizon, Floor, Penalty), wellbeing(Entity, Horizon, Level), _oat_future(Future, Percent),
    #sum { Shift, Action : _oat_shift(Action, Entity, Horizon, Future, Shift), _oat_do(Action), Action != silence;
           Shift, Term : _oat_shift(Term, Entity, Horizon, Future, Shift), _oat_holds(Term) } < Floor - Level.

%% Critics

% No action that a critic rejects is done: ungrounded speech, an unresponsive reply, or an author's veto.
:- _oat_rejected(Action), _oat_do(Action).

% Speech about the decision is grounded, and responsive, only through the decision's own reasons.
_oat_objection(ungrounded, (Speech,)) :-
    _oat_on_decision(Speech), _oat_ungrounded(Speech), _oat_do(Speech),
    _oat_primary(Primary), not _oat_reasoned(Primary).
_oat_objection(unresponsive, (Speech,)) :-
    _oat_on_decision(Speech), _oat_unresponsive(Speech, Act), _oat_do(Speech),
    _oat_primary(Primary), not _oat_meets(_oat_decision(Primary), Act).

% A veto may depend on the rest of the bundle, and may forbid a way of not acting.
_oat_objection(Critic, (Action,)) :- _oat_if_veto(Critic, Action), _oat_do(Action).
_oat_objection(Critic, (Term,)) :- _oat_if_veto(Critic, Term), _oat_holds(Term), Term != silence.
_oat_objection(Critic, (Term,)) :- veto(Critic, Term), _oat_holds(Term), Term != silence.

% Critics of whole bundles are waived only to find out what they cost.
#external _oat_waived(Critic) : _oat_objection(Critic, _).
:- _oat_objection(Critic, _), not _oat_waived(Critic).

%% Level 3: regret

% The level exists even when nothing is regretted.
:~ #true. [0@3]

:~ _oat_primary(Action), _oat_as_primary(Action, Worth), _oat_best(Best). [Best - Worth@3, primary, Action]

% A slot is priced at the threshold: pay for taking worse, for leaving better, and for leaving it empty.
:~ _oat_chosen_subordinate(Action), _oat_as_subordinate(Action, Worth), _oat_threshold(Price), Worth < Price.
    [Price - Worth@3, worse, Action]
:~ not _oat_chosen_subordinate(Action), _oat_as_subordinate(Action, Worth), _oat_threshold(Price), Worth > Price.
    [Worth - Price@3, better, Action]
:~ _oat_slots(Slots), Count = 1..Slots, _oat_last(Last), not _oat_taken(Last, Count), _oat_threshold(Price).
    [Price@3, empty, Count]

% A silence ends once, however many actions were credited with ending it.
:~ _oat_pays(Speech, Matter), _oat_do(Speech), _oat_pays(Other, Matter), _oat_do(Other), Other < Speech,
   _oat_value(Matter, Value). [-Value@3, again, Speech, Matter]

:~ _oat_holds(Term), Term != idle, not _oat_credited(Term), _oat_value(Term, Value), Value < 0.
    [-Value@3, kept, Term]
:~ _oat_spoken, _oat_value(silence, Value), Value > 0. [Value@3, broken, silence]
:~ _oat_broken(Matter), _oat_value(Matter, Value), Value > 0. [Value@3, broken, Matter]

:~ _oat_breach(Entity, Horizon, Floor, Penalty, Future, Percent).
    [Penalty * Percent@3, breach, Entity, Horizon, Floor, Penalty, Future]

%% Level 2: fewer actions

:~ not _oat_primary(silence). [1@2, primary]
:~ _oat_last(Last), _oat_taken(Last, Count). [1@2, Count]

%% Level 1 and below: term order, of the primary and then of each subordinate in turn

:~ _oat_primary(Action), _oat_rank(Action, Rank). [Rank@1, Action]
:~ _oat_slots(Slots), Count = 1..Slots, _oat_place(_, Place), not _oat_taken(Place, Count). [1@-Count, Place]

%% The search tries the most promising bundle first

#heuristic _oat_primary(Action) : _oat_promising(primary(Action), Level). [Level, true]
#heuristic _oat_chosen_subordinate(Action) : _oat_promising(subordinate(Action), Level), _oat_slots(_). [Level, true]

#show _oat_primary/1.
#show _oat_chosen_subordinate/1.
#show _oat_holds/1.
#show _oat_breach/6.
#show _oat_objection/2.
