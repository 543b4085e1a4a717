% The protocol engine: it takes legal moves, keeps each conversation's state, and makes and settles its commitments.
% It offers no speech. protocol.lp adds moves as speech acts, and dialogue/directives.lp a policy in everyday words.
%
% Each part below states what it reads and gives.

#include "oat/commitments.lp".
#include "oat/conversation/tables.lp".
#include "oat/conversation/record.lp".
#include "oat/conversation/taking.lp".
#include "oat/conversation/state.lp".
#include "oat/conversation/making.lp".
#include "oat/conversation/obligations.lp".
#include "oat/conversation/informal.lp".

% The name of a conversation, which is the same for both parties.
proposition(thread(protocol, opener, other, task, number(number))).

% Where a conversation stands. Approvals are stacked with the latest on top, each given by the `opener` or the `other`.
proposition(stage(state, terms, optional(number(deadline)), approvals)).
proposition(approval(gate, terms, number(turn), earlier, by)).

% The conversation that another is part of, and the turn of the approval that it was opened under.
proposition(mandate(parent, number(turn))).
