% Trust: how far each party can be relied on, from 0 to 100.
%
% Reads   trust_event(Party, Kind, Ground)   something that bears on Party; it counts once for each Ground
%         trust_step(Kind, Delta)            what a kind of event is worth, in place of the default
%         initial_trust(Party, Level)        where a party starts, in place of 50
%         acquaintance(Party)                a party to rate before it has spoken
%         needs_trust(Party)                 the same, for a library, since authors read acquaintance/1
%         proved_false(Content), proved_true(Content), assertive(SpeechType)
% Gives   trust(Party, Level)                a change shows in the next cycle, so a belief may rest on it
% Lifts   trust_change, reputation

#defined trust_event/3.
#defined trust_step/2.
#defined initial_trust/2.
#defined acquaintance/1.
#defined proved_false/1.
#defined proved_true/1.

proposition(trust_change(party, kind, number(delta), because)).
proposition(reputation(party, number(level), set(changes))).
standing(trust_change).
standing(reputation, party).
_oat_private(trust_change; reputation).

%% The present level

% Whoever speaks is rated, as is anyone that the author names.
needs_trust(Party) :- speech_act(_, Party, _, _, _), Party != "Self".
needs_trust(Party) :- acquaintance(Party).

% Trust is the party's reputation, or else the author's opening level, or else 50.
trust(Party, Level) :- reputation(_, Party, Level, _).
trust(Party, Level) :- initial_trust(Party, Level), not reputation(_, Party, _, _).
trust(Party, 50) :- needs_trust(Party), not initial_trust(Party, _), not reputation(_, Party, _, _).

%% Assertions put to the test

% These kinds of speech commit the speaker to the truth of their content.
assertive(assertion; report; warning; answer).

% What has been found out about a content.
_oat_verdict(Content, falsehood) :- proved_false(Content).
_oat_verdict(Content, confirmed) :- proved_true(Content).

% A verdict counts for or against whoever asserted that content, now or within memory.
trust_event(Party, Kind, Act) :-
    _oat_verdict(Content, Kind), speech_act(Act, Party, Type, Content, _), assertive(Type).
trust_event(Party, Kind, Act) :-
    _oat_verdict(Content, Kind), past(speech_act(Act, Party, Type, Content, _), _), assertive(Type).

%% What has been counted

% An event is not counted again while it lasts, or while its count is remembered.
_oat_standing_trust_change(Change, Party, Kind, Ground) :- trust_change(Change, Party, Kind, _, Ground).
_oat_event_already_counted(Party, Kind, Ground) :- trust_change(_, Party, Kind, _, Ground).
_oat_event_already_counted(Party, Kind, Ground) :- past(trust_change(_, Party, Kind, _, Ground), _).

#program act.

%% Changes

% Trust is lost faster than it is won.
_oat_default_trust_step(breach, -30; falsehood, -20; revoked, -10; kept, 5; confirmed, 5).

% An event may arise in any phase, this one included.
_oat_new_trust_event(Party, Kind, Ground) :-
    trust_event(Party, Kind, Ground), Party != "Self", not _oat_event_already_counted(Party, Kind, Ground).

% A new event is worth the author's step for its kind, or else the usual one.
_oat_trust_delta(Party, Kind, Delta, Ground) :- _oat_new_trust_event(Party, Kind, Ground), trust_step(Kind, Delta).
_oat_trust_delta(Party, Kind, Delta, Ground) :-
    _oat_new_trust_event(Party, Kind, Ground), _oat_default_trust_step(Kind, Delta), not trust_step(Kind, _).

% Each change is recorded with its ground, and stands until its event is over.
trust_change(change(Party, Kind, Ground), Party, Kind, Delta, Ground) :- _oat_trust_delta(Party, Kind, Delta, Ground).
member(_oat_trust_changes_set(Party), change(Party, Kind, Ground)) :- _oat_trust_delta(Party, Kind, _, Ground).
ended(Change) :- _oat_standing_trust_change(Change, Party, Kind, Ground), not trust_event(Party, Kind, Ground).

% The changes start from the present level, which is 50 for a stranger.
_oat_trust_before(Party, Level) :- _oat_trust_delta(Party, _, _, _), trust(Party, Level).
_oat_trust_before(Party, 50) :- _oat_trust_delta(Party, _, _, _), not trust(Party, _).
_oat_trust_after(Party, Level + Sum) :-
    _oat_trust_before(Party, Level), Sum = #sum { Delta, Kind, Ground : _oat_trust_delta(Party, Kind, Delta, Ground) }.

% The new reputation, held within 0 and 100, replaces the old.
reputation(standing_of(Party), Party, (|Level| - |Level - 100| + 100) / 2, _oat_trust_changes_set(Party)) :-
    _oat_trust_after(Party, Level).
