"""Gives alerts that arrive during a cycle the next one together, so that a storm forms no queue."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Sequence

from oat_asp.cycle.decision import Decision
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.service.alerts import MOST_ALERTS
from oat_asp.service.errors import HTTPError

_Cycle = Callable[[Situation], Awaitable[Decision]]


class AlertBatches:
    """Runs the notifications to one agent in order of arrival. At most `limit` batches wait."""

    def __init__(self, cycle: _Cycle, limit: int) -> None:
        self._cycle, self._limit = cycle, limit
        self._turn = asyncio.Lock()
        self._waiting: list[tuple[dict[object, list[Proposition]], asyncio.Task[Decision]]] = []

    async def add(self, percepts: Sequence[Proposition]) -> Decision:
        """The cycle that took these percepts. Other news of the same alert never shares it."""
        batch: dict[object, list[Proposition]] = {}
        for percept in percepts:
            batch.setdefault((percept.get("fingerprint"), percept.get("group")), []).append(percept)
        if self._waiting and _fit(self._waiting[-1][0], batch):
            self._waiting[-1][0].update(batch)
        elif len(self._waiting) < self._limit:
            self._waiting.append((batch, asyncio.create_task(self._run())))
        else:
            raise HTTPError(429, f"the queue is full, with {self._limit} notifications; try again shortly")
        return await asyncio.shield(self._waiting[-1][1])

    async def _run(self) -> Decision:
        async with self._turn:
            batch, _ = self._waiting.pop(0)
            return await self._cycle(Situation(tuple(percept for same in batch.values() for percept in same)))


def _fit(batch: dict[object, list[Proposition]], more: dict[object, list[Proposition]]) -> bool:
    return len(batch) + len(more) <= MOST_ALERTS and all(
        batch.get(key, same) == same for key, same in more.items()
    )
