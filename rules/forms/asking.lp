% What a form says next: the question for a missing role, the read-back, or why a value was not taken.
%
% Reads   form_role/4, form_action/2 and form_obstacle/2, as in forms.lp
% Lifts   need, one for each turn of the speaker's, so that a question is put again if they answer another

proposition(role_question(property, text(question))).
proposition(read_back(action)).
proposition(change_to_suit(obstacle)).
proposition(form_gap(form, question)).
proposition(value_refused(property, value, set(allowed))).
proposition(value_unplaced(value)).
proposition(time_unplaced(text(words))).

%% The next question

% A value that the form needs is still missing, so the agent asks for the first such.
_oat_role_missing(Form, Order, Role, Question) :-
    _oat_open_form(Form, _, Kind), form_role(Kind, Order, Role, Question), not form_value(Form, Role, _).
_oat_form_question(Form, role_question(Role, Question)) :-
    _oat_role_missing(Form, Order, Role, Question),
    (Order, Role) <= (Other, Rival) : _oat_role_missing(Form, Other, Rival, _).

% With every value in hand, the agent reads the action back before it acts.
_oat_form_question(Form, read_back(Action)) :-
    _oat_form_ready(Form, Action), _oat_latest_form_turn(Form, _, going_on), not form_confirmed(Form, _),
    Action <= Other : _oat_form_ready(Form, Other).

% The speaker has said no to the read-back, or what they want cannot be had, so the agent asks what to change.
_oat_form_question(Form, what_to_change) :- form_complete(Form), _oat_latest_form_turn(Form, _, objecting).
_oat_form_question(Form, change_to_suit(Content)) :-
    form_complete(Form), form_obstacle(Form, Content), _oat_latest_form_turn(Form, _, going_on),
    not _oat_form_ready(Form, _).

_oat_form_gap(form_gap(Form, Question), Reading) :-
    _oat_form_question(Form, Question), _oat_latest_form_turn(Form, Reading, _).
need(_oat_form_need_id(Gap), "Self", Gap, Reading) :- _oat_form_gap(Gap, Reading).
_oat_form_need(Need, Form, Question) :-
    need(Need, "Self", form_gap(Form, Question), Reading), _oat_form_gap(form_gap(Form, Question), Reading).
ended(Need) :- need(Need, "Self", form_gap(_, _), _), not _oat_form_need(Need, _, _).

% The agent cannot do what the speaker asked for until it has their answer.
message(Speaker, question, Question, Need) :- _oat_form_need(Need, Form, Question), _oat_open_form(Form, Speaker, _).
also_about(Need, Form) :- _oat_form_need(Need, Form, _).
replies(Need, Act) :- _oat_form_need(Need, _, _), need(Need, _, _, Reading), to_answer(Reading, Act, _, _, _).

%% Values that were not taken

% A short list of allowed values is worth reading out.
_oat_few_allowed(Kind, Role) :-
    _oat_value_barred(Form, _, Role, _), _oat_open_form(Form, _, Kind),
    #count { Value : allowed_value(Kind, Role, Value) } <= 7.
member(_oat_allowed_set(Kind, Role), Value) :- _oat_few_allowed(Kind, Role), allowed_value(Kind, Role, Value).
_oat_value_remark(Act, value_refused(Role, Value, _oat_allowed_set(Kind, Role))) :-
    _oat_value_barred(Form, Act, Role, Value), _oat_open_form(Form, _, Kind), _oat_few_allowed(Kind, Role).
_oat_value_remark(Act, value_refused(Role, Value, none)) :-
    _oat_value_barred(Form, Act, Role, Value), _oat_open_form(Form, _, Kind), not _oat_few_allowed(Kind, Role).
_oat_value_remark(Act, value_unplaced(Value)) :-
    _oat_form_hears(Form, Reading, Act), heard(Reading, _, _, _, answer(Value)), not _oat_value_meant(Form, Act, _, _).

_oat_time_spoken(Act, Words) :- _oat_form_hears(_, _, Act), start_said(_, Act, _, Words).
_oat_time_spoken(Act, Words) :- _oat_form_hears(_, _, Act), time_said(_, Act, _, Words).
_oat_value_remark(Act, time_unplaced(Words)) :-
    _oat_time_spoken(Act, Words), _oat_form_hears(Form, _, Act), not heard(_, Act, _, _, answer(_)),
    not _oat_value_named(Form, Act, date, _), not _oat_value_named(Form, Act, time, _).

% The speaker should know that a value which they gave was not taken.
message(Speaker, acknowledgment, Remark, Reading) :- _oat_value_remark(Act, Remark), heard(Reading, Act, Speaker, _, _).

default_phrase(role_question, plain, "{question}").
default_phrase(read_back, plain, "Shall I {action:words}?").
default_phrase(what_to_change, plain, "What should I change?").
default_phrase(change_to_suit, plain, "{obstacle}. What should I change?").
default_phrase(value_refused, plain, "Sorry, {value:words} is not possible.{? I can offer {allowed:words}.}").
default_phrase(value_unplaced, plain, "I can't tell how to use \"{value:words}\" here.").
default_phrase(time_unplaced, plain, "I can't use \"{words}\" for this.").
default_phrase(form_gap, reason, "your answer before I could go on").
