% Conversations between two parties, under any protocol that is given as facts.
%
% A protocol gives
%         transition(Protocol, From, Role, Move, To)   the opening move leaves the state `start`
%         final(Protocol, State), success(Protocol, State)
%         precedence(Protocol, Role)                   whose move stands when two cross; the opener's by default
%         sets_terms(Protocol, Move), needs_detail(Protocol, Move)
%         gate(Protocol, Gate, Order, Role), passes(Protocol, From, Move, Gate), voids(Protocol, Move, Gate)
%         requires(Protocol, State, Gate)              a claim for `oat protocol` to check
%         owes(Protocol, State, Role), reviewing(Protocol, State), excuses(Protocol, Move)
%
% conversation/engine.lp keeps the conversations, and the other parts make their moves speech acts.
% Each part states what it reads from an agent's own rules and what it gives them.

#include "oat/voice.lp".
#include "oat/conversation/engine.lp".
#include "oat/conversation/hearing.lp".
#include "oat/conversation/repair.lp".
#include "oat/conversation/options.lp".
#include "oat/conversation/listing.lp".
#include "oat/conversation/words.lp".

% The content of a move. The last six roles are the library's, and a person may leave them out.
proposition(move(task, detail, optional(number(deadline)), protocol, opener,
                 optional(number(number)), optional(number(led)), optional(number(followed)), breached)).

% A person's free text, as a task or a detail.
proposition(words(text(text))).

% A task or a detail that rules cannot hold whole, such as a long text or nested JSON, is known by its digest.
proposition(move_payload(text(digest), text(summary))).
