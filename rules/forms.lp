% Forms: a request that needs several values. The agent asks for each that is missing, takes corrections at any
% point, and reads the whole back. It acts only on a yes to exactly what it read.
%
% Reads   opens_form(Interpretation, Kind)          this request begins a form, or adds to the speaker's open one
%         form_role(Kind, Order, Role, Question)    a required role; the lowest Order that is missing is asked for
%         allowed_value(Kind, Role, Value)          a role with none of these takes any value
%         form_lookup(Form, Action)                 a search to run on its values, which gives form_result/2
%         form_action(Form, Action)                 what to read back and then do, once the values allow one
%         form_obstacle(Form, Content)              why the values allow none; it is said, and they may be changed
% Gives   form_value(Form, Role, Value), form_complete(Form), form_confirmed(Form, Action)
%         the candidate Action, and the critic not_read_back
% Lifts   form, until its action is done, it is called off, or form_lapse seconds pass in silence

#include "oat/dialogue/turns.lp".
#include "oat/forms/values.lp".
#include "oat/forms/lookup.lp".
#include "oat/forms/asking.lp".

#const form_lapse = 3600.
#const form_worth = 40.

#defined opens_form/2.
#defined form_action/2.

proposition(form(speaker, kind, because)).
proposition(form_turn(form, reading, stance)).
proposition(form_approval(form, action, act)).
standing(form; form_approval).
standing(form_turn, form).
_oat_private(form; form_turn; form_approval).

#program observe.

% The forms that this cycle began with.
_oat_earlier_form(Form, Speaker, Kind) :- form(Form, Speaker, Kind, _).
_oat_earlier_form_turn(Turn, Form, Reading, Stance) :- form_turn(Turn, Form, Reading, Stance).

#program base.

%% Opening and calling off

% Someone has asked for something that takes a form. They have one open at a time.
_oat_form_asked(Reading, Speaker, Kind) :- opens_form(Reading, Kind), heard(Reading, _, Speaker, _, _).
_oat_form_begun(_oat_form_id(Reading), Speaker, Kind, Reading) :-
    _oat_form_asked(Reading, Speaker, Kind), not _oat_earlier_form(_, Speaker, Kind),
    (Reading, Kind) >= (Later, Other) : _oat_form_asked(Later, Speaker, Other).
form(Form, Speaker, Kind, Reading) :- _oat_form_begun(Form, Speaker, Kind, Reading).

_oat_form_called_off(Form, Reading) :-
    _oat_earlier_form(Form, Speaker, _), heard(Reading, _, Speaker, (withdraw; revoke), _).
_oat_form_called_off(Form, Reading) :-
    _oat_earlier_form(Form, Speaker, _), heard(Reading, _, Speaker, request, negation(_)).
_oat_form_dropped(Form) :- _oat_form_called_off(Form, _).
_oat_form_dropped(Form) :- _oat_earlier_form(Form, Speaker, _), _oat_form_begun(_, Speaker, _, _).
_oat_form_dropped(Form) :- _oat_earlier_form_turn(Turn, Form, _, _), age(Turn, Seconds), Seconds > form_lapse.

_oat_open_form(Form, Speaker, Kind) :- _oat_form_begun(Form, Speaker, Kind, _).
_oat_open_form(Form, Speaker, Kind) :- _oat_earlier_form(Form, Speaker, Kind), not _oat_form_dropped(Form).

% The speaker has called it off, and should know that nothing will be done.
message(Speaker, acknowledgment, form_dropped, Reading) :-
    _oat_form_called_off(_, Reading), heard(Reading, _, Speaker, _, _).

%% What the speaker says to it

% A request of its kind, a correction and a reply to its question all concern the form.
_oat_form_hears(Form, Reading, Act) :-
    _oat_open_form(Form, Speaker, Kind), _oat_form_asked(Reading, Speaker, Kind), heard(Reading, Act, _, _, _).
_oat_form_hears(Form, Reading, Act) :-
    _oat_open_form(Form, Speaker, _), heard(Reading, Act, Speaker, _, answer(_)), not _oat_answers_other_question(Act).
_oat_form_hears(Form, Reading, Act) :- _oat_form_reply(Form, Reading, Act, _, _).

