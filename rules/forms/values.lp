% The values of a form: which role each one that is said is for, and whether it is allowed.
%
% Reads   form_role/4 and allowed_value/3, as in forms.lp
% Gives   form_value(Form, Role, Value), form_complete(Form)
% Lifts   form_entry

#defined form_role/4.
#defined allowed_value/3.

proposition(form_entry(form, role, value, act)).
standing(form_entry).
_oat_private(form_entry).

#program observe.

_oat_earlier_entry(Entry, Form, Role, Value) :- form_entry(Entry, Form, Role, Value, _).

#program base.

%% Which role a value is for

_oat_form_has_role(Form, Kind, Role) :- _oat_open_form(Form, _, Kind), form_role(Kind, _, Role, _).

% A request names the role of each value. So does a short answer, where the patterns list the value under a role.
_oat_value_named(Form, Act, Role, Value) :-
    _oat_form_hears(Form, _, Act), value_said(_, Act, Role, Value), _oat_form_has_role(Form, _, Role).
_oat_value_fits(Form, Act, Role, Value) :- _oat_value_named(Form, Act, Role, Value).

% Any other value is for the role that was asked for or, in a correction, for whichever roles allow it.
% The roles `date` and `time` take only what the calendar makes of the words.
_oat_bare_value(Form, Act, Value) :-
    _oat_form_hears(Form, Reading, Act), heard(Reading, _, _, _, answer(Value)), not _oat_value_named(Form, Act, _, _).
_oat_role_asked(Form, Act, Role) :- _oat_form_reply(Form, _, Act, Type, role_question(Role, _)), Type != correction.
_oat_value_fits(Form, Act, Role, Value) :-
    _oat_bare_value(Form, Act, Value), _oat_role_asked(Form, Act, Role), Role != date, Role != time.
_oat_value_fits(Form, Act, Role, Value) :-
    _oat_bare_value(Form, Act, Value), not _oat_role_asked(Form, Act, _),
    _oat_form_has_role(Form, Kind, Role), allowed_value(Kind, Role, Value).

% In an answer, a value that could fill several roles fills the one that was asked for, or else none.
_oat_value_in_doubt(Form, Act, Value) :-
    _oat_value_fits(Form, Act, Role, Value), _oat_value_fits(Form, Act, Other, Value), Role < Other,
    heard(_, Act, _, _, answer(_)).
_oat_value_meant(Form, Act, Role, Value) :-
    _oat_value_fits(Form, Act, Role, Value), not _oat_value_in_doubt(Form, Act, Value).
_oat_value_meant(Form, Act, Role, Value) :- _oat_value_fits(Form, Act, Role, Value), _oat_role_asked(Form, Act, Role).

%% Whether it is taken

% Of the values that one cycle gives a role, those of the last act count. It takes one, and only one that is allowed.
_oat_value_given(Form, Act, Role, Value) :-
    _oat_value_meant(Form, Act, Role, Value), Act >= Other : _oat_value_meant(Form, Other, Role, _).
_oat_value_barred(Form, Act, Role, Value) :-
    _oat_value_given(Form, Act, Role, Value), _oat_form_has_role(Form, Kind, Role),
    allowed_value(Kind, Role, _), not allowed_value(Kind, Role, Value).
_oat_value_taken(Form, Act, Role, Value) :-
    _oat_value_given(Form, Act, Role, Value), not _oat_value_barred(Form, Act, Role, Value),
    Other = Value : _oat_value_given(Form, Act, Role, Other).
form_entry(_oat_entry_id(Form, Role), Form, Role, Value, Act) :- _oat_value_taken(Form, Act, Role, Value).

% A new value does away with the old one even if it is not taken, and so does the old one's ceasing to be allowed.
_oat_form_changed(Form) :- _oat_value_given(Form, _, _, _).
_oat_entry_void(Entry) :- _oat_earlier_entry(Entry, Form, Role, _), _oat_value_given(Form, _, Role, _).
_oat_entry_void(Entry) :-
    _oat_earlier_entry(Entry, Form, Role, Value), _oat_form_has_role(Form, Kind, Role),
    allowed_value(Kind, Role, _), not allowed_value(Kind, Role, Value).
ended(Entry) :- _oat_entry_void(Entry).

form_value(Form, Role, Value) :- _oat_value_taken(Form, _, Role, Value).
form_value(Form, Role, Value) :-
    _oat_earlier_entry(Entry, Form, Role, Value), _oat_open_form(Form, _, _), not _oat_entry_void(Entry).
form_complete(Form) :- _oat_open_form(Form, _, Kind), form_value(Form, Role, _) : form_role(Kind, _, Role, _).
