"""The public way to check tool calls from Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from os import PathLike
from threading import Lock
from time import time as clock
from typing import TYPE_CHECKING, Any, Self

from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.guard.percepts import Consent, result_percept
from oat_asp.guard.verdicts import ASK_SECONDS, Verdict, judge, require_guard
from oat_asp.notation.jsonform import proposition_from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition

if TYPE_CHECKING:
    from oat_asp.guard.society_client import SocietyClient

_Context = Iterable[Proposition | dict[str, Any]]
_Time = float | str | datetime | None


class Guard:
    """An agent that judges tool calls. Any thread may use it.

    `society` is the address of a served society, whose gates the rules see as the holder of `token` does.
    `ask` is given a verdict that needs a person, and returns True if they approve. Without it the society's
    people are asked, if there is one. The other arguments are those of `Agent`.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        store: str | PathLike[str] | None = None,
        *,
        society: str | None = None,
        token: str | None = None,
        ask: Callable[[Verdict], bool] | None = None,
        facts: str = "",
        **settings: float | bool | None,
    ) -> None:
        self._ask, self._lock = ask, Lock()
        self.society: SocietyClient | None = None
        self.agent = Agent(path, store, facts=facts, **settings)
        try:
            require_guard(loop_of(self.agent))
            if society:
                from oat_asp.guard import society_client

                self.society = society_client.SocietyClient(society, token)
        except Fault as fault:
            self.close()
            raise fault.at(str(path), None) from None

    def check(
        self, tool: str, arguments: Mapping[str, Any], percepts: _Context = (), time: _Time = None
    ) -> Verdict:
        """Judges a call, among any further `percepts`. Whatever goes wrong, the call is denied."""
        percepts = list(percepts)
        verdict = self.judge(tool, arguments, None, percepts, time)
        if verdict.action != "ask":
            return verdict
        try:
            if self._ask:
                consent = Consent(self._ask(verdict) is True, "The user")
            elif self.society:
                consent = self.society.ask(verdict, ASK_SECONDS)
            else:
                return verdict
        except Fault as fault:
            consent = Consent(False, reason=f"Nobody could be asked: {fault}.")
        return self.judge(tool, arguments, consent, percepts, time)

    def judge(
        self,
        tool: str,
        arguments: Mapping[str, Any],
        consent: Consent | None = None,
        percepts: _Context = (),
        time: _Time = None,
    ) -> Verdict:
        """One cycle on a call, which asks nobody. A call that is allowed is on disk when this returns."""

        def context() -> list[Proposition]:
            return [*map(proposition_from_json, percepts), *(self.society.gates() if self.society else ())]

        with self._lock:
            return judge(lambda situation: self._step(situation, time), tool, arguments, context, consent)

    def record(
        self,
        verdict: Verdict,
        result: object,
        failed: bool = False,
        time: _Time = None,
        text: str | None = None,
    ) -> None:
        """Shows the rules what a call returned: text or any JSON, with its `text` form if it has its own.

        If this raises Fault, keep the result from the model, since later verdicts will not know of it.
        """
        self.tell([result_percept(verdict.tool, verdict.arguments, result, failed, text)], time)

    def tell(self, percepts: _Context, time: _Time = None) -> None:
        """Runs a cycle on other percepts, such as the user's words, for rules to read through `past`."""
        with self._lock:
            self._step(Situation(tuple(map(proposition_from_json, percepts))), time)

    def close(self) -> None:
        with self._lock:
            self.agent.close()
            if self.society:
                self.society.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _step(self, situation: Situation, time: _Time) -> Decision:
        decision = self.agent.step(situation, clock() if time is None else time)
        if decision.primary.type != "silence":
            loop_of(self.agent).stream.flush()
        return decision
