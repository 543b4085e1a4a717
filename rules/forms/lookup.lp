% A search that comes between a form's values and its read-back. It runs again whenever they change.
%
% Reads   form_lookup(Form, Action)   an action for an effector, built from the form's values
% Gives   the candidate Action; form_result(Form, Value), what the effector returned, or none
% Lifts   lookup_result

#defined form_lookup/2.

proposition(lookup_result(form, action, status, value)).
standing(lookup_result).
_oat_private(lookup_result).

#program observe.

_oat_earlier_lookup(Result, Form, Action, Status, Value) :- lookup_result(Result, Form, Action, Status, Value).

#program base.

_oat_lookup_wanted(Form, Action) :- form_lookup(Form, Action), form_complete(Form).

% A result holds while the same search is wanted. One that failed is tried again when the speaker next answers.
_oat_new_lookup(Form, Action, Status, Value) :-
    _oat_lookup_wanted(Form, Action), action_result(_, Deed, Status, Value), did(Deed, Action),
    refers(Deed, about, Form).
lookup_result(_oat_lookup_id(Form, Action), Form, Action, Status, Value) :-
    _oat_new_lookup(Form, Action, Status, Value).
_oat_lookup_void(Result) :- _oat_earlier_lookup(Result, Form, Action, _, _), not _oat_lookup_wanted(Form, Action).
_oat_lookup_void(Result) :-
    _oat_earlier_lookup(Result, Form, _, Status, _), Status != succeeded, _oat_new_form_turn(Form, _).
ended(Result) :- _oat_lookup_void(Result).

_oat_looked_up(Form, Action, Status, Value) :- _oat_new_lookup(Form, Action, Status, Value).
_oat_looked_up(Form, Action, Status, Value) :-
    _oat_earlier_lookup(Result, Form, Action, Status, Value), not _oat_lookup_void(Result).
form_result(Form, Value) :- _oat_looked_up(Form, _, succeeded, Value).
form_obstacle(Form, lookup_failed) :- _oat_looked_up(Form, _, Status, _), Status != succeeded.

% The speaker has given all the values that the search needs.
_oat_lookup_due(Form, Action) :- _oat_lookup_wanted(Form, Action), not _oat_looked_up(Form, Action, _, _).
candidate(Action) :- _oat_lookup_due(_, Action).
about(Action, Form) :- _oat_lookup_due(Form, Action).
effect(Action, Speaker, interest_horizon, form_worth / 2, progress) :-
    _oat_lookup_due(Form, Action), _oat_open_form(Form, Speaker, _).

default_phrase(lookup_failed, plain, "I couldn't look that up just now.").
