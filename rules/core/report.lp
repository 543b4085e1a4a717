%%% Act: what the cycle records of the chosen bundle.
% Reads do/1, and _oat_held/1 for the ways of not acting that hold.

_oat_counted(Action) :- do(Action), Action != silence.
_oat_counted(Term) :- _oat_held(Term).

% The parts of the score.
_oat_part(Term, Entity, Horizon, Delta, Because, Weight) :-
    _oat_counted(Term), effect(Term, Entity, Horizon, Delta, Because), attachment(Entity, Horizon, Weight).
_oat_part(Term, Entity, Horizon, Delta, Because, Weight, Future, Percent) :-
    _oat_counted(Term), effect(Term, Entity, Horizon, Delta, Because, Future),
    not effect(Term, Entity, Horizon, Delta, Because), attachment(Entity, Horizon, Weight), future(Future, Percent).

% What each action is about and answers.
_oat_told(Action, about(Id)) :- do(Action), _oat_about(Action, Id).
_oat_told(Action, about(this_decision)) :- do(Action), about(Action, this_decision).
_oat_told(Action, in_response_to(Act)) :- do(Action), in_response_to(Action, Act), Act != none.

% The words for the manners that are spoken in, and the plain ones to fall back on.
_oat_words(Type, Manner, Template) :- do(speak(_, _, _, Manner)), phrase(Type, Manner, Template).
_oat_words(Type, plain, Template) :- do(speak(_, _, _, _)), phrase(Type, plain, Template).
