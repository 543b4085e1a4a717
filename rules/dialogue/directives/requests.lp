% Requests in words: what each asks for, and how its speaker repeats, corrects or withdraws it.
%
% Reads   task_for(Content, Task)      what a request asks for, if that is not its content as it stands
%         no_task(Interpretation)      it has the form of a request or a correction, but other rules deal with it
%         urgent(Interpretation)       treat it as highly urgent, whatever the words were
%         corrected_task(Task, Role, Value, NewTask)   what a correction of one value makes of a task
% Gives   directive_withdrawn(Directive)
% Lifts   directive

#include "oat/dialogue/turns.lp".

#defined task_for/2.
#defined no_task/1.
#defined urgent/1.
#defined corrected_task/4.

proposition(directive(speaker, task, urgency, act, because)).
proposition(dropped(task)).
proposition(unchanged(task)).
standing(directive).

#program observe.

% The requests in words that this cycle began with.
_oat_earlier_request(Directive, Speaker, Task, Act) :-
    directive(Directive, Speaker, Task, _, Act, _), not by_protocol(_, Directive).

#program base.

%% Asking

_oat_request_means(Reading, Task) :- heard(Reading, _, _, _, Content), task_for(Content, Task).
_oat_request_means(Reading, Content) :- heard(Reading, _, _, _, Content), not task_for(Content, _).

% Questions are answered and reminders are borne. Any other directive asks for a task, unless it is written as a move.
_oat_said_as_request(Reading, Act, Speaker) :-
    heard(Reading, Act, Speaker, Type, _), speech_class(Type, directive), Type != question, Type != reminder,
    not written_as_move(Act).
not_a_move(Act) :- _oat_said_as_request(_, Act, _).
_oat_asks_for(Reading, Task) :-
    _oat_said_as_request(Reading, _, _), _oat_request_means(Reading, Task),
    not _oat_calls_off(Reading, _), not no_task(Reading).

_oat_request_urgency(Reading, high) :- urgent(Reading).
_oat_request_urgency(Reading, Urgency) :-
    interpretation(Reading, _, _, Urgency, _), Urgency = (low; high), not urgent(Reading).
_oat_request_urgency(Reading, normal) :-
    interpretation(Reading, _, _, Urgency, _), Urgency != low, Urgency != high, not urgent(Reading).

% Someone has asked for a task.
_oat_new_request(_oat_directive_id(Reading, Task), Speaker, Task, Act, Reading) :-
    _oat_asks_for(Reading, Task), heard(Reading, Act, Speaker, _, _).
directive(Directive, Speaker, Task, Urgency, Act, Reading) :-
    _oat_new_request(Directive, Speaker, Task, Act, Reading), _oat_request_urgency(Reading, Urgency).

_oat_request_in_words(Directive, Speaker, Task, Act) :- _oat_earlier_request(Directive, Speaker, Task, Act).
_oat_request_in_words(Directive, Speaker, Task, Act) :- _oat_new_request(Directive, Speaker, Task, Act, _).

% A request in unknown words is declined, rather than asked about.
understood(Act) :- _oat_new_request(_, _, _, Act, _).

% To ask again for the same thing replaces the earlier request, and goes on from it.
_oat_request_replaced(Old, New) :-
    _oat_request_in_words(Old, Speaker, Task, Earlier), _oat_request_in_words(New, Speaker, Task, Later),
    Earlier < Later.
_oat_request_continues(New, Old) :- _oat_request_replaced(Old, New).

%% Correcting

% "Actually, make that Thursday" concerns the speaker's latest request.
_oat_correction(Reading, Act, Speaker) :- heard(Reading, Act, Speaker, correction, answer(_)), not no_task(Reading).
_oat_corrects(Reading, Act, Directive, Task) :-
    _oat_correction(Reading, Act, Speaker), _oat_earlier_request(Directive, Speaker, Task, Asked),
    Asked >= Other : _oat_earlier_request(_, Speaker, _, Other).

% A new value asks for another task in its place, and a new time for the same one.
_oat_corrected_to(Reading, Directive, New) :-
    _oat_corrects(Reading, Act, Directive, Task), value_said(_, Act, Role, Value),
    corrected_task(Task, Role, Value, New).
_oat_request_called_off(Directive, Reading) :-
    _oat_corrects(Reading, _, Directive, Task), _oat_corrected_to(Reading, Directive, _),
    not _oat_corrected_to(Reading, Directive, Task).
_oat_asks_for(Reading, New) :- _oat_corrected_to(Reading, _, New).
_oat_asks_for(Reading, Task) :-
    _oat_corrects(Reading, Act, _, Task), _oat_names_time(Act), not _oat_corrected_to(Reading, _, _).
_oat_request_continues(New, Old) :- _oat_corrects(Reading, _, Old, _), _oat_new_request(New, _, _, _, Reading).

% The speaker is told when a correction changes nothing.
message(Speaker, acknowledgment, unchanged(Task), Reading) :-
    _oat_correction(Reading, _, Speaker), _oat_corrects(Reading, _, _, Task), not _oat_asks_for(Reading, _).
message(Speaker, acknowledgment, nothing_to_change, Reading) :-
    _oat_correction(Reading, Act, Speaker), not _oat_corrects(Reading, _, _, _), not answer_given(_, _, _, Act).

%% Withdrawing

% "Don't do it" withdraws a request, as does "cancel it".
_oat_calls_off(Reading, Content) :- heard(Reading, _, _, request, negation(Content)).
_oat_calls_off(Reading, Content) :- heard(Reading, Act, _, (withdraw; revoke), Content), not written_as_move(Act).

% It concerns the task that it names, or else the speaker's latest.
_oat_request_called_off(Directive, Reading) :-
    _oat_calls_off(Reading, Content), heard(Reading, _, Speaker, _, _),
    _oat_request_in_words(Directive, Speaker, Task, _), task_for(Content, Task).
_oat_request_called_off(Directive, Reading) :-
    _oat_calls_off(Reading, Task), heard(Reading, _, Speaker, _, _), _oat_request_in_words(Directive, Speaker, Task, _).
_oat_request_called_off(Directive, Reading) :-
    _oat_calls_off(Reading, none), heard(Reading, _, Speaker, _, _), not no_task(Reading),
    _oat_request_in_words(Directive, Speaker, _, Act), Act >= Other : _oat_request_in_words(_, Speaker, _, Other).
directive_withdrawn(Directive) :- _oat_request_called_off(Directive, _).
not_a_move(Act) :- _oat_request_called_off(_, Reading), heard(Reading, Act, _, _, _).
understood(Act) :- _oat_calls_off(Reading, _), heard(Reading, Act, _, _, _).

% The speaker has called a request off, and should know what that did.
message(Speaker, acknowledgment, dropped(Task), Reading) :-
    _oat_request_called_off(Directive, Reading), _oat_request_in_words(Directive, Speaker, Task, _).
message(Speaker, acknowledgment, nothing_to_drop, Reading) :-
    _oat_calls_off(Reading, _), heard(Reading, Act, Speaker, _, _),
    not _oat_request_called_off(_, Reading), not taken_as_move(Act), not no_task(Reading).

default_phrase(dropped, plain, "All right, I won't {task:words}.").
default_phrase(nothing_to_drop, plain, "I have no such task from you.").
default_phrase(unchanged, plain,
               "I can't change that, so I'm still to {task:words}. You can call it off and ask again.").
default_phrase(nothing_to_change, plain, "I have no open task from you to change.").
default_phrase(directive, reason, "I was asked to {task:words}").
