% What is wrong, who knows of it, and who has taken it on.
%
% Reads   symptom (from the sensor), alert, speech_act; severity/2, responder/1, blip/1 (weights.lp)
% Gives   open(Incident, State, Gravity, What), closed(Incident, Outcome), evidence(Incident, Sign),
%         said(Incident, To, Type, Manner, Minutes), informed(Incident, To), owner(Incident, Person),
%         misunderstood(Act, Person, Mistake)
% Lifts   incident, ownership

% Nothing is remembered but what stands, so one quiet row is just like another.
memory(0).

%% Signs of trouble

proposition(symptom(text(metric), state, number(surprise), number(readings), text(value), text(usual))).
proposition(alert(text(name), text(status), text(severity),
                  text(summary), text(fingerprint), text(instance))).
standing(symptom, metric).
standing(alert).

% A metric's episode is as grave as it was surprising.
sign(Sign, (metric, Metric, none), State, Surprise, excursion(Metric, Value, Usual)) :-
    symptom(Sign, Metric, State, Surprise, _, Value, Usual).

% An alert is known by its fingerprint, or else by its name and instance.
source(Sign, (fingerprint, Print, none)) :- alert(Sign, _, _, _, _, Print, _), Print != none.
source(Sign, (alert, Name, Instance)) :- alert(Sign, Name, _, _, _, none, Instance).

% It is active until it is resolved, and a severity that has no entry counts as `other`.
is_resolved(Sign) :- alert(Sign, _, ("resolved"; "Resolved"; "RESOLVED"), _, _, _, _).
alert_state(Sign, over) :- is_resolved(Sign).
alert_state(Sign, active) :- source(Sign, _), not is_resolved(Sign).
gravity(Sign, Gravity) :- alert(Sign, _, _, Severity, _, _, _), severity(Severity, Gravity).
gravity(Sign, Gravity) :-
    alert(Sign, _, _, Severity, _, _, _), not severity(Severity, _), severity(other, Gravity).

% Of two alerts from a source the newer counts. Within a cycle, the firing and then the graver one does.
earlier(Sign) :- past(alert(Sign, _, _, _, _, _, _), _).
rank(Sign, (0, 0, 0, Sign)) :- earlier(Sign).
rank(Sign, (1, 0, 0, Sign)) :- alert_state(Sign, over), not earlier(Sign).
rank(Sign, (1, 1, Gravity, Sign)) :- alert_state(Sign, active), gravity(Sign, Gravity), not earlier(Sign).
superseded(Sign) :-
    source(Sign, Source), source(Other, Source), rank(Sign, Rank), rank(Other, Higher), Higher > Rank.
ended(Sign) :- superseded(Sign).
sign(Sign, Source, State, Gravity, firing(Name, Instance, Summary)) :-
    alert(Sign, Name, _, _, Summary, _, Instance), not superseded(Sign),
    source(Sign, Source), alert_state(Sign, State), gravity(Sign, Gravity).

%% Incidents

proposition(incident(kind, text(key), text(instance))).
standing(incident).

% A source has one incident for as long as its trouble lasts.
lasting(active; easing).
incident(trouble_at(Kind, Key, Instance), Kind, Key, Instance) :-
    sign(_, (Kind, Key, Instance), State, _, _), lasting(State).
evidence(Incident, Sign) :-
    incident(Incident, Kind, Key, Instance), sign(Sign, (Kind, Key, Instance), _, _, _).
open(Incident, State, Gravity, What) :-
    evidence(Incident, Sign), sign(Sign, _, State, Gravity, What), lasting(State).

% A reading or two that went away unaided was no trouble after all.
mistaken(Sign) :- symptom(Sign, _, over, _, Readings, _, _), blip(Most), Readings <= Most.

% An incident ends as a mistake, at a new level, or back to normal.
closed(Incident, false_alarm(Metric)) :-
    evidence(Incident, Sign), mistaken(Sign), symptom(Sign, Metric, _, _, _, _, _).
closed(Incident, new_level(Metric, Value, Usual)) :-
    evidence(Incident, Sign), symptom(Sign, Metric, shifted, _, _, Value, Usual).
closed(Incident, recovered(Metric, Value)) :-
    evidence(Incident, Sign), symptom(Sign, Metric, over, _, _, Value, _), not mistaken(Sign).
closed(Incident, resolved(Name, Instance)) :-
    evidence(Incident, Sign), sign(Sign, _, over, _, firing(Name, Instance, _)).

%% Who knows

% The agent's own words about an incident stay visible while it stands.
message(Incident, Message) :-
    incident(Incident, _, _, _), did(Message, speak(_, _, _, _)), refers(Message, about, Incident).
said(Incident, To, Type, Manner, Seconds / 60) :-
    message(Incident, Message), did(Message, speak(To, Type, _, Manner)), age(Message, Seconds).
informed(Incident, To) :- said(Incident, To, _, _, _).

%% Who has taken it on

proposition(handling(text(subject), text(instance))).
proposition(ownership(incident, person, because)).
standing(ownership, incident).

% These are ways for a responder to acknowledge.
acknowledging(acknowledgment; acknowledgement; acknowledge; ack; accept).
acknowledgment(Act, Person, Content, Answered) :-
    speech_act(Act, Person, Type, Content, Answered), acknowledging(Type), responder(Person).

% It may name an incident, as `handling` or as bare text. Clingo sorts text just below tuples.
naming(Act, Name, Instance) :- acknowledgment(Act, _, handling(Name, Instance), _), Name != none.
naming(Act, Name, none) :- acknowledgment(Act, _, Name, _), "" <= Name, Name < (0,).
names(Act) :- naming(Act, _, _).

% An acknowledgment covers what it names, or else what it answers, or else all that has been announced.
subject(Incident, Name, none) :- open(Incident, _, _, (excursion(Name, _, _); firing(Name, _, _))).
subject(Incident, Name, Instance) :- open(Incident, _, _, firing(Name, Instance, _)).
covers(Act, Incident) :- naming(Act, Name, Instance), subject(Incident, Name, Instance).
covers(Act, Incident) :- acknowledgment(Act, _, _, Message), message(Incident, Message), not names(Act).
covers(Act, Incident) :- acknowledgment(Act, _, _, none), informed(Incident, _), not names(Act).
ownership(taken_by(Incident, Act), Incident, Person, Act) :-
    covers(Act, Incident), acknowledgment(Act, Person, _, _).
owner(Incident, Person) :- ownership(_, Incident, Person, _).

% A name that fits nothing open is probably a slip.
misunderstood(Act, Person, unknown_subject(Name, Instance)) :-
    acknowledgment(Act, Person, _, _), naming(Act, Name, Instance), not subject(_, Name, Instance).

% Nobody else's word stops the calls.
misunderstood(Act, Person, not_a_responder) :-
    speech_act(Act, Person, Type, _, _), acknowledging(Type), not responder(Person), Person != none.

#program act.

%% Forgetting

% What is closed is let go, unless a full bundle may have crowded out a last word on it.
crowded :- subordinate_limit(Most), #count { To, Content : do(speak(To, _, Content, _)) } >= Most.
ended(Sign) :- sign(Sign, _, State, _, _), not lasting(State), not crowded.
ended(Incident) :- closed(Incident, _), not crowded.
ended(Ownership) :- ownership(Ownership, Incident, _, _), closed(Incident, _), not crowded.
