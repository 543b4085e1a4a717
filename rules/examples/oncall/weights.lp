% The people, and every number that the agent's behaviour comes from. This is the file to edit.

%% People

% Warnings go to whoever is on call. Any responder can be brought in, and can acknowledge.
on_call("Operator").
responder("Operator"; "Lead").

% The Lead's peace counts for most, so the Lead is disturbed last.
attachment("Service", now, 20).
attachment("Operator", now, 20).
attachment("Lead", now, 100).

%% Gravity, from 0 to 10

% A metric's gravity is its surprise. An alert's comes from its severity.
severity(("critical"; "Critical"; "CRITICAL"; "page"), 10).
severity(("error"; "Error"; "ERROR"; "high"), 8).
severity(("warning"; other), 6).
severity(("info"; "Info"; "INFO"; "low"; "none"), 2).

% An episode of at most this many odd readings was a false alarm.
blip(2).

%% Speech

% Each manner has a reach, which is its power to get attention, and a cost to its hearer.
manner(plain, 10, 35).
manner(urgent, 14, 70).
manner(critical, 16, 140).

% The percentage of its reach that a manner keeps once it has been ignored.
reach_when_ignored(25).

% The minutes without an answer after which more words are worth as much as the first.
patience(15).

% What each kind of news is worth to its hearer.
relief(correction, 60).
relief(all_clear, 50).
relief(stand_down, 50).
relief(repair, 10).

% In a storm of alerts the gravest go first, and the rest wait for later cycles.
subordinate_limit(10).
