% What could be said about each incident, and what saying it would do.
%
% Reads   open/4, closed/2, evidence/2, said/5, informed/2, owner/2, misunderstood/3 (incidents.lp); weights.lp
% Gives   speech to the responders, with its effects. No rule here says when to speak: the scores do.

% Every option rests on its incident and the latest sign of it.
subordinate(Speech) :- option(Speech, _).
about(Speech, Incident) :- option(Speech, Incident).
about(Speech, Sign) :- option(Speech, Incident), evidence(Incident, Sign).

% Being interrupted costs the hearer, and more so in a louder manner.
effect(speak(To, Type, Content, Manner), To, now, -Cost, interruption) :-
    option(speak(To, Type, Content, Manner), _), manner(Manner, _, Cost).

%% The first word

% An incident that nobody has heard of or taken on may be announced to whoever is on call.
unannounced(Incident, Gravity, What) :-
    open(Incident, _, Gravity, What), not informed(Incident, _), not owner(Incident, _).
warning(speak(To, warning, trouble(What, Incident), Manner), Incident, Gravity * Reach) :-
    unannounced(Incident, Gravity, What), on_call(To), manner(Manner, Reach, _).
option(Speech, Incident) :- warning(Speech, Incident, _).

% The service gains by the gravity of the trouble and the chance that the words get through.
effect(Speech, "Service", now, Gain, attention) :- warning(Speech, _, Gain).

%% Following up and escalating

% Trouble that goes on after a warning, with nobody on it, is unattended.
unattended(Incident, Gravity, What, Minutes) :-
    open(Incident, active, Gravity, What), said(Incident, _, warning, _, Minutes), not owner(Incident, _).

% A person has been out of touch since the last word to them, or else since the warning. A week is enough.
out_of_touch(Incident, To, Minutes) :-
    unattended(Incident, _, _, _), responder(To),
    Minutes = #min { Since : said(Incident, To, _, _, Since);
                     Since : said(Incident, _, warning, _, Since); 10000 }.

% More words are a reminder to one who knows, and an escalation to one who does not.
kind(Incident, To, reminder) :- informed(Incident, To).
kind(Incident, To, escalation) :- out_of_touch(Incident, To, _), not informed(Incident, To).

% A manner that a person has ignored keeps only part of its reach, and a softer one has none.
ignored(Incident, To, Manner) :- said(Incident, To, _, Manner, _).
too_soft(Incident, To, Manner) :-
    ignored(Incident, To, Louder), manner(Louder, More, _), manner(Manner, Less, _), Less < More.
reach(Incident, To, Manner, Reach * 100) :-
    out_of_touch(Incident, To, _), manner(Manner, Reach, _), not ignored(Incident, To, Manner).
reach(Incident, To, Manner, Reach * Percent) :-
    ignored(Incident, To, Manner), manner(Manner, Reach, _), reach_when_ignored(Percent).

% The gain grows with the time out of touch. After `patience` minutes it equals that of a first word.
follow_up(speak(To, Type, still_open(What, Minutes, Incident), Manner), Incident, Gain) :-
    unattended(Incident, Gravity, What, Minutes), out_of_touch(Incident, To, Since), kind(Incident, To, Type),
    reach(Incident, To, Manner, Reach), not too_soft(Incident, To, Manner), patience(Patience),
    Gain = Gravity * Reach * Since / Patience / 100.
option(Speech, Incident) :- follow_up(Speech, Incident, Gain), Gain > 0.
effect(Speech, "Service", now, Gain, attention) :- follow_up(Speech, _, Gain), 0 < Gain, Gain <= 1000.
effect(Speech, "Service", now, 1000, attention) :- follow_up(Speech, _, Gain), Gain > 1000.

%% Last words

% Those who were told of an incident may be told how it ended. After a wrong warning, that is a correction.
news(Incident, To, correction, false_alarm(Metric)) :-
    closed(Incident, false_alarm(Metric)), informed(Incident, To).
news(Incident, To, all_clear, Outcome) :-
    closed(Incident, Outcome), informed(Incident, To), not closed(Incident, false_alarm(_)).

% While it lasts, they may be told that someone else has taken it on.
news(Incident, To, stand_down, taken(What, Person)) :-
    open(Incident, _, _, What), owner(Incident, Person), informed(Incident, To), not owner(Incident, To).

% News is news once, and spares its hearer some worry.
fresh(speak(To, Type, Content, plain), Incident) :-
    news(Incident, To, Type, Content), not said(Incident, To, Type, _, _).
option(Speech, Incident) :- fresh(Speech, Incident).
effect(speak(To, Type, Content, plain), To, now, Relief, relief) :-
    fresh(speak(To, Type, Content, plain), _), relief(Type, Relief).

%% Repair

% One whose acknowledgment had no effect may be told, lest they think that the matter is settled.
repair(speak(Person, repair, Mistake, plain), Act) :- misunderstood(Act, Person, Mistake).
subordinate(Speech) :- repair(Speech, _).
about(Speech, Act) :- repair(Speech, Act).
in_response_to(Speech, Act) :- repair(Speech, Act).
effect(Speech, "Service", now, Relief, relief) :- repair(Speech, _), relief(repair, Relief).
