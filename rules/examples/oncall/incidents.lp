% The incidents: which are open, who knows of each, and when each is forgotten.
%
% Reads   signs.lp; weights.lp; on_hold/1, dismissed/2 (acknowledgments); waiting/2, taken_back/1 (delivery)
% Gives   open(Incident, State, Gravity, What), closed(Incident, Outcome), evidence(Incident, Sign),
%         said(Incident, To, Type, Minutes), informed(Incident, To), overshadowed(Incident), doubtful(Incident)
% Lifts   incident

#include "oat/acknowledgments.lp".

% An incident goes back to its first sign. Its `history` is `again` or `worse` if it follows one that was told.
proposition(incident(kind, text(key), text(instance), first, history)).
standing(incident).

#program observe.

earlier_incident(Incident, (Kind, Key, Instance), History) :- incident(Incident, Kind, Key, Instance, _, History).
message_age(Message, Seconds) :-
    earlier_incident(Incident, _, _), refers(Message, about, Incident), age(Message, Seconds).

#program base.

%% Who knows

% The agent's own words about an incident stay visible while it stands.
message(Incident, Message) :-
    earlier_incident(Incident, _, _), did(Message, speak(_, _, _, _)), refers(Message, about, Incident),
    not taken_back(Message).
said(Incident, To, Type, Seconds / 60) :-
    message(Incident, Message), did(Message, speak(To, Type, _, _)), message_age(Message, Seconds).

informing(warning; reminder; escalation; update).
informed(Incident, To) :- said(Incident, To, Type, _), informing(Type).
declared_over(Incident) :- said(Incident, _, (all_clear; correction), _).

%% Opening

lasting(active; easing).

% Trouble that returns is a new incident, unless those who know believe that it never stopped and nobody has it.
resumes(Source) :- restarted(Source), replaces(_, Old, Source), is_resolved(Old).
replaced(Incident, again) :-
    earlier_incident(Incident, Source, _), sign(_, Source, active, _, _), declared_over(Incident).
replaced(Incident, again) :- earlier_incident(Incident, Source, _), restarted(Source), not resumes(Source).
replaced(Incident, again) :- earlier_incident(Incident, Source, _), resumes(Source), ownership(_, Incident, _, _, _, _).
replaced(Incident, worse) :- earlier_incident(Incident, Source, _), worsened(Source), informed(Incident, _).

continuing(Incident, Source) :- earlier_incident(Incident, Source, _), not replaced(Incident, _).
opening(Sign, Source) :- sign(Sign, Source, active, _, _), not continuing(_, Source).

% An outage whose resolve overtook its firing is an incident too, although it is over.
opening(Sign, Source) :- sign(Sign, Source, over, 10, _), trails(_, Sign), not continuing(_, Source).

% A new incident is worse if a lesser one of its series was told, and is `again` if the last had an all clear.
is_worse(Sign) :- opening(Sign, Source), earlier_incident(Incident, Source, _), replaced(Incident, worse).
is_worse(Sign) :-
    opening(Sign, _), series(Sign, Series), series(Lesser, Series), gravity(Sign, More), gravity(Lesser, Less),
    More > Less, source(Lesser, Source), earlier_incident(Incident, Source, _), informed(Incident, _).
is_again(Sign) :- opening(Sign, Source), resumes(Source), earlier_incident(Incident, Source, _), informed(Incident, _).
begins(Sign, Source, worse) :- opening(Sign, Source), is_worse(Sign).
begins(Sign, Source, again) :- opening(Sign, Source), is_again(Sign), not is_worse(Sign).
begins(Sign, Source, none) :- opening(Sign, Source), not is_again(Sign), not is_worse(Sign).
incident(trouble_from(Sign), Kind, Key, Instance, Sign, History) :- begins(Sign, (Kind, Key, Instance), History).

evidence(trouble_from(Sign), Sign) :- opening(Sign, _).
evidence(Incident, Sign) :- continuing(Incident, Source), sign(Sign, Source, _, _, _).
history(trouble_from(Sign), History) :- begins(Sign, _, History).
history(Incident, History) :- earlier_incident(Incident, _, History).

open(Incident, State, Gravity, What) :- evidence(Incident, Sign), sign(Sign, _, State, Gravity, What), lasting(State).
name(Incident, Name) :- evidence(Incident, Sign), sign_name(Sign, Name, _).

