% The signs of trouble: alerts, the sensor's symptoms, and what has stopped arriving.
%
% Reads   alert, alerts_lost; symptom, reporting and arrival (from the sensor); weights.lp
% Gives   sign(Sign, Source, State, Gravity, What)    the one current sign from each source
%         sign_name(Sign, Name, Brief), sign_label(Sign, Label), series(Sign, Series), outcome(Sign, Outcome)
%         restarted(Source), worsened(Source), expects_repeats(Sign)

#include "oat/data.lp".
#include "oat/set_aside.lp".

% Nothing is remembered but what stands, so one quiet row is just like another.
memory(0).

%% Metrics

proposition(symptom(text(metric), state, number(surprise), number(readings), text(value), text(usual))).
proposition(reporting(text(metric), state, number(minutes))).
standing((symptom; reporting), metric).

% A metric's episode is as grave as it was surprising.
sign(Sign, (metric, Metric, none), State, Surprise, excursion(Metric, Value, Usual)) :-
    symptom(Sign, Metric, State, Surprise, _, Value, Usual).
sign_name(Sign, Metric, Metric) :- symptom(Sign, Metric, _, _, _, _, _).

% It ends as a mistake, at a new level, or back to normal. A reading or two that went away was no trouble.
mistaken(Sign) :- symptom(Sign, _, over, _, Readings, _, _), blip(Most), Readings <= Most.
outcome(Sign, false_alarm(Metric)) :- mistaken(Sign), symptom(Sign, Metric, _, _, _, _, _).
outcome(Sign, new_level(Metric, Value, Usual)) :- symptom(Sign, Metric, shifted, _, _, Value, Usual).
outcome(Sign, recovered(Metric, Value)) :- symptom(Sign, Metric, over, _, _, Value, _), not mistaken(Sign).

% A metric that has stopped is trouble until it reports again.
reporting_state(stopped, active; resumed, over).
sign(Sign, (reporting, Metric, none), State, Gravity, stopped(Metric)) :-
    reporting(Sign, Metric, Reporting, _), reporting_state(Reporting, State), absence(stopped_metric, Gravity).
sign_name(Sign, Metric, Metric) :- reporting(Sign, Metric, _, _).
outcome(Sign, resumed(Metric)) :- reporting(Sign, Metric, resumed, _).

%% Alerts

proposition(alert(text(name), text(status), text(severity), text(summary), text(fingerprint), text(instance),
                  set(labels), text(runbook), text(starts_at), text(ends_at))).
proposition(label(text(name), text(value))).
standing(alert).

% An alert is known by its fingerprint, or else by its name and instance.
source(Alert, (fingerprint, Print, none)) :- alert(Alert, _, _, _, _, Print, _, _, _, _, _), Print != none.
source(Alert, (alert, Name, Instance)) :- alert(Alert, Name, _, _, _, none, Instance, _, _, _, _).

is_resolved(Alert) :- alert(Alert, _, Status, _, _, _, _, _, _, _, _), @lower(Status) = resolved.
is_firing(Alert) :- source(Alert, _), not is_resolved(Alert).
is_heartbeat(Alert) :- alert(Alert, Name, _, _, _, _, _, _, _, _, _), heartbeat(Name).
is_earlier(Alert) :- past(alert(Alert, _, _, _, _, _, _, _, _, _, _), _).

starts(Alert, Time) :- alert(Alert, _, _, _, _, _, _, _, _, Time, _), Time != none.
ends(Alert, Time) :- alert(Alert, _, _, _, _, _, _, _, _, _, Time), Time != none, is_resolved(Alert).

% A severity is known by all its text, its first word, or its number, as in "Priority-01". Any other counts as `other`.
alert_severity(Alert, Severity) :- alert(Alert, _, _, Severity, _, _, _, _, _, _, _).
spelled(Severity, @lower(Severity)) :- alert_severity(_, Severity), Severity != none.
severity_pattern("([a-z0-9]+)"; "^\\W*(?:p|prio|priority|s|sev|severity)[\\W_]*0*([0-9]+)\\b").
severity_part(Severity, @capture(Text, Pattern)) :-
    spelled(Severity, Text), not severity(Text, _), severity_pattern(Pattern).
listed_gravity(Severity, Gravity) :- spelled(Severity, Text), severity(Text, Gravity).
listed_gravity(Severity, Gravity) :- severity_part(Severity, Part), Part != none, severity(Part, Gravity).
gravity(Alert, Gravity) :- alert_severity(Alert, Severity), listed_gravity(Severity, Gravity).
gravity(Alert, Gravity) :- alert_severity(Alert, Severity), not listed_gravity(Severity, _), severity(other, Gravity).

