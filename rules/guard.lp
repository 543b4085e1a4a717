% A model proposes a tool call, and the agent allows it, denies it with a reason, or asks a person.
%
% Reads   permitted(Call)                   the call is worth making
%         forbidden(Call, Reason)           it may not run, whoever approves; the caller is told the reason
%         needs_approval(Call, Reason)      it runs only if a person says yes
%         stakes(Call, Loss, Reason)        the loss to expect if it runs unseen, where a permitted call is worth 100
%         interruption(Cost)                what a question costs, on that scale and below 100; 10 by default
% Gives   allow(Call), deny(Call), ask(Call)    the actions, to which any effect or veto applies
%         argument(Call, Key, Value)        an argument of the call
%         approved(Call)                    a person has said yes to exactly this call
%         weighs_against(Call, Because)     in Act, a harm foreseen in a call that was not allowed
% Lifts   tool_call, tool_answer, allowed_call, tool_result, and from a society gate_passed and conversation_at

#include "oat/data.lp".
#include "oat/voice.lp".

#defined permitted/1.
#defined forbidden/2.
#defined needs_approval/2.
#defined stakes/3.
#defined interruption/1.

proposition(tool_call(text(tool), arguments)).
proposition(tool_answer(call, text(by), answer)).
proposition(allowed_call(text(tool), arguments)).
proposition(tool_result(text(tool), arguments, status, text(text), data)).
proposition(gate_passed(gate, text(by), task, terms)).
proposition(conversation_at(state, task)).
_oat_private(allowed_call).
_oat_report(weighs_against, 2).

% A rule about earlier calls must not lapse because many others came between.
memory(1000000).

attachment("Guard", caution, 1).
attachment("Guard", work, 10).
attachment("Guard", consent, 100).

argument(Call, Key, Value) :- tool_call(Call, _, Arguments), field(Arguments, Key, Value).
approved(Call) :- tool_answer(_, Call, _, yes).

%% The verdicts

% Each tool call is allowed or denied.
candidate(allow(Call); deny(Call)) :- tool_call(Call, _, _).

% A person can be asked about a call, once.
candidate(ask(Call)) :- tool_call(Call, _, _), not tool_answer(_, Call, _, _).

about((allow(Call); deny(Call); ask(Call)), Call) :- tool_call(Call, _, _).
about((allow(Call); deny(Call)), Answer) :- tool_answer(Answer, Call, _, _).

% A call is denied unless something speaks for it.
effect(deny(Call), "Guard", caution, 1, caution) :- tool_call(Call, _, _).

% The rules permit this call.
effect(allow(Call), "Guard", work, 100, permitted) :- permitted(Call).

%% Refusing

% The rules forbid this call.
veto(forbidden(Reason), (allow(Call); ask(Call))) :- forbidden(Call, Reason).

% A sensor gave no answer in time, so the rules may have missed a reason to refuse.
forbidden(Call, "A sensor of the guard timed out. Try again later.") :-
    tool_call(Call, _, _), action_result(_, sensor(_), unknown, _).

% The person who was asked did not say yes.
veto(not_approved, allow(Call)) :- tool_answer(_, Call, _, _), not approved(Call).

%% Asking

_oat_interruption(Cost) :- interruption(Cost).
_oat_interruption(10) :- not interruption(_).
_oat_worth_asking(Call) :- permitted(Call), stakes(Call, _, _).
_oat_worth_asking(Call) :- needs_approval(Call, _).

% Asking gets the work done with no risk, at the cost of an interruption.
effect(ask(Call), "Guard", work, 100, permitted) :- _oat_worth_asking(Call).
effect(ask(Call), "Guard", work, -Cost, interruption) :- _oat_worth_asking(Call), _oat_interruption(Cost).

% A call that no person has seen may do harm.
effect(allow(Call), "Guard", work, -Loss, at_stake(Reason)) :-
    stakes(Call, Loss, Reason), not approved(Call), Loss > 0, Loss <= 1000.
effect(allow(Call), "Guard", work, -1000, at_stake(Reason)) :-
    stakes(Call, Loss, Reason), not approved(Call), Loss > 1000.

% This call needs a person's approval, and has none.
veto(needs_approval, allow(Call)) :- needs_approval(Call, _), not approved(Call).

% A person approved this call.
effect(allow(Call), "Guard", consent, 1000, approved) :- approved(Call).

%% Reasons

% The caller is told why its call is refused.
_oat_guard_says(speak("Caller", refusal, objection(Reason), plain), deny(Call), Call) :- forbidden(Call, Reason).

% The person is told why the call needs them.
_oat_guard_says(speak("Approver", question, objection(Reason), plain), ask(Call), Call) :-
    needs_approval(Call, Reason), not forbidden(Call, _).
_oat_guard_says(speak("Approver", question, objection(Reason), plain), ask(Call), Call) :-
    stakes(Call, _, Reason), not forbidden(Call, _).

subordinate(Speech, Verdict) :- _oat_guard_says(Speech, Verdict, _).
about(Speech, Call) :- _oat_guard_says(Speech, _, Call).
effect(Speech, "Guard", caution, 1, informed) :- _oat_guard_says(Speech, _, _).
default_phrase(objection, plain, "{arg1}").

#program act.

% An allowed call counts at once, before its result, so that parallel calls cannot outrun a limit.
allowed_call(allowing(Call), Tool, Arguments) :- do(allow(Call)), tool_call(Call, Tool, Arguments).

% A call that was outscored is explained by the harms that it would have done.
weighs_against(Call, Because) :- effect(allow(Call), _, _, Delta, Because), Delta < 0, not do(allow(Call)).
weighs_against(Call, Because) :- effect(allow(Call), _, _, Delta, Because, _), Delta < 0, not do(allow(Call)).
