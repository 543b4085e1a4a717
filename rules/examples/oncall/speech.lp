% What could be said about the incidents, and what saying it would do.
%
% Reads   incidents.lp, weights.lp, and the libraries acknowledgments, delivery and digests
% Gives   speech to the responders, with its effects. No rule here says when to speak: the scores do.

%% From things to say, to messages

% Each rule below offers a `point` under a topic(To, Type, Gravity, Form), with its `gain` in each manner.
% Points merge into digests only within a topic, so a grave one is never buried among lesser ones.
digest_item(Topic, Incident, Name, What) :- point(Topic, Incident, What), name(Incident, Name).

% A group is one trouble, and gains as much as the most pressing of its points.
group_manner(Topic, Group, Manner) :- in_group(Topic, Group, Incident), gain(Topic, Incident, Manner, _).
group_gain(Topic, Group, Manner, Capped) :-
    group_manner(Topic, Group, Manner),
    Most = #max { Gain : in_group(Topic, Group, Incident), gain(Topic, Incident, Manner, Gain) },
    Capped = #min { Most; 1000 }.
option(speak(To, Type, Content, Manner), topic(To, Type, Gravity, Form), Group) :-
    content(topic(To, Type, Gravity, Form), Group, Content),
    group_gain(topic(To, Type, Gravity, Form), Group, Manner, Gain), Gain > 0.

% A message rests on its incidents, and one about a single incident on its latest sign too.
subordinate(Speech) :- option(Speech, _, _).
about(Speech, Incident) :- option(Speech, Topic, Group), in_group(Topic, Group, Incident).
about(Speech, Sign) :- option(Speech, _, Incident), evidence(Incident, Sign).

sole_incident(Topic, Group, Group) :- grouped(Topic, Group, _), in_group(Topic, Group, Group).
sole_incident(Topic, Group, none) :- grouped(Topic, Group, _), not in_group(Topic, Group, Group).

% A call gains attention for the service, and news spares its hearer some worry.
speech_gain(speak(To, Type, Content, Manner), Gain) :-
    option(speak(To, Type, Content, Manner), Topic, Group), group_gain(Topic, Group, Manner, Gain).
offered(Speech) :- speech_gain(Speech, _).
worth(Speech, Most) :- offered(Speech), Most = #max { Gain : speech_gain(Speech, Gain) }.
effect(speak(To, Type, Content, Manner), "Service", now, Gain, attention) :-
    worth(speak(To, Type, Content, Manner), Gain), not relief(Type, _).
effect(speak(To, Type, Content, Manner), To, now, Gain, relief) :-
    worth(speak(To, Type, Content, Manner), Gain), relief(Type, _).

% Being interrupted costs the hearer, and more so in a louder manner.
effect(speak(To, Type, Content, Manner), To, now, -Cost, interruption) :-
    offered(speak(To, Type, Content, Manner)), manner(Manner, _, Cost).

%% The first word

% An incident that nobody has heard of or taken on may be announced to whoever is on call.
announced(Incident) :- informed(Incident, _).
announced(Lesser) :- eases_to(Incident, Lesser), informed(Incident, _).
unannounced(Incident, Gravity, What) :-
    open(Incident, _, Gravity, What), not announced(Incident), not waived(Incident), not overshadowed(Incident).

% The gravest is announced even if it was taken on unseen, with others of its name.
waived(Incident) :- on_hold(Incident), open(Incident, _, Gravity, _), Gravity < 10.
waived(Incident) :- dismissed(Incident, _).

% Incidents of one gravity are alike by their name and history, or by a label. Below the gravest, all are alike.
alike(Incident, name, (Name, Gravity, History)) :-
    open(Incident, _, Gravity, _), name(Incident, Name), history(Incident, History).
alike(Incident, label, (Gravity, Label)) :-
    unannounced(_, Gravity, _), open(Incident, _, Gravity, _), digest_label(Incident, Label).
