"""The glue of oat/delivery.lp: lets an agent sense what an outbox has done with its speech."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from oat_asp.conversations.records import name
from oat_asp.cycle.extension import Extension
from oat_asp.notation.values import Proposition, Ref, Symbol, Value, word

if TYPE_CHECKING:
    from oat_asp.cycle.loop import Loop

DELIVERY = "speech_delivery"
_UNSETTLED = (Symbol("queued"), Symbol("failing"))


class Report(NamedTuple):
    """The status is queued, failing, unroutable or delivered."""

    status: str
    cause: str | None = None


class DeliveryReports(Extension):
    """Senses each change in a message's status. One that arrives before the next cycle needs no report.

    `ask` takes the agent's name, the id of its speech and the hearer.
    """

    def __init__(self, loop: Loop, agent: str, ask: Callable[[str, str, str], Report]) -> None:
        self._loop, self._agent, self._ask = loop, agent, ask

    @property
    def wanted(self) -> bool:
        """Whether the agent's rules read these reports."""
        return DELIVERY in self._loop.schema.standing

    def sense(self) -> Iterator[Proposition]:
        if not self.wanted or self._loop.previous is None:
            return
        known = {
            str(action.id): (name(action.get("to")), "delivered")
            for action in self._loop.previous.actions
            if action.type == "speak"
        }
        known |= {
            id: (name(each.get("hearer")), name(each.get("status")))
            for id, each in self._standing(*_UNSETTLED)
        }
        for action, (to, before) in known.items():
            status, cause = self._ask(self._agent, action, to)
            if status != before:
                roles: list[tuple[str, Value]] = [("message", Ref(action)), ("hearer", word(to))]
                yield Proposition(
                    DELIVERY, (*roles, ("status", Symbol(status)), *[("cause", cause or "")] * bool(cause))
                )

    def withdrawn(self) -> set[str]:
        """The ids of the speech that the rules have taken back."""
        return {id for id, _ in self._standing(Symbol("withdrawn"))} if self.wanted else set()

    def _standing(self, *statuses: Symbol) -> Iterator[tuple[str, Proposition]]:
        for standing in self._loop.memory.standing.values():
            report = standing.sensed.entry.proposition
            message = report.get("message") if report.type == DELIVERY else None
            if isinstance(message, Ref) and report.get("status") in statuses:
                yield message.id, report