%% Duplicates and disorder

rival(Alert, Other) :- source(Alert, Source), not is_earlier(Alert), source(Other, Source), Other != Alert.
starts_later(Alert, Other) :- rival(Alert, Other), starts(Alert, Late), starts(Other, Early), earlier(Early, Late).

% An outage that began after the last word of another is the later one, whatever start a wrong clock gave that.
proposition(arrival(text(time), text(year_before))).
predates(Alert, Other) :- rival(Alert, Other), starts(Alert, Early), starts(Other, Late), earlier(Early, Late).
recent_start(Alert, Start, Time) :-
    predates(Alert, _), starts(Alert, Start), arrival(_, Time, Bound), earlier(Bound, Start), not earlier(Time, Start).
corrects(Alert, Other) :-
    predates(Alert, Other), is_firing(Alert), recent_start(Alert, Start, Time), age(Other, Seconds),
    @seconds_between(Start, Time) < Seconds.
starts_later(Alert, Other) :- corrects(Alert, Other).

% Word of an earlier outage says nothing of a later one.
outdated(Alert) :- predates(Alert, Other), not corrects(Alert, Other).
outdated(Alert) :-
    rival(Alert, Other), not starts(Alert, _), ends(Alert, Early), starts(Other, Late), earlier(Early, Late).

% An outage is resolved once, and a copy of its firing may trail a little behind that.
outdated(Alert) :-
    rival(Alert, Other), is_resolved(Alert), is_resolved(Other), is_earlier(Other), not starts_later(Alert, Other).
trails(Alert, Other) :-
    rival(Alert, Other), is_firing(Alert), is_resolved(Other), starts(Alert, Time), starts(Other, Time),
    age(Other, Seconds), straggling(Minutes), Seconds < 60 * Minutes, not is_heartbeat(Alert).
outdated(Alert) :- trails(Alert, _).

% Prometheus also keeps a start time across a lost connection, so such a copy is a doubt until a resolve follows it.
proposition(late_firing(resolve)).
standing(late_firing, resolve).
late_firing(behind(Resolve), Resolve) :- trails(_, Resolve), is_earlier(Resolve), gravity(Resolve, 10).
suspect(Resolve) :- earlier_doubt(Doubt, Resolve), age(Doubt, Seconds), straggling(Minutes), Seconds >= 60 * Minutes.
ended(Doubt) :- earlier_doubt(Doubt, Resolve), rival(Alert, Resolve), not trails(Alert, Resolve).
ended(Doubt) :- earlier_doubt(Doubt, Resolve), suspect(Resolve).

% A copy of a heartbeat is no further beat.
outdated(Alert) :-
    rival(Alert, Other), is_heartbeat(Alert), is_firing(Alert), is_firing(Other), is_earlier(Other),
    age(Other, Seconds), Seconds < 30.

% Of the rest, the newer counts. Within a cycle, the firing and then the graver one does.
rank(Alert, (0, 0, 0, Alert)) :- source(Alert, _), is_earlier(Alert).
rank(Alert, (1, 0, 0, Alert)) :- is_resolved(Alert), not is_earlier(Alert), not outdated(Alert).
rank(Alert, (1, 1, Gravity, Alert)) :-
    is_firing(Alert), gravity(Alert, Gravity), not is_earlier(Alert), not outdated(Alert).
superseded(Alert) :- outdated(Alert).
superseded(Alert) :- rival(Other, Alert), rank(Alert, Rank), rank(Other, Higher), Higher > Rank.
current(Alert, Source) :- source(Alert, Source), not superseded(Alert).
ended(Alert) :- superseded(Alert).

replaces(Alert, Old, Source) :- current(Alert, Source), is_firing(Alert), rival(Alert, Old), is_earlier(Old).

%% Alerts as signs

alert_state(Alert, active) :- is_firing(Alert), not is_heartbeat(Alert).
alert_state(Alert, over) :- is_resolved(Alert), not is_heartbeat(Alert).
sign(Alert, Source, State, Gravity, firing(Name, Instance, Summary, Labels, Runbook)) :-
    current(Alert, Source), alert_state(Alert, State), gravity(Alert, Gravity),
    alert(Alert, Name, _, _, Summary, _, Instance, Labels, Runbook, _, _).