_oat_form_reply(Form, Reading, Act, Type, Asked) :-
    _oat_open_form(Form, Speaker, _), heard(Reading, Act, Speaker, Type, _), speech_act(Act, _, _, _, Question),
    did(Question, speak(_, question, Asked, _)), refers(Question, about, Form).
_oat_answers_other_question(Act) :-
    speech_act(Act, _, _, _, Question), did(Question, speak(_, question, _, _)), not _oat_form_reply(_, _, Act, _, _).

% No other library takes these for a task of its own.
hears_requests :- form_role(_, _, _, _).
no_task(Reading) :- _oat_form_hears(_, Reading, _).
no_task(Reading) :- _oat_form_called_off(_, Reading).
not_a_move(Act) :- _oat_form_asked(Reading, _, _), heard(Reading, Act, _, _, _).
understood(Act) :- _oat_form_called_off(_, Reading), heard(Reading, Act, _, _, _).

% The form's latest turn is the last thing said to it. A bare no to the read-back objects to it.
_oat_form_objection(Form) :- _oat_form_reply(Form, _, _, decline, read_back(_)), not _oat_form_changed(Form).
_oat_new_form_turn(Form, Reading) :-
    _oat_form_hears(Form, Reading, _), Reading >= Other : _oat_form_hears(Form, Other, _).
_oat_form_stance(Form, Reading, objecting) :- _oat_new_form_turn(Form, Reading), _oat_form_objection(Form).
_oat_form_stance(Form, Reading, going_on) :- _oat_new_form_turn(Form, Reading), not _oat_form_objection(Form).
form_turn(_oat_form_turn_id(Form), Form, Reading, Stance) :- _oat_form_stance(Form, Reading, Stance).
_oat_latest_form_turn(Form, Reading, Stance) :- _oat_form_stance(Form, Reading, Stance).
_oat_latest_form_turn(Form, Reading, Stance) :-
    _oat_earlier_form_turn(_, Form, Reading, Stance), _oat_open_form(Form, _, _), not _oat_new_form_turn(Form, _).

%% Acting

% A yes approves what was read back, and holds until the speaker says anything more to the form.
_oat_form_ready(Form, Action) :- form_action(Form, Action), form_complete(Form).
_oat_form_yes(Form, Action, Act) :-
    _oat_form_reply(Form, Reading, Act, accept, read_back(Action)), _oat_new_form_turn(Form, Reading),
    not _oat_form_changed(Form).
form_approval(_oat_form_approval_id(Form), Form, Action, Act) :- _oat_form_yes(Form, Action, Act).
_oat_form_approved(Approval, Form, Action) :-
    form_approval(Approval, Form, Action, Act), _oat_form_ready(Form, Action),
    Later <= Act : _oat_form_hears(Form, _, Later).
form_confirmed(Form, Action) :- _oat_form_approved(_, Form, Action).
ended(Approval) :- form_approval(Approval, _, _, _), not _oat_form_approved(Approval, _, _).

% The speaker has asked for this, heard it read back and agreed.
candidate(Action) :- form_confirmed(_, Action).
about(Action, (Form; Approval)) :- _oat_form_approved(Approval, Form, Action).
effect(Action, Speaker, interest_horizon, form_worth, as_asked) :-
    form_confirmed(Form, Action), _oat_open_form(Form, Speaker, _).

% The speaker has not agreed to this yet.
veto(not_read_back, Action) :- form_action(_, Action), not form_confirmed(_, Action).

default_phrase(form_dropped, plain, "All right, I've dropped that.").
default_phrase(form, reason, "you had asked for a {kind:words}").
default_phrase(form_approval, reason, "you had agreed").

#program act.

% A form takes with it all that was said to it.
_oat_form_over(Form) :- _oat_form_dropped(Form).
_oat_form_over(Form) :- form_confirmed(Form, Action), do(Action).
ended(Form) :- _oat_form_over(Form).
ended(Turn) :- form_turn(Turn, Form, _, _), _oat_form_over(Form).
ended(Entry) :- form_entry(Entry, Form, _, _, _), _oat_form_over(Form).
ended(Approval) :- form_approval(Approval, Form, _, _), _oat_form_over(Form).
ended(Result) :- lookup_result(Result, Form, _, _, _), _oat_form_over(Form).
ended(Need) :- _oat_form_need(Need, Form, _), _oat_form_over(Form).
