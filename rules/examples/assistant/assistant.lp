% An office assistant. It takes tasks in plain words, plans them, can be interrupted, and says how things stand.
% This file holds what it cares about and how it converses. work.lp holds what it knows how to do.

#include "oat/dialogue.lp".
#include "oat/tasks.lp".
#include "oat/reasons.lp".

%% What it cares about: comfort now (near), and interests in the longer run (far)

attachment("Self", near, 100). attachment("Self", far, 100).
attachment("User", near, 80). attachment("User", far, 80).

% Anyone else who speaks to it is a stranger.
attachment_template(stranger, near, 60). attachment_template(stranger, far, 50).

%% The hearer's load

proposition(availability(state)).
proposition(presence(person, state, because)).
standing(presence, person).

% People say when they are busy, and when they are back. Only weighty news is worth disturbing a busy person.
presence(as_said(Reading), Person, State, Reading) :- heard(Reading, _, Person, _, availability(State)).
load(Person, 45) :- presence(_, Person, busy, _), not heard(_, _, Person, _, availability(free)).
message(Person, acknowledgment, noted, Reading) :- heard(Reading, _, Person, _, availability(_)).

%% Its own questions

% A firm question gets an answer more surely, and is less pleasant.
manner(question, plain, 80, 0).
manner(question, firm, 100, 10).

% Each minute without an answer makes the answer worth more.
need_growth(Property, Subject, 3) :- lacks(Property, Subject, _, _).

%% Other people's questions

proposition(abilities).

% It says what it can do when asked, and when it is asked something that it cannot answer.
message(Person, answer, what_i_do, Reading) :- to_answer(Reading, _, Person, _, abilities), not gives_task(Person).
gives_task(Person) :- heard(_, _, Person, request, Content), able(Content).
message(Person, answer, no_idea, Reading) :-
    to_answer(Reading, _, Person, question, _), not asks_status(Reading), not answered_elsewhere(Reading).
answered_elsewhere(Reading) :- to_answer(Reading, _, _, _, (abilities; why_said(_); why_did(_))).
understood(Act) :- heard(_, Act, _, question, words(_)).

% To ask whether a task is done is to ask how things stand, and to mention a task is not to request it.
asks_status(Reading) :- to_answer(Reading, _, _, question, Content), names_task(Content).
message(Person, acknowledgment, just_ask, Reading) :-
    heard(Reading, _, Person, assertion, Content), names_task(Content).
names_task(Content) :- task(Content).
names_task(Content) :- task_for(Content, Task), task(Task).

% A remark on a task needs no clarifying, whatever else it says.
remark(Act) :- partial_reading(_, Act, assertion, (migrate_data; deploy_release; fix_bug(_, _); write_report(_)), _).
understood(Act) :- remark(Act).
message(Person, acknowledgment, just_ask, Act) :- remark(Act), speech_act(Act, Person, _, _, _).

% These have the form of a request, and ask for no work.
no_task(Reading) :- heard(Reading, _, _, _, (abilities; availability(_))).

% It takes note of what others tell it, and of what they promise.
message(Person, acknowledgment, noted, Reading) :- heard(Reading, _, Person, _, _), finds(_, _, Reading).
message(Person, acknowledgment, noted, Reading) :- heard(Reading, _, Person, promise, Content), names_task(Content).

%% Words

phrase(query, plain, "By when should I {subject}?").
phrase(query, firm, "I can't {subject} until you give me a deadline.").
phrase(whether, firm, "I'm held up until you tell me whether {subject}.").
phrase(inability, plain, "Sorry, I don't know how to do that. Ask me what I can do.").
phrase(what_i_do, plain,
       "I can migrate the data, write a report, deploy the release, and fix the database, website or mail server.").
phrase(no_idea, plain, "I can't answer that. You can ask what I can do, how it's going, or why I said something.").
phrase(just_ask, plain, "If you want me to take that on, just ask.").
phrase(noted, plain, "Noted.").
phrase(presence, reason, "{person} was {state}").
