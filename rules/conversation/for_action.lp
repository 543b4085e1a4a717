% Winograd and Flores's Conversation for Action, between a requester and a performer.
%
% Gives   the protocol cfa, for protocols/cfa.lp and dialogue/directives.lp

#include "oat/conversation/engine.lp".

%% Agreeing

% After a request the performer promises, counters or declines.
transition(cfa, start, requester, request, requested).
transition(cfa, requested, performer, promise, promised).
transition(cfa, requested, performer, counter, countered).
transition(cfa, requested, performer, decline, declined).

% The requester accepts, counters or rejects a counter-offer, and the performer may take it back.
transition(cfa, countered, requester, accept, promised).
transition(cfa, countered, requester, counter, requested).
transition(cfa, countered, requester, reject, rejected).
transition(cfa, countered, performer, retract, retracted).

% A request or a counter-offer puts conditions of satisfaction and a deadline on the table.
sets_terms(cfa, (request; counter)).
needs_detail(cfa, counter).

%% Performing

% After a promise the performer reports completion or revokes.
transition(cfa, promised, performer, report, reported).
transition(cfa, promised, performer, revoke, revoked).

% Only the requester's satisfaction closes the conversation as done. It may send the work back instead.
transition(cfa, reported, requester, satisfy, done).
transition(cfa, reported, requester, rework, promised).

% The performer is in debt from the promise until then.
owes(cfa, (promised; reported), performer).
reviewing(cfa, reported).

%% Ending

% The requester may withdraw at any open point.
transition(cfa, (requested; countered; promised; reported), requester, withdraw, withdrawn).

% One end is success, and five are not.
success(cfa, done).
final(cfa, (declined; rejected; retracted; revoked; withdrawn)).
