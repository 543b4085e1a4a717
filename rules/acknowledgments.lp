% Acknowledgments: people take matters on, snooze them, hand them over and close them, and are told what that did.
%
% Reads   open_matter(Matter, Name, Content)    a standing proposition, the text that names it, and how it reads
%         matter_place(Matter, Text)            further text that picks it out, as in "ack DiskFull on db-1"
%         responder(Person)                     whose word counts
%         hold_lasts(How, Minutes)              for acknowledged (240), snoozed (60) and handed_over (15)
% Gives   on_hold(Matter)                       nobody need be chased for it now
%         owner(Matter, Person)                 acknowledged, and that has not lapsed
%         lapsed(Matter, Person, Minutes)       a hold ran out so long ago
%         dismissed(Matter, Person)             a person has just closed it; ending it is up to you
%         command(Act)                          the act is one of these commands, and gets a reply here
%         replies, each worth 10 in the agent's attachments to the speaker

#include "oat/hearing.lp".
#include "oat/delivery.lp".
#include "oat/digests.lp".

#defined open_matter/3.
#defined matter_place/2.
#defined responder/1.
#defined hold_lasts/2.

addressee(Person) :- responder(Person).

%% Commands

% acknowledgments.words gives the ways to say each.
proposition(handling(text(subject), text(instance))).
proposition(snoozing(text(subject), text(instance), optional(number(seconds)))).
proposition(handing_over(text(subject), text(instance), person)).
proposition(closing(text(subject), text(instance))).
proposition(open_matters).

_oat_ack_type(acknowledgment; acknowledgement; acknowledge; ack; accept).
_oat_ack_act(Act, Content) :- speech_act(Act, _, Type, Content, _), _oat_ack_type(Type).

% An acknowledgment may have `handling`, bare text or no content. Clingo sorts text just below tuples.
_oat_ack_stated(Act, Name, Place) :- _oat_ack_act(Act, handling(Name, Place)).
_oat_ack_stated(Act, Name, Place) :- speech_act(Act, _, (request; promise; thanks), handling(Name, Place), _).
_oat_ack_stated(Act, Name, none) :- _oat_ack_act(Act, Name), "" <= Name, Name < (0,).
_oat_ack_stated(Act, none, none) :- _oat_ack_act(Act, none).
_oat_ack_command(Act, acknowledged, Name, Place) :- _oat_ack_stated(Act, Name, Place).

% A yes to a question carries that question's content.
_oat_ack_command(Act, acknowledged, none, none) :-
    _oat_ack_act(Act, Content), speech_act(Act, _, _, _, Question), did(Question, speak(_, _, Content, _)),
    _oat_ack_about(Question, _), not _oat_ack_stated(Act, _, _).

_oat_ack_command(Act, snoozed, Name, Place) :- speech_act(Act, _, request, snoozing(Name, Place, _), _).
_oat_ack_command(Act, handed_over, Name, Place) :- speech_act(Act, _, request, handing_over(Name, Place, _), _).
_oat_ack_command(Act, closed, Name, Place) :- speech_act(Act, _, request, closing(Name, Place), _).
_oat_ack_command(Act, listed, everything, none) :- speech_act(Act, _, (request; question), open_matters, _).
command(Act) :- _oat_ack_command(Act, _, _, _).
_oat_ack_speaker(Act, Person) :- _oat_ack_command(Act, _, _, _), speech_act(Act, Person, _, _, _).

% No other library takes a command for a task, or for the opening of a conversation.
hears_requests :- responder(_).
not_a_move(Act) :- command(Act).
no_task(Reading) :- command(Act), interpretation(Reading, Act, _, _, _).

%% What a command covers

_oat_ack_about(Message, Matter) :-
    open_matter(Matter, _, _), did(Message, speak(_, _, _, _)), refers(Message, about, Matter).

% Letter case does not count in a name.
_oat_ack_naming(Act, @lower(Name), @lower(Place)) :-
    _oat_ack_command(Act, How, Name, Place), How != listed, Name != none.
_oat_ack_called(Matter, @lower(Name)) :- _oat_ack_naming(_, _, _), open_matter(Matter, Name, _).
_oat_ack_placed(Matter, @lower(Place)) :- _oat_ack_called(Matter, _), matter_place(Matter, Place).

% Text that is no name or place may be a list of them, as in "DiskFull and CpuHot" or "PodDown [namespace=prod]".
_oat_ack_key(Key) :- _oat_ack_called(_, Key).
_oat_ack_key(Key) :- _oat_ack_placed(_, Key).
_oat_ack_rest(Act, (Name; Place)) :- _oat_ack_naming(Act, Name, Place).
_oat_ack_rest(Act, @capture(Text, "[^\\s,\\[\\]][\\s,\\[\\]]+([^\\s,\\[\\]].*)")) :-
    _oat_ack_rest(Act, Text), Text != none, not _oat_ack_key(Text), @length(Text) <= 300.
