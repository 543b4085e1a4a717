% What the agent's speech holds, and how it is worded.
%
% Gives   the content types of speech.lp, with a phrase for each manner

%% The trouble

proposition(excursion(text(metric), text(value), text(usual))).
proposition(firing(text(name), text(instance), text(summary))).
phrase(excursion, plain, "{metric} reached {value} (usually {usual})").
phrase(firing, plain, "{name} is firing{? on {instance}}{? ({summary})}").

%% Calls for attention

proposition(trouble(what, incident)).
phrase(trouble, plain, "{what}.").
phrase(trouble, urgent, "Please look now: {what}.").
phrase(trouble, critical, "CRITICAL: {what}.").

proposition(still_open(what, number(minutes), incident)).
phrase(still_open, plain, "{what}, and nobody has answered in {minutes} min.").
phrase(still_open, urgent, "Please answer: {what}, open for {minutes} min.").
phrase(still_open, critical, "CRITICAL, unanswered for {minutes} min: {what}.").

%% News

proposition(taken(what, person)).
proposition(false_alarm(text(metric))).
proposition(recovered(text(metric), text(value))).
proposition(new_level(text(metric), text(value), text(usual))).
proposition(resolved(text(name), text(instance))).
proposition(unknown_subject(text(subject), text(instance))).
phrase(unknown_subject, plain, "No open incident is called {subject}{? on {instance}}.").
phrase(not_a_responder, plain, "That changes nothing, since {to} is not one of my responders.").
phrase(taken, plain, "{person} has taken this on: {what}.").
phrase(false_alarm, plain, "I was wrong about {metric}: it was only a blip.").
phrase(recovered, plain, "{metric} is back to normal, at {value}.").
phrase(new_level, plain, "{metric} has settled near {value}, from {usual}. I now take that as normal.").
phrase(resolved, plain, "{name}{? on {instance}} is resolved.").

%% Reasons

% Asked "why did you say that?", the agent answers from what its words were about.
#include "oat/reasons.lp".

phrase(incident, reason, "I had opened an incident").
phrase(alert, reason, "the alert {name} was {status}{?, with the severity {severity}}").
phrase(symptom, reason, "{metric} was at {value} against a usual {usual}, a surprise of {surprise} in 10").