alike(Incident, gravity, Gravity) :- open(Incident, _, Gravity, _), Gravity < 10.
awaiting(By, Likeness) :- unannounced(Incident, _, _), alike(Incident, By, Likeness).
awaiting(label, Likeness) :- alike(Incident, label, Likeness), informed(Incident, _).

% Warnings of one name count together, whatever their gravity.
akin(By, Likeness, Likeness) :- awaiting(By, Likeness).
akin(name, (Name, Gravity, History), (Name, Other, History)) :-
    awaiting(name, (Name, Gravity, History)), alike(_, name, (Name, Other, History)).
warned(By, Likeness, Incident, Message) :-
    akin(By, _, Likeness), alike(Incident, By, Likeness), message(Incident, Message),
    did(Message, speak(To, warning, _, _)), on_call(To), message_age(Message, Seconds), Seconds < 3600.

% After enough warnings of trouble that is alike and still open, one more is old news until some time has passed.
glut(By, Likeness, Recovery) :-
    awaiting(By, Likeness), old_news(By, Warnings, Incidents, Recovery),
    #count { Message : akin(By, Likeness, Kin), warned(By, Kin, _, Message) } >= Warnings,
    #count { Incident : warned(By, Likeness, Incident, _) } >= Incidents.
staleness(By, Likeness, 100 - 100 * Since / Recovery) :-
    glut(By, Likeness, Recovery),
    Since = #min { Seconds : warned(By, Likeness, _, Message), message_age(Message, Seconds) }.

% One that lacks any of the labels that the rest share is news of its own.
apart(Incident, label) :-
    unannounced(Incident, Gravity, _), glut(label, (Gravity, Label), _), not digest_label(Incident, Label).
stale(Incident, Percent) :-
    unannounced(Incident, _, _), alike(Incident, By, Likeness), staleness(By, Likeness, Percent),
    not apart(Incident, By).
discount(Incident, Percent) :- unannounced(Incident, _, _), Percent = #max { Each : stale(Incident, Each); 0 }.
form(Incident, more) :- stale(Incident, _).
form(Incident, further) :- unannounced(Incident, _, _), name_was_told(Incident), not stale(Incident, _).
form(Incident, fresh) :- unannounced(Incident, _, _), not name_was_told(Incident), not stale(Incident, _).
name_was_told(Incident) :- unannounced(Incident, _, _), alike(Incident, name, Likeness), was_warned(Likeness).
was_warned(Likeness) :- warned(name, Likeness, _, _).

% Only fresh trouble is worth several messages at once.
single_digest(topic(To, warning, Gravity, Form)) :- point(topic(To, warning, Gravity, Form), _, _), Form != fresh.

first_words(Incident, What) :- unannounced(Incident, _, What), history(Incident, none).
first_words(Incident, returned(What)) :- unannounced(Incident, _, What), history(Incident, again).
first_words(Incident, worse(What, Severity)) :-
    unannounced(Incident, _, What), history(Incident, worse), evidence(Incident, Sign), alert_severity(Sign, Severity).

% Whoever is on call may be warned of trouble that nobody has heard of.
point(topic(To, warning, Gravity, Form), Incident, What) :-
    first_words(Incident, What), unannounced(Incident, Gravity, _), form(Incident, Form), on_call(To).

% The service gains by the gravity of the trouble and the chance that the words get through.
gain(topic(To, warning, Gravity, Form), Incident, Manner, Gravity * (100 * Reach - Percent * Loudest) / 100) :-
    unannounced(Incident, Gravity, _), form(Incident, Form), discount(Incident, Percent), on_call(To),
    manner(Manner, Reach, _), manner(critical, Loudest, _).
content(topic(To, warning, Gravity, Form), Group, trouble(What, Incident)) :-
    grouped(topic(To, warning, Gravity, Form), Group, What), Form != more,
    sole_incident(topic(To, warning, Gravity, Form), Group, Incident).
