% A colleague who asks others for jobs and does theirs, each in a Conversation for Action.
%
% Reads   job(Id, Name, Performer) percepts
% Gives   the effects of requesting, promising, reporting and declaring satisfaction

#include "oat/protocols/cfa.lp".

proposition(job(number(name), performer)).
standing(job).
memory(5).

attachment("Self", near, 100).

% A job is asked of its performer, and is dropped when that conversation ends.
intends(cfa, Performer, task(Name), Job) :- job(Job, Name, Performer).
effect(Speech, "Self", near, 10, progress) :- opening(Speech, _, _, _).
ended(Job) :- job(Job, Name, _), conversation(Thread, cfa, requester, _, task(Name), _), concluded(Thread, _).

% Every step towards a finished job is worth taking.
effect(Speech, "Self", near, 20, progress) :- option(Speech, _, (promise; report; satisfy)).
