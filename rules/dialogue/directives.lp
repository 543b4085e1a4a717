% Directives: a performer's policy over the Conversation for Action. A request stands as a proposition and opens
% a conversation. The scores choose between promising and declining, and the protocol engine makes the commitment.
%
% Reads   able(Task)                   the agent knows how; it declines anything else
%         benefit(Task, Delta)         to the requester; by default 20, 40 or 120 by urgency
%         effort(Task, Delta)          to the agent; 5 by default
%         accomplished(Task), abandoned(Task)
%         directive_held(Directive)    it is not answered in this cycle
%         adopts_directive(Directive)  in Act: the agent takes it on by what it does
% Gives   requested(Directive, Speaker, Task)
%         directive_promised(Directive), and adopted(Directive) once its start time has come too
%         ready_to_answer(Directive, Speaker, Task)
%         directive_benefit(Directive, Delta), directive_effort(Directive, Delta)
%         directive_taken(Directive), directive_over(Directive)   in Act
%
% requests.lp hears the request, timing.lp its deadline and start, and performer.lp one that is made as a move.

#include "oat/conversation/for_action.lp".
#include "oat/dialogue/promises.lp".
#include "oat/dialogue/directives/requests.lp".
#include "oat/dialogue/directives/timing.lp".
#include "oat/dialogue/directives/performer.lp".

#defined able/1.
#defined benefit/2.
#defined effort/2.
#defined accomplished/1.
#defined abandoned/1.
#defined directive_held/1.
#defined adopts_directive/1.

proposition(unwillingness(task)).
proposition(inability(task)).
proposition(already_promised(task)).

%% The conversation

% A task that was promised before it was asked for is owed already, and needs no conversation.
_oat_owed_unasked(Speaker, Task, Commitment) :-
    commitment(Commitment, "Self", Speaker, Task, _, Source), not open_before(Source, _, _, _).

% A request opens a conversation, unless one is open on that task. With new times it takes the place of that one.
_oat_request_stands(Directive, Speaker, Task, Act) :-
    _oat_request_in_words(Directive, Speaker, Task, Act),
    not _oat_request_replaced(Directive, _), not _oat_request_called_off(Directive, _).
implied_opening(Act, cfa, Speaker, Task) :-
    _oat_request_stands(_, Speaker, Task, Act), not open_before(_, cfa, Speaker, Task),
    not _oat_owed_unasked(Speaker, Task, _).
implied_opening(Act, cfa, Speaker, Task) :- _oat_request_stands(Directive, Speaker, Task, Act), _oat_retimed(Directive).
implied_move(Act, Thread, withdraw) :-
    _oat_request_stands(Directive, Speaker, Task, Act), _oat_retimed(Directive),
    open_before(Thread, cfa, Speaker, Task).

% To call a request off is to withdraw from its conversation.
implied_move(Act, Thread, withdraw) :-
    _oat_request_called_off(Directive, Reading), heard(Reading, Act, _, _, _),
    _oat_request_in_words(Directive, Speaker, Task, _), open_before(Thread, cfa, Speaker, Task).

requested(Directive, Speaker, Task) :-
    directive(Directive, Speaker, Task, _, _, _),
    not _oat_request_replaced(Directive, _), not directive_withdrawn(Directive).
_oat_directive_in(Directive, Thread, State) :-
    requested(Directive, Speaker, Task), conversation(Thread, cfa, performer, Speaker, Task, State),
    not concluded(Thread, _).

% What the agent can do and was asked in words, it answers in words.
hears_requests :- able(_).
informal_conversation(Thread) :-
    _oat_directive_in(Directive, Thread, _), _oat_request_in_words(Directive, _, Task, _), able(Task).

%% What stands

directive_promised(Directive) :- _oat_directive_in(Directive, _, State), owes(cfa, State, performer).
directive_promised(Directive) :-
    requested(Directive, Speaker, Task), _oat_owed_unasked(Speaker, Task, _), not _oat_retimed(Directive).