content(topic(To, warning, Gravity, more), Group, trouble(more(What), Incident)) :-
    grouped(topic(To, warning, Gravity, more), Group, What),
    sole_incident(topic(To, warning, Gravity, more), Group, Incident).

%% Following up and escalating

% Trouble that goes on after it was told, with nobody on it, is unattended.
unattended(Incident, Gravity, What) :-
    open(Incident, active, Gravity, What), informed(Incident, _),
    not on_hold(Incident), not overshadowed(Incident), not closed_by(Incident, _).
told_for(Incident, Minutes) :-
    unattended(Incident, _, _), Minutes = #max { Since : said(Incident, _, Type, Since), informing(Type) }.

% There is no use in more words to one whose last still wait in the outbox.
behind(Incident, To) :- waiting(Message, To), message(Incident, Message).
chased(Incident, To) :- unattended(Incident, _, _), responder(To), not behind(Incident, To), not spared(Incident, To).

% A doubtful incident goes only to those who have yet to hear of it, and only if nobody ever had it.
spared(Incident, To) :- doubtful(Incident), informed(Incident, To).
spared(Incident, To) :- doubtful(Incident), lapsed(Incident, _, _), responder(To).

% When a hold lapses, its holder is due a word at once, and the others' time starts again.
since_lapse(Incident, To, Minutes + Patience) :- lapsed(Incident, To, Minutes), patience(Patience).
since_lapse(Incident, To, Minutes) :- lapsed(Incident, Holder, Minutes), responder(To), To != Holder.
since_call(Incident, To, Since) :- said(Incident, To, Type, Since), informing(Type), not before_lapse(Incident, Since).
before_lapse(Incident, Since) :- lapsed(Incident, _, Minutes), said(Incident, _, _, Since), Since > Minutes.
since_start(Incident, To, Minutes) :- chased(Incident, To), since_lapse(Incident, To, Minutes).
since_start(Incident, To, Minutes) :- chased(Incident, To), told_for(Incident, Minutes), not lapsed(Incident, _, _).

% A person has been out of touch since the last call to them, or else since the start. A week is enough.
out_of_touch(Incident, To, Minutes) :-
    since_start(Incident, To, Start), Minutes = #min { Since : since_call(Incident, To, Since); Start; 10000 }.

% More words are a reminder to one who knows, and an escalation to one who does not.
due_back(Incident, To) :- lapsed(Incident, To, _), not since_call(Incident, To, _).
call(Incident, To, reminder, lapse) :- chased(Incident, To), due_back(Incident, To).
call(Incident, To, reminder, unanswered) :- chased(Incident, To), informed(Incident, To), not due_back(Incident, To).
call(Incident, To, escalation, unanswered) :-
    chased(Incident, To), not informed(Incident, To), not due_back(Incident, To).

% A manner that a person has received and ignored keeps only part of its reach, and a softer one has none.
ignored(Incident, To, Manner) :-
    chased(Incident, To), message(Incident, Message), received(Message, To), did(Message, speak(To, Type, _, Manner)),
    informing(Type), message_age(Message, Seconds), not before_lapse(Incident, Seconds / 60).
too_soft(Incident, To, Manner) :-
    ignored(Incident, To, Louder), manner(Louder, More, _), manner(Manner, Less, _), Less < More.
reach(Incident, To, Manner, Reach * 100) :-
    chased(Incident, To), manner(Manner, Reach, _), not ignored(Incident, To, Manner).
reach(Incident, To, Manner, Reach * Percent) :-
    ignored(Incident, To, Manner), manner(Manner, Reach, _), reach_when_ignored(Percent).

% The gain grows with the time out of touch. After `patience` minutes it equals that of a first word.
point(topic(To, Type, Gravity, Form), Incident, What) :-
    call(Incident, To, Type, Form), unattended(Incident, Gravity, What), out_of_touch(Incident, To, Since), Since > 0.
