% Delivery: whether the agent's speech arrived, and what it can do when it did not.
%
% Reads   speech_delivery (from the outbox), action_result (from an effector of `speak`)
%         forward(Message, Other)             offers to pass an undelivered message on to another hearer, once
%         outdated_speech(Message)            takes a message back, if it still waits in the outbox
%         addressee(To)                       is reported when a service starts, if no route reaches them
% Gives   received(Message, To)               it arrived, or there is no outbox and no effector to say otherwise
%         waiting(Message, To)                it is in the outbox, which goes on trying
%         undelivered(Message, To, Cause)     it is failing, has no route, or its effector failed
%         taken_back(Message)
%         forwarding(Speech, Message)         the offer to pass it on; worth 10 to its first hearer, and yours to price

#include "oat/voice.lp".

#defined addressee/1.
#defined forward/2.
#defined outdated_speech/1.

% The status is queued, failing, unroutable, failed, withdrawn or delivered. The latest on each message stands.
proposition(speech_delivery(message, hearer, status, text(cause))).
proposition(forwarded(hearer, message)).
standing(speech_delivery, message).

%% What became of each message

% An effector that raised, or whose end is not known, has not delivered.
_oat_delivery_failed(Message, To, Cause) :-
    action_result(_, Message, (failed; unknown), Cause), did(Message, speak(To, _, _, _)).

waiting(Message, To) :- speech_delivery(_, Message, To, (queued; failing), _).
undelivered(Message, To, Cause) :- speech_delivery(_, Message, To, (failing; unroutable; failed), Cause).
undelivered(Message, To, Cause) :- _oat_delivery_failed(Message, To, Cause).
taken_back(Message) :- speech_delivery(_, Message, _, withdrawn, _).
received(Message, To) :-
    did(Message, speak(To, _, _, _)), not waiting(Message, To), not undelivered(Message, To, _),
    not taken_back(Message).

%% Another hearer

% What was passed on is not passed on again.
_oat_delivery_passed(Message, Other) :- did(_, speak(Other, _, forwarded(_, Message), _)).
_oat_delivery_second_hand(Message) :- did(Message, speak(_, _, forwarded(_, _), _)).

% A message that did not arrive may go to someone else, in the same words.
forwarding(speak(Other, escalation, forwarded(To, Message), plain), Message) :-
    forward(Message, Other), undelivered(Message, To, _), did(Message, speak(To, _, _, _)), Other != To,
    not _oat_delivery_passed(Message, Other), not _oat_delivery_second_hand(Message).
speech_offer(Speech, Ground) :- forwarding(Speech, Message), refers(Message, about, Ground).
speech_offer(Speech, Report) :- forwarding(Speech, Message), speech_delivery(Report, Message, _, _, _).

% The first hearer is better off if someone gets the message.
effect(Speech, To, Horizon, 10, forwarded) :-
    forwarding(Speech, Message), undelivered(Message, To, _), attachment(To, Horizon, _).

default_phrase(forwarded, plain, "I could not reach {hearer} with this: {message.utterance}").
default_phrase(speech_delivery, reason, "my message to {hearer} was {status}{? ({cause})}").

%% Remembering

% A message that will never arrive is remembered for an hour, and for as long as something that it is about stands.
_oat_delivery_matters(Message) :-
    speech_delivery(_, Message, _, _, _), refers(Message, about, Ground), _oat_given(Ground).
ended(Report) :- speech_delivery(Report, _, _, delivered, _).
ended(Report) :-
    speech_delivery(Report, Message, _, (unroutable; failed; withdrawn), _), not _oat_delivery_matters(Message),
    age(Report, Seconds), Seconds > 3600.

#program act.

_oat_delivery_news(Message, To, failed, Cause) :- _oat_delivery_failed(Message, To, Cause).
_oat_delivery_news(Message, To, withdrawn, none) :- outdated_speech(Message), waiting(Message, To).
speech_delivery(delivery_of(Message), Message, To, Status, Cause) :- _oat_delivery_news(Message, To, Status, Cause).