% People may pick an incident out by its name and by the value of any label. A host needs no port.
open_matter(Incident, Name, Brief) :- open(Incident, _, _, _), evidence(Incident, Sign), sign_name(Sign, Name, Brief).
digest_label(Incident, Label) :- evidence(Incident, Sign), sign_label(Sign, Label).
matter_place(Incident, Value) :- speech_act(_, _, _, _, _), digest_label(Incident, label(_, Value)).
matter_place(Incident, Host) :-
    speech_act(_, _, _, _, _), digest_label(Incident, label("instance", Address)),
    Host = @capture(Address, "^(.+):[0-9]+$"), Host != none.

%% One trouble at two severities

in_series(Incident, Series, Gravity) :- evidence(Incident, Sign), series(Sign, Series), gravity(Sign, Gravity).
open_sibling(Incident, Other, Gravity - Own) :-
    in_series(Incident, Series, Own), in_series(Other, Series, Gravity), Gravity != Own, open(Other, _, _, _).

% The graver speaks for both.
overshadowed(Incident) :- open_sibling(Incident, _, Graver), Graver > 0.

%% Closing

% While the series fires at another severity there is no all clear.
over(Incident, Outcome) :- evidence(Incident, Sign), outcome(Sign, Outcome).
closed(Incident, Outcome) :- over(Incident, Outcome), not open_sibling(Incident, _, _).
eases_to(Incident, Lesser) :-
    over(Incident, _), open_sibling(Incident, Lesser, _), not overshadowed(Incident), not overshadowed(Lesser).

% An all clear that has not gone out is taken back when the trouble returns.
outdated_speech(Message) :-
    message(Incident, Message), did(Message, speak(_, all_clear, _, _)), not closed(Incident, _).

% A source that should repeat itself, and has not, may have been silenced or may have ended unseen.
unheard_for(Incident, Seconds / 60) :- evidence(Incident, Sign), age(Sign, Seconds).
doubtful(Incident) :-
    evidence(Incident, Sign), expects_repeats(Sign), unheard_for(Incident, Minutes), doubt_after(Most), Minutes >= Most.

% "No" to the question whether it is still a problem closes it.
denied(Incident, Person) :-
    speech_act(_, Person, decline, _, Question), responder(Person), message(Incident, Question),
    did(Question, speak(_, question, still_a_problem(_, _), _)), doubtful(Incident).
closed_by(Incident, Person) :- denied(Incident, Person).
closed_by(Incident, Person) :- dismissed(Incident, Person).

#program act.

%% Forgetting

% A last word may still be owed, or be on its way.
crowded :- subordinate_limit(Most), #count { To, Content : do(speak(To, _, Content, _)) } >= Most.
just_told(Incident) :- do(speak(To, all_clear, What, Manner)), about(speak(To, all_clear, What, Manner), Incident).
unsettled(Incident) :- over(Incident, _), crowded.
unsettled(Incident) :- over(Incident, _), message(Incident, Message), waiting(Message, _).

% A resolved alert is kept for a while, to know a late copy or a return for what it is.
kept(Sign) :- alert_state(Sign, over), age(Sign, Seconds), flapping_within(Minutes), Seconds < 60 * Minutes.
unsettled(Incident) :- closed(Incident, _), evidence(Incident, Sign), kept(Sign).
unsettled(Incident) :- just_told(Incident), evidence(Incident, Sign), alert_state(Sign, over).

abandoned(Incident) :- doubtful(Incident), unheard_for(Incident, Minutes), forget_after(Most), Minutes >= Most.

forgotten(Incident) :- over(Incident, _), not unsettled(Incident).
forgotten(Incident) :- replaced(Incident, _).
forgotten(Incident) :- closed_by(Incident, _).
forgotten(Incident) :- abandoned(Incident), not on_hold(Incident).
ended(Incident) :- forgotten(Incident).

ended(Sign) :- forgotten(Incident), evidence(Incident, Sign), open(Incident, _, _, _).
needed(Sign) :- evidence(Incident, Sign), not forgotten(Incident).
ended(Sign) :- sign(Sign, _, State, _, _), State != active, not needed(Sign), not kept(Sign), not is_heartbeat(Sign).