outcome(Alert, resolved(Name, Instance, Labels)) :-
    alert_state(Alert, over), alert(Alert, Name, _, _, _, _, Instance, Labels, _, _, _).
expects_repeats(Alert) :- alert_state(Alert, active).

sign_name(Alert, Name, named(Name, Instance, Labels)) :- alert(Alert, Name, _, _, _, _, Instance, Labels, _, _, _).
sign_label(Alert, label("instance", Instance)) :- alert(Alert, _, _, _, _, _, Instance, _, _, _, _), Instance != none.
sign_label(Alert, Label) :- alert(Alert, _, _, _, _, _, _, Labels, _, _, _), member(Labels, Label).

% Alerts that differ in severity alone are one series.
series(Alert, Brief) :- alert_state(Alert, _), sign_name(Alert, _, Brief).

% A firing that starts later is another outage, whether or not the last was seen to end.
restarted(Source) :- replaces(Alert, Old, Source), starts_later(Alert, Old), alert_state(Old, active).
restarted(Source) :- replaces(_, Old, Source), alert_state(Old, over).
worsened(Source) :-
    replaces(Alert, Old, Source), alert_state(Old, active), gravity(Alert, More), gravity(Old, Less), More > Less.

%% Heartbeats

% A heartbeat's rhythm follows its gaps, but one odd gap moves it only so far.
proposition(rhythm(source, number(seconds))).
standing(rhythm, source).

gap(Source, Seconds) :- replaces(Alert, Old, Source), is_heartbeat(Alert), age(Old, Seconds), Seconds >= 30.
patience_with(Source, Seconds) :- rhythm(_, Source, Usual), missed_beats(Beats), Seconds = Usual * Beats.
patience_with(Source, 60 * Minutes) :-
    current(Alert, Source), is_heartbeat(Alert), not rhythm(_, Source, _), first_beat_within(Minutes).

missing(Alert) :- is_heartbeat(Alert), is_resolved(Alert).
missing(Alert) :-
    current(Alert, Source), is_heartbeat(Alert), age(Alert, Seconds), patience_with(Source, Most), Seconds > Most.
beat_state(Alert, active) :- missing(Alert).
beat_state(Alert, over) :- is_heartbeat(Alert), not missing(Alert).
sign(Alert, Source, State, Gravity, no_heartbeat(Brief)) :-
    current(Alert, Source), beat_state(Alert, State), absence(missing_heartbeat, Gravity), sign_name(Alert, _, Brief).
outcome(Alert, resumed(Brief)) :- beat_state(Alert, over), sign_name(Alert, _, Brief).

%% Alerts that did not arrive

proposition(alerts_lost(text(group), optional(number(count)), text(cause))).
standing(alerts_lost, group).

sign(Sign, (lost, Group, none), active, Gravity, alerts_lost(Group, Count, Cause)) :-
    alerts_lost(Sign, Group, Count, Cause), absence(lost_alerts, Gravity).
sign_name(Sign, "AlertsLost", alerts_lost(Group, Count, Cause)) :- alerts_lost(Sign, Group, Count, Cause).
expects_repeats(Sign) :- alerts_lost(Sign, _, _, _).

% A loss that has doubled since it was first told is a new one.
restarted((lost, Group, none)) :-
    alerts_lost(_, Group, Count, _), earlier_loss(Group, Before), Count != none, Before != none, Count / 2 >= Before.

% Input that could not be run may have held an alert.
alerts_lost(unread(Input), "unreadable input", none, Cause) :-
    input_set_aside(Input, _, none, Cause),
    Input = #min { Each : input_set_aside(Each, _, none, _) }, not unread_before.

#program act.

next_rhythm(Source, Seconds) :- gap(Source, Gap), not known_rhythm(Source, _), Seconds = #min { Gap; 86400 }.
next_rhythm(Source, Seconds) :-
    gap(Source, Gap), known_rhythm(Source, Usual), Longest = #min { Gap; 2 * Usual; 86400 },
    Seconds = #max { Longest; 3 * Usual / 4 }.
rhythm(rhythm_of(Source), Source, Seconds) :- next_rhythm(Source, Seconds).

#program observe.

known_rhythm(Source, Seconds) :- rhythm(_, Source, Seconds).
earlier_loss(Group, Count) :- incident(_, lost, Group, _, First, _), past(alerts_lost(First, _, Count, _), _).
earlier_doubt(Doubt, Resolve) :- late_firing(Doubt, Resolve).
unread_before :- alerts_lost(_, "unreadable input", _, _).