_oat_ack_word(Act, Text) :- _oat_ack_rest(Act, Text), _oat_ack_key(Text).
_oat_ack_word(Act, @capture(Text, "(?:[^\\s,\\[\\]=]+=)?([^\\s,\\[\\]]+)")) :-
    _oat_ack_rest(Act, Text), Text != none, not _oat_ack_key(Text).
_oat_ack_joiner(and; on; in; "&"; the; alert; alerts; incident; page).
_oat_ack_garbled(Act) :- _oat_ack_word(Act, Word), not _oat_ack_key(Word), not _oat_ack_joiner(Word).
_oat_ack_garbled(Act) :- _oat_ack_rest(Act, Text), Text != none, not _oat_ack_key(Text), @length(Text) > 300.

% A command covers what it names: of the matters so called, those that have the most of the places.
_oat_ack_name(Act, Name) :- _oat_ack_word(Act, Name), _oat_ack_called(_, Name).
_oat_ack_place(Act, Place) :- _oat_ack_word(Act, Place), _oat_ack_placed(_, Place), not _oat_ack_name(Act, Place).
_oat_ack_named(Act, Matter) :- _oat_ack_name(Act, Name), _oat_ack_called(Matter, Name).
_oat_ack_named(Act, Matter) :- _oat_ack_place(Act, Place), _oat_ack_placed(Matter, Place), not _oat_ack_name(Act, _).
_oat_ack_fit(Act, Matter, Count) :-
    _oat_ack_named(Act, Matter), not _oat_ack_garbled(Act),
    Count = #count { Place : _oat_ack_place(Act, Place), _oat_ack_placed(Matter, Place) }.
_oat_ack_best_fit(Act, Most) :-
    _oat_ack_naming(Act, _, _), Most = #max { Count : _oat_ack_fit(Act, _, Count); 1 : _oat_ack_place(Act, _); 0 }.
_oat_ack_meant(Act, Matter) :- _oat_ack_fit(Act, Matter, Count), _oat_ack_best_fit(Act, Count).
_oat_ack_meant(Act, Matter) :- _oat_ack_command(Act, listed, _, _), open_matter(Matter, _, _).

% With no name it covers what it answers.
_oat_ack_meant(Act, Matter) :-
    _oat_ack_command(Act, _, none, _), speech_act(Act, _, _, _, Message), _oat_ack_about(Message, Matter).

% Failing that, it covers what has reached its speaker and is not someone else's.
_oat_ack_bare(Act, Person) :- _oat_ack_command(Act, _, none, _), speech_act(Act, Person, _, _, none).
_oat_ack_anothers(Act, Matter) :-
    _oat_ack_bare(Act, Person), _oat_ack_running(Matter, Other, (acknowledged; handed_over)), Other != Person.
_oat_ack_known(Act, Matter) :-
    _oat_ack_bare(Act, Person), received(Message, Person), _oat_ack_about(Message, Matter),
    not _oat_ack_anothers(Act, Matter).

% A bare "ack" or "snooze" leaves earlier ones as they are, unless nothing else waits.
_oat_ack_settled(Act, Matter) :-
    _oat_ack_command(Act, (acknowledged; snoozed), _, _), _oat_ack_running(Matter, _, (acknowledged; snoozed)).
_oat_ack_pressing(Act, Matter) :- _oat_ack_known(Act, Matter), not _oat_ack_settled(Act, Matter).
_oat_ack_meant(Act, Matter) :- _oat_ack_pressing(Act, Matter).
_oat_ack_meant(Act, Matter) :- _oat_ack_known(Act, Matter), not _oat_ack_pressing(Act, _).

%% Commands that change nothing

proposition(unknown_subject(text(subject), text(instance))).
proposition(unknown_responder(person)).

_oat_ack_recipient(Act, Other) :- speech_act(Act, _, request, handing_over(_, _, Other), _).

_oat_ack_mistake(Act, not_a_responder) :- _oat_ack_speaker(Act, Person), not responder(Person).
_oat_ack_heeded(Act, How, Name, Place) :-
    _oat_ack_command(Act, How, Name, Place), _oat_ack_speaker(Act, Person), responder(Person).
_oat_ack_mistake(Act, unknown_subject(Name, Place)) :-
    _oat_ack_heeded(Act, How, Name, Place), How != listed, Name != none, not _oat_ack_meant(Act, _).
_oat_ack_mistake(Act, nothing_to_cover) :-
    _oat_ack_heeded(Act, _, none, _), not _oat_ack_meant(Act, _), not speech_act(Act, _, accept, _, _).
_oat_ack_mistake(Act, unknown_responder(Other)) :-
    _oat_ack_recipient(Act, Other), _oat_ack_heeded(Act, _, _, _), _oat_ack_meant(Act, _), not responder(Other).
