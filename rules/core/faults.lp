%%% Faults in what Decide is given: the ATTM, the WBM, its guardrails, the effects and the futures.
% _oat_fault(Rank, Message, Atom) blames the rule that derived Atom. A message alternates words and terms.
% One mistake can cause others, so only the lowest rank is told.

%% Values out of range. Anything that is not a number sorts above every number.

_oat_fault(1, "the Weight is out of range: it must be a whole number from 0 to 100",
           attachment(Entity, Horizon, Weight)) :-
    attachment(Entity, Horizon, Weight), not 0 <= Weight <= 100.
_oat_fault(1, "the Delta is out of range: it must be a whole number from -1000 to 1000",
           effect(Action, Entity, Horizon, Delta, Because)) :-
    effect(Action, Entity, Horizon, Delta, Because), not -1000 <= Delta <= 1000.
_oat_fault(1, "the Delta is out of range: it must be a whole number from -1000 to 1000",
           effect(Action, Entity, Horizon, Delta, Because, Future)) :-
    effect(Action, Entity, Horizon, Delta, Because, Future), not -1000 <= Delta <= 1000.
_oat_fault(1, "the Percent is out of range: it must be a whole number from 0 to 100", future(Future, Percent)) :-
    future(Future, Percent), not 0 <= Percent <= 100.
_oat_fault(1, "the Level is out of range: it must be a whole number within 1,000,000,000 of 0",
           wellbeing(Entity, Horizon, Level)) :-
    wellbeing(Entity, Horizon, Level), not -1000000000 <= Level <= 1000000000.
_oat_fault(1, "the Floor is out of range: it must be a whole number within 1,000,000,000 of 0",
           guardrail(Entity, Horizon, Floor, Penalty)) :-
    guardrail(Entity, Horizon, Floor, Penalty), not -1000000000 <= Floor <= 1000000000.
_oat_fault(1, "the Penalty is out of range: it must be a whole number from 0 to 10,000,000",
           guardrail(Entity, Horizon, Floor, Penalty)) :-
    guardrail(Entity, Horizon, Floor, Penalty), not 0 <= Penalty <= 10000000.
_oat_fault(1, "the limit is out of range: it must be a whole number, 0 or more", subordinate_limit(Limit)) :-
    subordinate_limit(Limit), not 0 <= Limit <= 2147483647.

%% Two values for one thing

_oat_fault(2, ("two weights for one cell: it also has ", Other), attachment(Entity, Horizon, Weight)) :-
    attachment(Entity, Horizon, Weight), attachment(Entity, Horizon, Other), Other != Weight.
_oat_fault(2, ("two Deltas for one Because: it also has ", Other, "; give each effect its own Because"),
           effect(Action, Entity, Horizon, Delta, Because)) :-
    effect(Action, Entity, Horizon, Delta, Because), effect(Action, Entity, Horizon, Other, Because), Other != Delta.
_oat_fault(2, ("two Deltas for one Because: it also has ", Other, "; give each effect its own Because"),
           effect(Action, Entity, Horizon, Delta, Because, Future)) :-
    effect(Action, Entity, Horizon, Delta, Because, Future),
    effect(Action, Entity, Horizon, Other, Because, Future), Other != Delta.
_oat_fault(2, ("two Deltas for one Because: it has ", Other, " in every future; give each effect its own Because"),
           effect(Action, Entity, Horizon, Delta, Because, Future)) :-
    effect(Action, Entity, Horizon, Delta, Because, Future),
    effect(Action, Entity, Horizon, Other, Because), Other != Delta.
_oat_fault(2, ("two percentages for one future: it also has ", Other), future(Future, Percent)) :-
    future(Future, Percent), future(Future, Other), Other != Percent.
_oat_fault(2, ("two levels of wellbeing for one cell: it also has ", Other), wellbeing(Entity, Horizon, Level)) :-
    wellbeing(Entity, Horizon, Level), wellbeing(Entity, Horizon, Other), Other != Level.
_oat_fault(2, ("two subordinate limits: there is also ", Other), subordinate_limit(Limit)) :-
    subordinate_limit(Limit), subordinate_limit(Other), Other != Limit.

%% Something missing

_oat_fault(3, ("there is no attachment(", Entity, ", ", Horizon, ", Weight); weight 0 ignores the effect"),
           effect(Action, Entity, Horizon, Delta, Because)) :-
    effect(Action, Entity, Horizon, Delta, Because), not attachment(Entity, Horizon, _).
_oat_fault(3, ("there is no attachment(", Entity, ", ", Horizon, ", Weight); weight 0 ignores the effect"),
           effect(Action, Entity, Horizon, Delta, Because, Future)) :-
    effect(Action, Entity, Horizon, Delta, Because, Future), not attachment(Entity, Horizon, _).
_oat_fault(3, ("there is no future(", Future, ", Percent)"), effect(Action, Entity, Horizon, Delta, Because, Future)) :-
    effect(Action, Entity, Horizon, Delta, Because, Future), not future(Future, _).
_oat_fault(3, ("a guardrail needs wellbeing(", Entity, ", ", Horizon, ", Level)"),
           guardrail(Entity, Horizon, Floor, Penalty)) :-
    guardrail(Entity, Horizon, Floor, Penalty), not wellbeing(Entity, Horizon, _).
_oat_fault(3, ("the futures sum to ", Total, ", not 100"), future(Future, Percent)) :-
    future(Future, Percent), Total = #sum { Each, Other : future(Other, Each) }, Total != 100.

%% Overflow. The search subtracts one worth from another in 32 bits, in hundredths.

_oat_too_large(Term) :- _oat_sure(Term, Points), |Points| > 10000000.
_oat_too_large(Term) :- _oat_in_future(Term, _, Points), |Points| > 10000000.
_oat_too_large(Term) :- future(_, _), _oat_value(Term, Value), |Value| > 1000000000.
_oat_too_large(Matter) :-
    _oat_pays(Speech, Matter),
    #sum { |Value|, Term : _oat_value(Term, Value), _oat_pays(Speech, Term); |Value| : _oat_value(Speech, Value) }
        > 1000000000.
_oat_too_large(idle) :- _oat_speech(Speech, _), _oat_as_primary(Speech, Worth), |Worth| > 1000000000.
_oat_fault(4, "overflow: with this, one action is worth more than 10,000,000 points either way",
           effect(Term, Entity, Horizon, Delta, Because)) :-
    _oat_too_large(Term), effect(Term, Entity, Horizon, Delta, Because).
_oat_fault(4, "overflow: with this, one action is worth more than 10,000,000 points either way",
           effect(Term, Entity, Horizon, Delta, Because, Future)) :-
    _oat_too_large(Term), effect(Term, Entity, Horizon, Delta, Because, Future).
