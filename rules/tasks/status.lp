% How things stand, for tasks.lp. A speaker hears of their own tasks and the agent's, and of nobody else's.
%
% Reads   asks_status(Interpretation)   asks how things stand, as the content `status` does
%         shares_task(Task, Hearer)     this hearer may know of it, whoever asked for it
% Gives   an answer; withheld(Id, Hearer) for work that a hearer may not know of

#defined shares_task/2.

proposition(status).
proposition(workload(current, set(waiting))).
proposition(held_up(set(waiting))).
proposition(otherwise_busy(set(waiting))).

%% Who may know

_oat_listener(Speaker) :- to_answer(_, _, Speaker, _, _).
_oat_requester(Task, Speaker) :- directive(_, Speaker, Task, _, _, _).
_oat_requester(Task, Speaker) :- past(directive(_, Speaker, Task, _, _, _), _).
_oat_private_task(Task, Hearer) :-
    _oat_listener(Hearer), _oat_requester(Task, _), not _oat_requester(Task, Hearer), not shares_task(Task, Hearer).

withheld(Directive, Hearer) :- _oat_private_task(Task, Hearer), past(directive(Directive, _, Task, _, _, _), _).
withheld(Goal, Hearer) :- _oat_private_task(Task, Hearer), past(goal(Goal, _, Task), _).
withheld(Work, Hearer) :- _oat_private_task(Task, Hearer), past(planning(Work, _, Task, _), _).

%% The answer

asks_status(Reading) :- to_answer(Reading, _, _, _, status).
_oat_status_asked(Reading, Speaker) :- asks_status(Reading), to_answer(Reading, _, Speaker, _, _).
no_task(Reading) :- heard(Reading, _, _, _, status).

_oat_task_waiting(Task) :- _oat_task_open(Task), not current(Task).
_oat_task_waiting(Task) :- requested(_, _, Task), able(Task), not goal(_, "Self", Task).
_oat_waiting_for(Speaker, Task) :-
    _oat_status_asked(_, Speaker), _oat_task_waiting(Task), not _oat_private_task(Task, Speaker).
member(_oat_queue(Speaker), Task) :- _oat_waiting_for(Speaker, Task).
_oat_queue_told(Speaker, _oat_queue(Speaker)) :- _oat_waiting_for(Speaker, _).
_oat_queue_told(Speaker, none) :- _oat_status_asked(_, Speaker), not _oat_waiting_for(Speaker, _).

% Someone has asked how things stand, and is told what is being done and what waits.
_oat_status(Speaker, workload(Task, Queue)) :-
    _oat_queue_told(Speaker, Queue), current(Task), not _oat_private_task(Task, Speaker).
_oat_status(Speaker, otherwise_busy(Queue)) :-
    _oat_queue_told(Speaker, Queue), current(Task), _oat_private_task(Task, Speaker).
_oat_status(Speaker, held_up(Queue)) :- _oat_queue_told(Speaker, Queue), Queue != none, not current(_).
_oat_status(Speaker, no_work) :- _oat_queue_told(Speaker, none), not current(_), not _oat_task_waiting(_).
_oat_status(Speaker, no_work_for_you) :- _oat_queue_told(Speaker, none), not current(_), _oat_task_waiting(_).

% Someone has asked how things stand.
message(Speaker, answer, Status, Reading) :- _oat_status_asked(Reading, Speaker), _oat_status(Speaker, Status).
also_about(Reading, Work) :-
    _oat_status_asked(Reading, Speaker), _oat_task_current(Work, Task), not _oat_private_task(Task, Speaker).

% How things stand is true of the moment only, and is no lasting claim.
makes_no_claim(workload(Task, Waiting)) :- did(_, speak(_, answer, workload(Task, Waiting), _)).
makes_no_claim(held_up(Waiting)) :- did(_, speak(_, answer, held_up(Waiting), _)).
makes_no_claim(otherwise_busy(Waiting)) :- did(_, speak(_, answer, otherwise_busy(Waiting), _)).
makes_no_claim(no_work; no_work_for_you).

default_phrase(workload, plain, "Right now: {current:words}.{? Still to do: {waiting:words}.}").
default_phrase(otherwise_busy, plain,
               "I'm working on something for someone else.{? Still to do for you: {waiting:words}.}").
default_phrase(held_up, plain, "Nothing is under way. Still to do: {waiting:words}.").
default_phrase(no_work, plain, "I have nothing to do.").
default_phrase(no_work_for_you, plain, "I have nothing to do for you.").
