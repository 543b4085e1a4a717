"""Runs the cycle in which an agent judges one tool call, and reads its verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal

from attrs import field, frozen

from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.guard.percepts import Consent, call_percepts
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref

ASK_SECONDS = 300
# The reasons of these critics are spoken, or are the person's own.
_LIBRARY_CRITICS = ("forbidden", "needs_approval", "not_approved")


@frozen
class Verdict:
    """What became of a call. It is true only if the call may run.

    `cycle` is for `oat why`. It is None if the call was denied because it could not be judged.
    """

    tool: str
    arguments: Mapping[str, Any] = field(repr=False)
    action: Literal["allow", "deny", "ask"]
    reason: str = ""
    cycle: int | None = None

    @property
    def allowed(self) -> bool:
        return self.action == "allow"

    def __bool__(self) -> bool:
        return self.allowed

    def to_json(self) -> dict[str, Any]:
        return {"allowed": self.allowed, "action": self.action, "reason": self.reason, "cycle": self.cycle}


def require_guard(loop: Loop) -> None:
    """Raises Fault unless the agent's rules can judge a call."""
    if not {"tool_call", "allowed_call"} <= loop.schema.types.keys():
        raise Fault('these rules cannot judge a tool call; add #include "oat/guard.lp".')


def judge(
    run_cycle: Callable[[Situation], Decision],
    tool: str,
    arguments: Mapping[str, Any],
    context: Callable[[], Iterable[Proposition]],
    consent: Consent | None = None,
) -> Verdict:
    """One cycle on a call and what `context` adds. An error in any of that denies the call."""
    try:
        decision = run_cycle(Situation((*call_percepts(tool, arguments, consent), *context())))
    except Exception as error:
        cause = error if isinstance(error, Fault) else repr(error)
        return Verdict(tool, arguments, "deny", f"The guard could not judge this call: {cause}")
    if not decision.optimal:
        return Verdict(
            tool, arguments, "deny", "The guard ran out of time to judge this call.", decision.cycle
        )
    if record_of(decision).hidden:
        reason = "The guard's rules fault on something earlier, which is set aside until they are mended."
        return Verdict(tool, arguments, "deny", reason, decision.cycle)
    call = Ref(f"{record_of(decision).situation}.call")
    chosen = {each.type for each in (decision.primary, *decision.subordinates) if each.get("arg1") == call}
    if "deny" not in chosen and "ask" in chosen and consent is None:
        reason = _reasons(decision, call, "Approver") or "The rules ask for a person's approval."
        return Verdict(tool, arguments, "ask", reason, decision.cycle)
    if "allow" in chosen and not chosen & {"deny", "ask"}:
        return Verdict(tool, arguments, "allow", cycle=decision.cycle)
    if consent and not consent.given:
        refusal = (
            f"{consent.by} declined this call." if consent.by else "This call needs a person's approval."
        )
        reason = f"{refusal} {consent.reason}".strip()
    else:
        reason = _reasons(decision, call, "Caller") or "No rule permits this call."
    return Verdict(tool, arguments, "deny", reason, decision.cycle)


def _reasons(decision: Decision, call: Ref, hearer: str) -> str:
    """What the agent said to the hearer, the author's critics of the call, or else the harms it foresaw."""
    found = [speech["utterance"] for speech in decision.speech if speech["to"] == hearer]
    found += [
        critic if " " in critic else f"It is rejected by {critic}"
        for critic, action in decision.vetoes
        if (action.type, action.get("arg1")) == ("allow", call)
        and critic.partition("(")[0] not in _LIBRARY_CRITICS
    ]
    harms = (report[2] for report in record_of(decision).reports if report[0] == "weighs_against")
    names = sorted({str(harm[0] if type(harm) is tuple else harm) for harm in harms})
    if names and not found:
        found = [f"Against it: {', '.join(names)}"]
    return " ".join(each if each.endswith(tuple(".!?")) else f"{each}." for each in dict.fromkeys(found))
