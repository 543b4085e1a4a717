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
#defined _oat_presumed_effect/3.

proposition(known(fluent, truth, because)).
standing(known, fluent).

% What the agent finds outranks what it presumes of a step.
_oat_evidence(Fluent, Truth, Ground) :- finds(Fluent, Truth, Ground).
_oat_evidence(Fluent, Truth, Ground) :- _oat_presumed_effect(Fluent, Truth, Ground), not finds(Fluent, _, _).

% Where signs conflict in one cycle the fluent is true, as a step adds after it deletes.
_oat_finding_this_cycle(Fluent, Truth, Ground) :-
    _oat_evidence(Fluent, Truth, Ground), not observable(Fluent),
    (Truth, Ground) >= (Other, More) : _oat_evidence(Fluent, Other, More).
known(_oat_known_id(Fluent), Fluent, Truth, Ground) :- _oat_finding_this_cycle(Fluent, Truth, Ground).

% A finding counts at once, in place of the one that stood.
_oat_truth_value(Fluent, Truth) :- _oat_finding_this_cycle(Fluent, Truth, _).
_oat_truth_value(Fluent, Truth) :-
    known(_, Fluent, Truth, _), not _oat_finding_this_cycle(Fluent, _, _), not observable(Fluent).

believed(Fluent) :- _oat_truth_value(Fluent, true).
believed(Fluent) :- holds(Fluent), not _oat_truth_value(Fluent, false).
unknown(Fluent) :- uncertain(Fluent), not holds(Fluent), not _oat_truth_value(Fluent, _).
