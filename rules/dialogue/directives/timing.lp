% When a requested task is due, and when it may start.
%
% Reads   wants_deadline(Task)         ask for one before promising, unless the request is highly urgent
% Gives   directive_waits(Directive)   its start time has not come
%         the critic too_early, which vetoes a deed that rests on such a directive or on its commitment
% Lifts   due, start_time

#include "oat/dialogue/needs.lp".

#defined wants_deadline/1.

proposition(due(directive, number(seconds), text(words))).
proposition(start_time(directive, number(seconds), text(words))).
standing(due; start_time).

#program observe.

% The times that this cycle began with, in seconds from now.
_oat_earlier_time(Directive, due, Seconds - Age, Words) :- due(Id, Directive, Seconds, Words), age(Id, Age).
_oat_earlier_time(Directive, start, Seconds - Age, Words) :- start_time(Id, Directive, Seconds, Words), age(Id, Age).

#program base.

%% Times that come with a request

_oat_names_time(Act) :- time_said(_, Act, _, _).
_oat_names_time(Act) :- start_said(_, Act, _, _).

% A bare time in a correction is the deadline, unless the request had only a start.
_oat_corrects_start(Act) :-
    _oat_corrects(_, Act, Old, _), _oat_earlier_time(Old, start, _, _), not _oat_earlier_time(Old, due, _, _),
    not start_said(_, Act, _, _).
_oat_time_given(Directive, start, Seconds, Words) :-
    _oat_new_request(Directive, _, _, Act, _), start_said(_, Act, Seconds, Words).
_oat_time_given(Directive, start, Seconds, Words) :-
    _oat_new_request(Directive, _, _, Act, _), time_said(_, Act, Seconds, Words), _oat_corrects_start(Act).
_oat_time_given(Directive, due, Seconds, Words) :-
    _oat_new_request(Directive, _, _, Act, _), time_said(_, Act, Seconds, Words), not _oat_corrects_start(Act).

% A repeated or corrected request keeps the times that it does not name, except that "right now" ends a wait.
_oat_hurried(Directive) :-
    _oat_new_request(Directive, _, _, _, Reading), _oat_request_urgency(Reading, high),
    _oat_request_continues(Directive, Old), _oat_earlier_time(Old, start, Seconds, _), Seconds > 0.
_oat_request_time(Directive, Kind, Seconds, Words) :- _oat_time_given(Directive, Kind, Seconds, Words).
_oat_request_time(Directive, Kind, Seconds, Words) :-
    _oat_request_continues(Directive, Old), _oat_earlier_time(Old, Kind, Seconds, Words),
    not _oat_time_given(Directive, Kind, _, _), Kind != start : _oat_hurried(Directive).

% New times release the old promise, and call for another.
_oat_retimed(Directive) :- _oat_time_given(Directive, _, _, _).
_oat_retimed(Directive) :- _oat_hurried(Directive).

%% The deadline

% It may also come in answer to the agent's question, in words or as a number of seconds.
_oat_deadline_answer(Directive, Value, Act) :-
    requested(Directive, Speaker, Task), answer_given(deadline, Task, Value, Act), speech_act(Act, Speaker, _, _, _).
_oat_request_time(Directive, due, Seconds, Words) :-
    _oat_deadline_answer(Directive, _, Act), time_said(_, Act, Seconds, Words).
_oat_request_time(Directive, due, Seconds, none) :-
    _oat_deadline_answer(Directive, Seconds, Act), 0 <= Seconds <= 2147483647, not time_said(_, Act, _, _).
due(_oat_due_id(Directive, Seconds, Words), Directive, Seconds, Words) :-
    _oat_request_time(Directive, due, Seconds, Words).

_oat_time_to_deadline(Directive, Seconds - Age, Words) :- due(Due, Directive, Seconds, Words), age(Due, Age).
_oat_time_to_deadline(Directive, none, none) :- requested(Directive, _, _), not due(_, Directive, _, _).
deadline_in_words(Thread, Seconds) :-
    _oat_directive_in(Directive, Thread, requested), _oat_time_to_deadline(Directive, Seconds, _), Seconds != none.

% The task should have a deadline, and none was given. Any answer will do, "whenever" included.
_oat_lacks_deadline(Directive) :-
    _oat_directive_feasible(Directive), _oat_request_in_words(Directive, _, Task, _), wants_deadline(Task),
    not directive(Directive, _, _, high, _, _), not due(_, Directive, _, _), not learned(_, deadline, Task, _, _).
lacks(deadline, Task, Speaker, Directive) :- _oat_lacks_deadline(Directive), requested(Directive, Speaker, Task).
prompted_by(Directive, Speaker, Act) :- directive(Directive, Speaker, _, _, Act, _).

%% The start

start_time(_oat_start_id(Directive), Directive, Seconds, Words) :- _oat_request_time(Directive, start, Seconds, Words).
directive_waits(Directive) :- start_time(Start, Directive, Seconds, _), age(Start, Age), Age < Seconds.

_oat_not_yet(Directive) :- directive_waits(Directive), requested(Directive, _, _).
_oat_not_yet(Commitment) :-
    directive_waits(Directive), requested(Directive, Speaker, Task),
    commitment(Commitment, "Self", Speaker, Task, _, _).

% The requester asked for this not to start yet.
veto(too_early, Action) :- about(Action, Ground), _oat_not_yet(Ground), not _oat_talks_of(Action, Ground).
_oat_talks_of(speak(To, Type, Content, Manner), Ground) :-
    about(speak(To, Type, Content, Manner), Ground), _oat_not_yet(Ground).

%% The promise

% The agent was asked for something that it can do, and may promise it with the times that were given.
_oat_undertaking(Directive, undertaking(Task, Seconds, Words)) :-
    requested(Directive, _, Task), _oat_time_to_deadline(Directive, Seconds, Words), not directive_waits(Directive).
_oat_undertaking(Directive, later_undertaking(Task, Seconds, Words, Start)) :-
    requested(Directive, _, Task), _oat_time_to_deadline(Directive, Seconds, Words),
    directive_waits(Directive), start_time(_, Directive, _, Start).
also_about(Directive, Due) :- due(Due, Directive, _, _).
also_about(Directive, Start) :- start_time(Start, Directive, _, _).

default_phrase(due, reason, "a deadline was set{? ({words})}").
default_phrase(start_time, reason, "I was to wait{? ({words})}").

#program act.

% A directive takes with it its times, and what was learned for it.
ended(Due) :- due(Due, Directive, _, _), _oat_directive_gone(Directive).
ended(Start) :- start_time(Start, Directive, _, _), _oat_directive_gone(Directive).
ended(Answer) :-
    learned(Answer, deadline, Task, _, _), directive_over(Directive), directive(Directive, _, Task, _, _, _).