_oat_ack_mistake(Act, snooze_too_long) :-
    speech_act(Act, _, request, snoozing(_, _, Seconds), _), _oat_ack_heeded(Act, _, _, _), _oat_ack_meant(Act, _),
    Seconds != none, not 0 < Seconds <= 7 * 86400.

% Closing cannot be undone, so a bare "resolve" must leave no doubt.
_oat_ack_mistake(Act, which_to_close) :-
    _oat_ack_heeded(Act, closed, none, _), _oat_ack_bare(Act, _), #count { Matter : _oat_ack_meant(Act, Matter) } > 1.

_oat_ack_covers(Act, How, Matter) :-
    _oat_ack_heeded(Act, How, _, _), _oat_ack_meant(Act, Matter), not _oat_ack_mistake(Act, _).

%% Holds

% A matter has one hold, the latest. One with no `how` is an acknowledgment.
proposition(ownership(incident, person, because, how, optional(number(seconds)))).
standing(ownership, incident).

_oat_ack_default(acknowledged, 240; snoozed, 60; handed_over, 15).
_oat_ack_lasts(How, 60 * Minutes) :- hold_lasts(How, Minutes).
_oat_ack_lasts(How, 60 * Minutes) :- _oat_ack_default(How, Minutes), not hold_lasts(How, _).

_oat_ack_asked_for(Act, Seconds) :- speech_act(Act, _, request, snoozing(_, _, Seconds), _), Seconds != none.
_oat_ack_length(Act, Seconds) :- _oat_ack_asked_for(Act, Seconds).
_oat_ack_length(Act, Seconds) :-
    _oat_ack_command(Act, How, _, _), _oat_ack_lasts(How, Seconds), not _oat_ack_asked_for(Act, _).
_oat_ack_holder(Act, Other) :- _oat_ack_recipient(Act, Other).
_oat_ack_holder(Act, Person) :- _oat_ack_speaker(Act, Person), not _oat_ack_recipient(Act, _).

_oat_ack_holding(Act, How, Matter) :- _oat_ack_covers(Act, How, Matter), _oat_ack_default(How, _).
_oat_ack_overruled(Act, Matter) :- _oat_ack_holding(Act, _, Matter), _oat_ack_holding(Later, _, Matter), Later > Act.
_oat_ack_new(Matter, Person, Act, How, Seconds) :-
    _oat_ack_holding(Act, How, Matter), not _oat_ack_overruled(Act, Matter),
    _oat_ack_holder(Act, Person), _oat_ack_length(Act, Seconds).

% An earlier hold runs until its time is up.
_oat_ack_timed(Matter, Person, How, Seconds - Age) :-
    ownership(Hold, Matter, Person, _, How, Seconds), Seconds != none, age(Hold, Age).
_oat_ack_timed(Matter, Person, acknowledged, Seconds - Age) :-
    ownership(Hold, Matter, Person, _, _, none), _oat_ack_lasts(acknowledged, Seconds), age(Hold, Age).
_oat_ack_running(Matter, Person, How) :- _oat_ack_timed(Matter, Person, How, Left), Left > 0.

_oat_ack_in_force(Matter, Person, How) :- _oat_ack_new(Matter, Person, _, How, _).
_oat_ack_in_force(Matter, Person, How) :- _oat_ack_running(Matter, Person, How), not _oat_ack_new(Matter, _, _, _, _).

dismissed(Matter, Person) :- _oat_ack_covers(Act, closed, Matter), _oat_ack_speaker(Act, Person).
owner(Matter, Person) :- _oat_ack_in_force(Matter, Person, acknowledged).
on_hold(Matter) :- _oat_ack_in_force(Matter, _, _).
on_hold(Matter) :- dismissed(Matter, _).
lapsed(Matter, Person, -Left / 60) :- _oat_ack_timed(Matter, Person, _, Left), not on_hold(Matter).

%% Replies

proposition(now_acknowledged(what, number(minutes))).
proposition(now_snoozed(what, number(minutes))).
proposition(now_handed_over(what, person)).
proposition(now_closed(what)).
proposition(now_open(what)).
proposition(held_by(what, how, person)).
proposition(handed_to_you(what, person)).

% Each command gets one reply, which says all that it covered.
single_digest(reply(Act)) :- _oat_ack_command(Act, _, _, _).
digest_item(reply(Act), Matter, Name, Content) :-
    _oat_ack_covers(Act, How, Matter), How != listed, open_matter(Matter, Name, Content).
digest_item(reply(Act), Matter, Name, Content) :-
    _oat_ack_covers(Act, listed, Matter), open_matter(Matter, Name, Content), not _oat_ack_running(Matter, _, _).