gain(topic(To, Type, Gravity, Form), Incident, Manner, Gravity * Reach * Since / Patience / 100) :-
    call(Incident, To, Type, Form), unattended(Incident, Gravity, _), out_of_touch(Incident, To, Since),
    reach(Incident, To, Manner, Reach), not too_soft(Incident, To, Manner), patience(Patience).

content(topic(To, Type, Gravity, unanswered), Group, still_open(What, Minutes, Incident)) :-
    grouped(topic(To, Type, Gravity, unanswered), Group, What),
    sole_incident(topic(To, Type, Gravity, unanswered), Group, Incident),
    Minutes = #max { Since : in_group(topic(To, Type, Gravity, unanswered), Group, Each), told_for(Each, Since) }.
content(topic(To, Type, Gravity, lapse), Group, hold_over(What)) :-
    grouped(topic(To, Type, Gravity, lapse), Group, What).

%% When a call does not arrive

% A first call that failed may go to another responder instead, unless that one has had it from the start.
stranded(Message, To, Incident) :-
    undelivered(Message, To, _), did(Message, speak(To, (warning; escalation), _, _)), message(Incident, Message),
    open(Incident, _, _, _), not owner(Incident, _).
forward(Message, Other) :-
    stranded(Message, _, Incident), responder(Other), not informed(Incident, Other).
forward(Message, Other) :-
    stranded(Message, _, _), did(Message, speak(_, escalation, _, _)), on_call(Other).

% It gains like a follow-up that is already `lost_call` minutes late.
effect(Speech, "Service", now, Gain, attention) :-
    forwarding(Speech, Message), message_age(Message, Seconds), manner(plain, Reach, _), lost_call(Late),
    patience(Patience),
    Gravity = #max { Each : stranded(Message, _, Incident), open(Incident, _, Each, _) },
    Gain = #min { Gravity * Reach * (Late + Seconds / 60) / Patience; 1000 }.
effect(speak(To, Type, Content, Manner), To, now, -Cost, interruption) :-
    forwarding(speak(To, Type, Content, Manner), _), manner(Manner, _, Cost).

%% When an alert has gone quiet

% Whoever has it, or else is on call, may be asked once. Nobody is chased until the alert is heard of again.
asked(Incident) :- said(Incident, _, question, Since), unheard_for(Incident, Minutes), Since <= Minutes.
to_ask(Incident, To) :- unattended(Incident, _, _), doubtful(Incident), lapsed(Incident, To, _).
to_ask(Incident, To) :- unattended(Incident, _, _), doubtful(Incident), not lapsed(Incident, _, _), on_call(To).
point(topic(To, question, 0, doubt), Incident, Brief) :-
    to_ask(Incident, To), not asked(Incident), open_matter(Incident, _, Brief).
gain(topic(To, question, 0, doubt), Incident, plain, Relief) :- to_ask(Incident, To), relief(question, Relief).
content(topic(To, question, 0, doubt), Group, still_a_problem(What, Minutes)) :-
    grouped(topic(To, question, 0, doubt), Group, What),
    Minutes = #min { Since : in_group(topic(To, question, 0, doubt), Group, Each), unheard_for(Each, Since) }.

%% Last words

% Those who were told of an incident may be told how it ended. After a wrong warning, that is a correction.
news(Incident, To, correction, false_alarm(Metric)) :- closed(Incident, false_alarm(Metric)), informed(Incident, To).
news(Incident, To, all_clear, Outcome) :-
    closed(Incident, Outcome), informed(Incident, To), not closed(Incident, false_alarm(_)).
news(Lesser, To, update, eased(What, Severity)) :-
    eases_to(Incident, Lesser), informed(Incident, To), open(Lesser, _, _, What),
    evidence(Lesser, Sign), alert_severity(Sign, Severity), not updated(Incident, To).
updated(Incident, To) :-
    eases_to(Incident, Lesser), said(Lesser, To, update, Since), unheard_for(Incident, Minutes), Since <= Minutes.

