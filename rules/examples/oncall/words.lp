% What the agent's speech holds, and how it is worded.
%
% Gives   the content types of signs.lp and speech.lp, with a phrase for each manner

%% The trouble

proposition(excursion(text(metric), text(value), text(usual))).
proposition(firing(text(name), text(instance), text(summary), set(labels), text(runbook))).
proposition(named(text(name), text(instance), set(labels))).
proposition(stopped(text(metric))).
proposition(no_heartbeat(what)).
proposition(returned(what)).
proposition(more(what)).
proposition(worse(what, text(severity))).
phrase(excursion, plain, "{metric} reached {value} (usually {usual})").
phrase(firing, plain, "{name} is firing{? on {instance}}{? ({summary})}{? [{labels}]}{?, see {runbook}}").
phrase(named, plain, "{name}{? on {instance}}{? [{labels}]}").
phrase(label, plain, "{name}={value}").
phrase(stopped, plain, "{metric} has stopped reporting").
phrase(no_heartbeat, plain, "The heartbeat {what} is missing, so alerts may not be reaching me").
phrase(alerts_lost, plain, "Alerts{? of {group}} did not reach me{?, {count} in all}: {cause}").
phrase(more, plain, "{what}. These keep coming, so I will gather further ones into one message").
phrase(returned, plain, "Once again, {what}").
phrase(worse, plain, "It has got worse{?, to {severity}}: {what}").

%% Calls for attention

proposition(trouble(what, incident)).
phrase(trouble, plain, "{what}.").
phrase(trouble, urgent, "Please look now: {what}.").
phrase(trouble, critical, "CRITICAL: {what}.").

proposition(still_open(what, number(minutes), incident)).
phrase(still_open, plain, "{what}, and nobody has answered in {minutes} min.").
phrase(still_open, urgent, "Please answer: {what}, open for {minutes} min.").
phrase(still_open, critical, "CRITICAL, unanswered for {minutes} min: {what}.").

proposition(hold_over(what)).
phrase(hold_over, plain, "Your hold on this has lapsed, and it is still open: {what}.").

proposition(still_a_problem(what, number(minutes))).
phrase(still_a_problem, plain,
       "I have heard nothing for {minutes} min of {what}, and will not call again until I do. Is it still a problem?").

%% News

proposition(taken(what, person)).
proposition(closed_by_word(what, person)).
proposition(eased(what, text(severity))).
proposition(false_alarm(text(metric))).
proposition(recovered(text(metric), text(value))).
proposition(new_level(text(metric), text(value), text(usual))).
proposition(resolved(text(name), text(instance), set(labels))).
proposition(resumed(what)).
proposition(came_and_went(what)).
proposition(maybe_firing(what)).
phrase(taken, plain, "{person} has taken this on: {what}.").
phrase(closed_by_word, plain, "{person} has closed {what}.").
phrase(eased, plain, "It has eased{? to {severity}}, but {what}.").
phrase(false_alarm, plain, "I was wrong about {metric}: it was only a blip.").
phrase(recovered, plain, "{metric} is back to normal, at {value}.").
phrase(new_level, plain, "{metric} has settled near {value}, from {usual}. I now take that as normal.").
phrase(resolved, plain, "{name}{? on {instance}}{? [{labels}]} is resolved.").
phrase(came_and_went, plain, "{what} fired briefly, and is resolved.").
phrase(maybe_firing, plain,
       "{what} was reported as firing just after its resolve. I took that for a late copy; please check.").
phrase(resumed, plain, "{what} is reporting again.").

proposition(usage(text(commands))).
phrase(usage, plain, "That changes nothing. You can say: {commands}.").

%% Reasons

% Asked "why did you say that?", the agent answers from what its words were about.
#include "oat/reasons.lp".

phrase(incident, reason, "I had opened an incident").
phrase(alert, reason, "the alert {name} was {status}{?, with the severity {severity}}").
phrase(alert, reason, "the alert {name} went off{?, with the severity {severity}}").
phrase(symptom, reason, "{metric} was at {value} against a usual {usual}, a surprise of {surprise} in 10").
phrase(reporting, reason, "{metric} had {state} after {minutes} min without a reading").
