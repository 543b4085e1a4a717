% The people, and every number that the agent's behaviour comes from. This is the file to edit. Times are in minutes.

%% People

% Warnings go to whoever is on call. Any responder can be brought in, and can acknowledge.
on_call("Operator").
responder("Operator"; "Lead").

% The Lead's peace counts for most, so the Lead is disturbed last.
attachment("Service", now, 20).
attachment("Operator", now, 20).
attachment("Lead", now, 100).

% How long each way of taking an incident off the agent's hands lasts.
hold_lasts(acknowledged, 240).
hold_lasts(snoozed, 60).
hold_lasts(handed_over, 15).

%% Gravity, from 0 to 10

% A metric's gravity is its surprise. An alert's comes from its severity, in lower case. "1" is also P1 and sev-1.
severity((critical; crit; page; fatal; emergency; emerg; alert; disaster; panic; urgent; severe; blocker; highest), 10).
severity((pager; paging; down; outage; "0"; "1"), 10).
severity((error; err; high; major; "2"), 8).
severity((warning; other), 6).
severity((info; informational; information; low; debug; "5"; none), 2).

% What has stopped arriving is trouble too.
absence(missing_heartbeat, 10).
absence(lost_alerts, 10).
absence(stopped_metric, 6).

% An episode of at most this many odd readings was a false alarm.
blip(2).

%% Alerts

% These alerts always fire. One is missing after so many of its usual gaps, or so long if no gap is known yet.
heartbeat("Watchdog"; "DeadMansSwitch"; "Heartbeat").
missed_beats(3).
first_beat_within(15).

% A firing that comes this soon after its own resolve is a late copy.
straggling(4).

% An alert that returns this soon is flapping, and its next all clear is worth its full relief only after `settles_in`.
flapping_within(30).
settles_in(15).

% So is each all clear after this many within that time.
all_clears_in_a_row(4).

% An alert that has not been repeated is doubted, and at last forgotten.
doubt_after(120).
forget_after(1440).

%% Speech

% Each manner has a reach, which is its power to get attention, and a cost to its hearer.
manner(plain, 10, 35).
manner(urgent, 14, 70).
manner(critical, 16, 140).

% The percentage of its reach that a manner keeps once it has been ignored.
reach_when_ignored(25).

% The time without an answer after which more words are worth as much as the first.
patience(15).

% A call that did not arrive counts as unanswered for this long.
lost_call(30).

% old_news(By, Warnings, Incidents, Seconds): after so many warnings in an hour, of so many open incidents that share a
% name, labels or a gravity, a further warning is worth nothing at first, and its full gain after so many seconds.
old_news(name, 3, 3, 45).
old_news(name, 4, 20, 1200).
old_news(label, 10, 10, 45).
old_news(gravity, 8, 8, 400).

% What each kind of news is worth to its hearer.
relief(correction, 60).
relief(all_clear, 50).
relief(stand_down, 50).
relief((update; question; confirmation), 50).

% A cycle holds this many messages at most. The rest wait for the next.
subordinate_limit(10).