% The gravest trouble is worth a word even if it ended while it waited its turn.
news(Incident, To, all_clear, came_and_went(Brief)) :-
    closed(Incident, resolved(_, _, _)), not announced(Incident), on_call(To),
    evidence(Incident, Sign), gravity(Sign, 10), sign_name(Sign, _, Brief).

% A firing that was taken for a late copy, and that no resolve has followed, might have been real.
news(Incident, To, update, maybe_firing(Brief)) :-
    suspect(Sign), evidence(Incident, Sign), sign_name(Sign, _, Brief), on_call(To).

% They may also be told that someone else has taken it on, or has closed it.
news(Incident, To, stand_down, taken(What, Person)) :-
    open(Incident, _, _, What), owner(Incident, Person), informed(Incident, To), To != Person,
    not said(Incident, To, stand_down, _).
news(Incident, To, stand_down, closed_by_word(Brief, Person)) :-
    closed_by(Incident, Person), open_matter(Incident, _, Brief), informed(Incident, To), To != Person.
news(Incident, Person, confirmation, now_closed(Brief)) :- denied(Incident, Person), open_matter(Incident, _, Brief).

% An all clear is doubted if its alert flaps unattended, others told with it still fire, or many have just gone out.
partly_open(Message) :- message(Incident, Message), did(Message, speak(_, warning, _, _)), open(Incident, _, _, _).
recent_all_clear(Message) :-
    did(Message, speak(To, all_clear, _, _)), on_call(To), message_age(Message, Seconds), settles_in(Minutes),
    Seconds < 60 * Minutes.
hasty(Incident) :- history(Incident, again), not on_hold(Incident).
hasty(Incident) :- message(Incident, Message), partly_open(Message).
many_all_clears :- all_clears_in_a_row(Most), #count { Message : recent_all_clear(Message) } >= Most.
hasty(Incident) :- history(Incident, _), many_all_clears.

% A responder who speaks is awake, and should know how things stand.
someone_listens :- speech_act(_, Person, _, _, _), responder(Person).
unsure(Incident) :- closed(Incident, resolved(_, _, _)), hasty(Incident), not someone_listens.

% It grows surer with each minute that the alert stays resolved.
sureness(Incident, 100) :- news(Incident, _, _, _), not unsure(Incident).
sureness(Incident, Percent) :-
    unsure(Incident), unheard_for(Incident, Minutes), settles_in(Settled),
    Percent = #min { 100 * Minutes / Settled; 100 }.

% How it ended is news once.
stale_news(Incident, To, Type) :- said(Incident, To, Type, _), Type = (all_clear; correction).
point(topic(To, Type, 0, news), Incident, What) :- news(Incident, To, Type, What), not stale_news(Incident, To, Type).
gain(topic(To, Type, 0, news), Incident, plain, Relief * Percent / 100) :-
    news(Incident, To, Type, _), relief(Type, Relief), sureness(Incident, Percent).
content(topic(To, Type, 0, news), Group, What) :- grouped(topic(To, Type, 0, news), Group, What).

%% Words that do nothing

% A responder whose words had no effect is told so, lest they think that the matter is settled.
courtesy(thanks; thanking; greeting; farewell; apology).
answered(Act) :- command(Act).
answered(Act) :- unclear(Act).
answered(Act) :- speech_act(Act, _, question, (why_said(_); why_did(_)), _).
answered(Act) :- speech_act(Act, Person, decline, _, _), denied(_, Person).
hint(speak(Person, repair, usage(Commands), plain), Act) :-
    speech_act(Act, Person, Type, _, _), responder(Person), not courtesy(Type), not answered(Act),
    Commands = "status, ack NAME, snooze NAME for 1h, hand NAME to PERSON, or resolve NAME".
speech_offer(Speech, Act) :- hint(Speech, Act).
in_response_to(Speech, Act) :- hint(Speech, Act).
effect(speak(Person, Type, Content, Manner), Person, now, 10, guidance) :-
    hint(speak(Person, Type, Content, Manner), _).
