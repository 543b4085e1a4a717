% A worker promises what it can do in time, does it, and says so.
%
% Reads   skill(Part, Cycles) and obstacle(Part, Text), from society.toml
% Gives   the action work(Part, Round); the details and the effects of its moves

#include "oat/protocols/cfa.lp".
#include "names.lp".

#defined skill/2.
#defined obstacle/2.

%% What matters

% A worker cares for the lead's project more than for its own rest, and for its good name.
attachment("Lead", far, 80).
attachment("Self", near, 30).
attachment("Self", far, 60).

% Only the lead gives it work.
appointed(cfa, requester, "Lead").
job(Job, Part, State) :- conversation(Job, cfa, performer, _, Part, State).

%% Answering a request

% Taking on a part that it knows helps the lead. Declining spares the worker.
effect(Speech, "Lead", far, 30, help) :- option(Speech, Job, (promise; counter)), job(Job, Part, _), skill(Part, _).
effect(Speech, "Self", near, 10, rest) :- option(Speech, _, decline).

% A promise that leaves too little time would cost its good name, so it may ask for more.
needs(Job, Cycles + 3) :-
    job(Job, Part, requested), skill(Part, Cycles), agreed_terms(Job, _, Deadline), Deadline < Cycles + 3.
effect(Speech, "Self", far, -30, risk_of_breach) :- option(Speech, Job, promise), needs(Job, _).
detail(Job, counter, none, Seconds) :- needs(Job, Seconds).

%% Working

% It counts the rounds of work that it has put into each commitment.
owed(Id, Job, Part) :- commitment(Id, "Self", _, _, _, Job), job(Job, Part, promised).
rounds(Id, Count) :- owed(Id, _, _), Count = #count { Deed : did(Deed, work(_, _)), refers(Deed, about, Id) }.

% An obstacle shows only once the work has begun.
stuck(Job, Text) :- owed(Id, Job, Part), obstacle(Part, Text), rounds(Id, Count), Count > 0.
to_do(work(Part, Count + 1), Id) :-
    owed(Id, Job, Part), rounds(Id, Count), skill(Part, Cycles), Count < Cycles, not stuck(Job, _).

% Work serves the lead and tires the worker.
candidate(Work) :- to_do(Work, _).
about(Work, Id) :- to_do(Work, Id).
effect(Work, "Lead", far, 20, progress) :- to_do(Work, _).
effect(Work, "Self", near, -10, toil) :- to_do(Work, _).

%% Finishing

% It reports when the work is done, and revokes as soon as it knows that it cannot be.
effect(Speech, "Lead", far, 30, progress) :-
    option(Speech, Job, report), owed(Id, Job, Part), rounds(Id, Count), skill(Part, Cycles), Count >= Cycles,
    not stuck(Job, _).
detail(Job, revoke, Text) :- stuck(Job, Text).
effect(Speech, "Lead", far, 20, early_warning) :- option(Speech, Job, revoke), stuck(Job, _).
