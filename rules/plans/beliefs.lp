% What a planning agent takes to be so.
%
% Reads   holds(Fluent)        true, as far as the agent's percepts and facts go
%         observable(Fluent)   only holds/1 decides it; a step's effect on any other fluent is presumed
%         uncertain(Fluent)    it is not false for want of evidence, but unknown
%         finds(Fluent, true | false, Ground)   something that the agent has found out
% Gives   believed(Fluent), unknown(Fluent)
% Lifts   known(Id, Fluent, Truth, Because), which stands until a newer one or ended(Id)

#defined holds/1.
#defined observable/1.
#defined uncertain/1.
#defined finds/3.
#defined _oat_plan_presumed/3.

proposition(known(fluent, truth, because)).
standing(known, fluent).

% What the agent finds outranks what it presumes of a step.
_oat_plan_sign(Fluent, Truth, Ground) :- finds(Fluent, Truth, Ground).
_oat_plan_sign(Fluent, Truth, Ground) :- _oat_plan_presumed(Fluent, Truth, Ground), not finds(Fluent, _, _).

% Where signs conflict in one cycle the fluent is true, as a step adds after it deletes.
_oat_plan_found(Fluent, Truth, Ground) :-
    _oat_plan_sign(Fluent, Truth, Ground), not observable(Fluent),
    (Truth, Ground) >= (Other, More) : _oat_plan_sign(Fluent, Other, More).
known(_oat_finding(Fluent), Fluent, Truth, Ground) :- _oat_plan_found(Fluent, Truth, Ground).

% A finding counts at once, in place of the one that stood.
_oat_plan_truth(Fluent, Truth) :- _oat_plan_found(Fluent, Truth, _).
_oat_plan_truth(Fluent, Truth) :-
    known(_, Fluent, Truth, _), not _oat_plan_found(Fluent, _, _), not observable(Fluent).

believed(Fluent) :- _oat_plan_truth(Fluent, true).
believed(Fluent) :- holds(Fluent), not _oat_plan_truth(Fluent, false).
unknown(Fluent) :- uncertain(Fluent), not holds(Fluent), not _oat_plan_truth(Fluent, _).