digest_item(reply(Act), Matter, Name, held_by(Content, How, Person)) :-
    _oat_ack_covers(Act, listed, Matter), open_matter(Matter, Name, Content), _oat_ack_running(Matter, Person, How).

_oat_ack_done(Act, How, What) :- grouped(reply(Act), _, What), _oat_ack_command(Act, How, _, _).
_oat_ack_minutes(Act, (Seconds + 59) / 60) :- _oat_ack_length(Act, Seconds).

% Whoever gave a command is told what it covered.
_oat_ack_reply(Act, confirmation, now_acknowledged(What, Minutes)) :-
    _oat_ack_done(Act, acknowledged, What), _oat_ack_minutes(Act, Minutes).
_oat_ack_reply(Act, confirmation, now_snoozed(What, Minutes)) :-
    _oat_ack_done(Act, snoozed, What), _oat_ack_minutes(Act, Minutes).
_oat_ack_reply(Act, confirmation, now_handed_over(What, Other)) :-
    _oat_ack_done(Act, handed_over, What), _oat_ack_recipient(Act, Other).
_oat_ack_reply(Act, confirmation, now_closed(What)) :- _oat_ack_done(Act, closed, What).

% Someone has asked what is open.
_oat_ack_reply(Act, answer, now_open(What)) :- _oat_ack_done(Act, listed, What).
_oat_ack_reply(Act, answer, nothing_open) :- _oat_ack_heeded(Act, listed, _, _), not open_matter(_, _, _).

% Whoever gave a command that changed nothing is told why.
_oat_ack_reply(Act, repair, Mistake) :- _oat_ack_mistake(Act, Mistake).

% Each command is answered with what it covered, or with why it changed nothing.
_oat_ack_speech(speak(Person, Type, Content, plain), Act) :-
    _oat_ack_reply(Act, Type, Content), _oat_ack_speaker(Act, Person), Person != none.
in_response_to(Speech, Act) :- _oat_ack_speech(Speech, Act).

% Whoever is handed a matter is told, and may then acknowledge it.
_oat_ack_notice(speak(Other, escalation, handed_to_you(What, Person), plain), Act) :-
    grouped(reply(Act), _, What), _oat_ack_recipient(Act, Other), _oat_ack_speaker(Act, Person), Other != Person.

_oat_ack_option(Speech, Act) :- _oat_ack_speech(Speech, Act).
_oat_ack_option(Speech, Act) :- _oat_ack_notice(Speech, Act).
speech_offer(Speech, Act) :- _oat_ack_option(Speech, Act).
speech_offer(Speech, Matter) :- _oat_ack_option(Speech, Act), in_group(reply(Act), _, Matter).

% People want to know what their words have done.
effect(Speech, Person, Horizon, 10, answered) :-
    _oat_ack_option(Speech, Act), _oat_ack_speaker(Act, Person), attachment(Person, Horizon, _).

% A stranger has no attachment, and is told for the responders' sake.
effect(Speech, Responder, Horizon, 1, answered) :-
    _oat_ack_speech(Speech, Act), _oat_ack_mistake(Act, not_a_responder),
    responder(Responder), attachment(Responder, Horizon, _).

%% Words

default_phrase(now_acknowledged, plain, "Acknowledged for {minutes} min: {what}.").
default_phrase(now_snoozed, plain, "Snoozed for {minutes} min: {what}.").
default_phrase(now_handed_over, plain, "Handed over to {person}: {what}.").
default_phrase(now_closed, plain, "Closed on your word: {what}.").
default_phrase(now_open, plain, "Open now: {what}.").
default_phrase(held_by, plain, "{what} ({how:words}: {person})").
default_phrase(handed_to_you, plain, "{person} has handed this over to you: {what}. Please acknowledge.").
default_phrase(nothing_open, plain, "Nothing is open.").
default_phrase(unknown_subject, plain, "No open incident is called {subject}{? on {instance}}.").
default_phrase(unknown_responder, plain, "That changes nothing, since {person} is not one of my responders.").
default_phrase(not_a_responder, plain, "That changes nothing, since {to} is not one of my responders.").
default_phrase(nothing_to_cover, plain, "That changes nothing: no message that has reached you waits for an answer.").
default_phrase(snooze_too_long, plain, "That changes nothing: a snooze lasts from a second to a week.").
default_phrase(which_to_close, plain, "More than one is open. Please name the one to resolve.").
default_phrase(ownership, reason, "{person} had it").

#program act.

ownership(hold_on(Matter), Matter, Person, Act, How, Seconds) :-
    _oat_ack_new(Matter, Person, Act, How, Seconds), not _oat_ack_gone(Matter).

% A hold ends with its matter.
_oat_ack_gone(Matter) :- _oat_ack_new(Matter, _, _, _, _), dismissed(Matter, _).
ended(Hold) :- ownership(Hold, Matter, _, _, _, _), ended(Matter).