adopted(Directive) :- directive_promised(Directive), not directive_waits(Directive).
_oat_directive_pending(Directive, Speaker, Task) :-
    requested(Directive, Speaker, Task), not directive_promised(Directive).

% A request that repeats what is already promised needs only reassurance.
message(Speaker, acknowledgment, already_promised(Task), Reading) :-
    directive_promised(Directive), directive(Directive, Speaker, Task, _, Act, Reading),
    heard(Reading, _, _, _, _), not taken_as_move(Act).

%% Promising or declining

_oat_directive_feasible(Directive) :-
    _oat_directive_in(Directive, _, requested), requested(Directive, _, Task), able(Task).
ready_to_answer(Directive, Speaker, Task) :-
    _oat_directive_feasible(Directive), requested(Directive, Speaker, Task), not _oat_lacks_deadline(Directive).
_oat_directive_weighed(Directive, Speaker, Task) :-
    ready_to_answer(Directive, Speaker, Task), not directive_held(Directive).

% The agent was asked for something that it can do, so it may promise or refuse.
message(Speaker, promise, Undertaking, Directive) :-
    _oat_directive_weighed(Directive, Speaker, _), _oat_undertaking(Directive, Undertaking),
    not by_protocol(_, Directive).
message(Speaker, decline, unwillingness(Task), Directive) :-
    _oat_directive_weighed(Directive, Speaker, Task), not by_protocol(_, Directive).

% The agent does not know how to do what was asked, or takes no requests from this speaker.
message(Speaker, decline, inability(Task), Directive) :-
    _oat_directive_pending(Directive, Speaker, Task), not able(Task).
message(Speaker, decline, unwillingness(Task), Directive) :-
    _oat_directive_pending(Directive, Speaker, Task), able(Task), not _oat_directive_in(Directive, _, _).
replies(Directive, Act) :- directive(Directive, _, _, _, Act, _).

% Each of these answers is a move.
move_in_words(speak(To, Move, Content, Manner), Thread, Move) :-
    conveys(speak(To, Move, Content, Manner), Directive), Move = (promise; decline),
    _oat_directive_in(Directive, Thread, requested).

% Another move answers the request only if something speaks for it, so that no promise is made just to end a silence.
about(Speech, Directive) :- _oat_directive_answer(Speech, Directive, _, _).
about(Speech, Directive) :-
    option(Speech, Thread, _), _oat_directive_in(Directive, Thread, requested), effect(Speech, _, _, Gain, _), Gain > 0.

%% Scores

_oat_usual_benefit(low, 20; normal, 40; high, 120).
directive_benefit(Directive, Delta) :- requested(Directive, _, Task), benefit(Task, Delta).
directive_benefit(Directive, Delta) :-
    directive(Directive, _, Task, Urgency, _, _), _oat_usual_benefit(Urgency, Delta), not benefit(Task, _).
directive_effort(Directive, Delta) :- requested(Directive, _, Task), effort(Task, Delta).
directive_effort(Directive, 5) :- requested(Directive, _, Task), not effort(Task, _).

_oat_answer_on_offer(Speech, Thread, Move) :- move_in_words(Speech, Thread, Move).
_oat_answer_on_offer(Speech, Thread, Move) :- option(Speech, Thread, Move).
_oat_directive_answer(Speech, Directive, Speaker, Sign) :-
    _oat_directive_weighed(Directive, Speaker, _), _oat_directive_in(Directive, Thread, _),
    _oat_answer_on_offer(Speech, Thread, Move), (Move, Sign) = ((promise, 1); (decline, -1)).

% A promise gives the requester the benefit and costs the agent the effort. A refusal does the reverse.
effect(Speech, Speaker, interest_horizon, Sign * Delta, benefit(Directive)) :-
    _oat_directive_answer(Speech, Directive, Speaker, Sign), directive_benefit(Directive, Delta).
