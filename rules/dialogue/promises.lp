% Promises in conversation. One stands as a commitment until it is discharged, and lateness is spoken of.
%
% Reads   commitments.lp; reminder_worth(Conditions, Delta), 25 by default
% Gives   an apology for a deadline that the agent has missed, and reminders to a debtor who has missed one

#include "oat/commitments.lp".
#include "oat/dialogue/voice.lp".

#defined reminder_worth/2.

proposition(undertaking(task, optional(number(seconds)), text(when))).
proposition(later_undertaking(task, optional(number(seconds)), text(when), text(start))).
proposition(late(task)).
proposition(still_owed(task)).

%% A promise in words

% An undertaking binds its speaker to the task, and keeps the deadline as it was put.
makes_no_commitment(undertaking(Task, Seconds, Words)) :- message(_, promise, undertaking(Task, Seconds, Words), _).
_oat_undertaking_heard(Act, Task, Seconds) :- speech_act(Act, _, promise, undertaking(Task, Seconds, _), _).
_oat_undertaking_heard(Act, Task, Seconds) :- speech_act(Act, _, promise, later_undertaking(Task, Seconds, _, _), _).
makes_no_commitment(Content) :- _oat_undertaking_heard(Act, _, _), speech_act(Act, _, _, Content, _).
undertakes(Debtor, "Self", Task, Seconds, Act) :-
    _oat_undertaking_heard(Act, Task, Seconds), speech_act(Act, Debtor, _, _, _), Debtor != "Self".

%% Lateness

% The agent apologises once for its own breach.
message(Creditor, apology, late(Task), Breach) :- breach(Breach, _, "Self", Creditor, Task), Creditor != "Self".

% It may remind another of theirs for as long as the breach stands.
_oat_promise_overdue(Breach, Debtor, Task) :-
    breach(Breach, Commitment, Debtor, "Self", Task), overdue(Commitment), Debtor != "Self".
message(Debtor, reminder, still_owed(Task), Breach) :- _oat_promise_overdue(Breach, Debtor, Task).
presses(Breach) :- _oat_promise_overdue(Breach, _, _).
stake(Breach, "Self", Delta) :- _oat_promise_overdue(Breach, _, Task), reminder_worth(Task, Delta).
stake(Breach, "Self", 25) :- _oat_promise_overdue(Breach, _, Task), not reminder_worth(Task, _).

default_phrase(undertaking, plain, "I'll {task:words}.{? Deadline: {when}.}").
default_phrase(later_undertaking, plain, "I'll {task:words}{?, starting {start}}.{? Deadline: {when}.}").
default_phrase(late, plain, "I'm sorry: I promised to {task:words} by now, and I haven't.").
default_phrase(still_owed, plain, "You promised to {task:words}, and the time is up.").
default_phrase(commitment, reason, "there was a promise to {conditions:words}").
default_phrase(breach, reason, "the time to {conditions:words} ran out").