effect(Speech, "Self", comfort_horizon, -Sign * Delta, effort(Directive)) :-
    _oat_directive_answer(Speech, Directive, _, Sign), directive_effort(Directive, Delta).

% It is being left without an answer that harms the requester, so one answer of either kind is enough.
_oat_answer_due(Directive, Speaker) :- message(Speaker, _, _, Directive), requested(Directive, _, _).
_oat_answer_due(Directive, Speaker) :- _oat_directive_weighed(Directive, Speaker, _).
stake(Directive, Speaker, 0) :- requested(Directive, Speaker, _).
effect(silence(Directive, Speaker), Speaker, interest_horizon, -60, left_waiting) :-
    _oat_answer_due(Directive, Speaker).

default_phrase(unwillingness, plain, "No, I won't {task:words}.").
default_phrase(inability, plain, "Sorry, I don't know how to do that.").
default_phrase(already_promised, plain, "I have already promised to {task:words}.").

#program act.

%% Moves without words

directive_taken(Directive) :- _oat_directive_in(Directive, Thread, requested), moved_to(Thread, promised).

% To take the task on, or to promise it in the author's own words, is to promise.
_oat_promised_by_hand(Thread, Task) :-
    informal_conversation(Thread), _oat_directive_in(Directive, Thread, requested),
    requested(Directive, Speaker, Task), do(speak(Speaker, promise, Task, _)).
makes_no_commitment(Task) :- _oat_promised_by_hand(_, Task).
tacit_move(Thread, promise) :- _oat_promised_by_hand(Thread, _).
tacit_move(Thread, promise) :-
    adopts_directive(Directive), informal_conversation(Thread), _oat_directive_in(Directive, Thread, requested).

% A finished task counts as reported, and someone who asked in words is taken to be satisfied until they ask again.
_oat_directive_result(Directive, report) :- adopted(Directive), requested(Directive, _, Task), accomplished(Task).
_oat_directive_result(Directive, revoke) :-
    adopted(Directive), requested(Directive, _, Task), abandoned(Task), not accomplished(Task).
tacit_move(Thread, Move) :-
    _oat_directive_result(Directive, Move), _oat_directive_in(Directive, Thread, promised),
    not by_protocol(_, Directive).
presumed_move(Thread, satisfy) :- tacit_move(Thread, report).

%% Ending

% What was owed outside a conversation is settled as one would have settled it.
_oat_unasked_outcome(Directive, kept) :- _oat_directive_result(Directive, report).
_oat_unasked_outcome(Directive, revoked) :- _oat_directive_result(Directive, revoke).
_oat_unasked_outcome(Directive, released) :- directive_withdrawn(Directive).
_oat_unasked_outcome(Directive, released) :- _oat_retimed(Directive).
settles(Commitment, Outcome) :-
    _oat_unasked_outcome(Directive, Outcome), directive(Directive, Speaker, Task, _, _, _),
    _oat_owed_unasked(Speaker, Task, Commitment).

directive_over(Directive) :- _oat_directive_result(Directive, _).
directive_over(Directive) :- directive_withdrawn(Directive).
directive_over(Directive) :- being_said(Directive, decline), requested(Directive, _, _).
directive_over(Directive) :- _oat_directive_in(Directive, Thread, _), moved_to(Thread, State), final(cfa, State).

% A request that the author's own moves have answered is theirs to see through.
directive_over(Directive) :-
    _oat_directive_in(Directive, Thread, requested), not informal_conversation(Thread), not by_protocol(_, Directive),
    moved_to(Thread, State), State != requested.

% A directive takes with it the wait for a reply.
_oat_directive_gone(Directive) :- directive_over(Directive).
_oat_directive_gone(Directive) :- _oat_request_replaced(Directive, _).
ended(Directive) :- _oat_directive_gone(Directive).
ended(Wait) :- unanswered(Wait, Act, _), _oat_directive_gone(Directive), directive(Directive, _, _, _, Act, _).
