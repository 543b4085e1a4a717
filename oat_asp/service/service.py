"""Runs a Runtime's cycles one at a time, ticks and reloads it, and publishes its speech."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.base import Position
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.messages import Message
from oat_asp.service.batching import AlertBatches
from oat_asp.service.delivery.outbox import Outbox
from oat_asp.service.errors import HTTPError, log
from oat_asp.service.executor import SerialExecutor
from oat_asp.service.health import cannot_cycle, hung
from oat_asp.service.metrics import Metrics
from oat_asp.tools.inspector.collector import Inspector
from oat_asp.tools.reloading import edits, reload_rules

GRACE_SECONDS = 5
LAST_JOB_SECONDS = 3
HEARTBEAT_SECONDS = 15
WATCH_SECONDS = 0.5
_AFTER_FAULT_SECONDS = 1
# How long one refresh of the inspector may keep cycles waiting while it traces earlier ones.
_TRACING_SECONDS = 0.1

_T = TypeVar("_T")


class Service:
    """`refused_edit` is why the last reload was refused. `spoken` is set when something new is said."""

    def __init__(self, runtime: LocalRuntime, outbox: Outbox, queue: int) -> None:
        self.runtime, self.outbox, self.metrics = runtime, outbox, Metrics()
        runtime.observer = self.metrics
        self.executor = SerialExecutor(queue)
        self.executor.listeners.add(self._wake_followers)
        self.stopping = asyncio.Event()
        self.inspector = Inspector(runtime.streams, runtime.name, _TRACING_SECONDS)
        self.alerts = {name: AlertBatches(partial(self.perceive, name), queue) for name in runtime.loops}
        self.followers = 0
        self._tick_fault: str | None = None
        self._stuck: Fault | None = None
        self.refused_edit: str | None = None
        self.revisions = {name: loop.solver.revision for name, loop in runtime.loops.items()}
        self._news, self.spoken = runtime.news, asyncio.Event()
        self._files_at_start = edits(runtime.loops)
        self.metrics.queue.set_function(lambda: self.executor.waiting)
        self.metrics.followers.set_function(lambda: self.followers)

    @property
    def fault(self) -> str | None:
        """Why the agents cannot do their work, if they cannot."""
        stuck = self._stuck
        return self._tick_fault or (str(stuck) if stuck else hung(self.runtime, self.executor.held_for))

    async def ask(self, job: Callable[[LocalRuntime], _T]) -> _T:
        """Runs a request's job in its turn, and returns once what it stored is on disk."""

        def watched() -> _T:
            try:
                return job(self.runtime)
            except Fault as fault:
                if fault.file:
                    self._stuck = cannot_cycle(self.runtime, fault)
                raise

        return await self.executor.ask(watched, self._flush)

    async def perceive(self, agent: str, situation: Situation) -> Decision:
        return await self.ask(lambda runtime: runtime.cycle(agent, situation))

    def stop(self) -> None:
        self.stopping.set()
        self.spoken.set()
        self.executor.wind_down(GRACE_SECONDS, LAST_JOB_SECONDS)

    async def pause(self, seconds: float) -> None:
        """Waits that long, or until the service stops."""
        await _wait(self.stopping, seconds)

    async def follow(self, after: Position) -> AsyncIterator[list[tuple[Position, Message]]]:
        """Pages of speech until the service stops, with an empty one after each quiet spell."""
        while not self.stopping.is_set():
            spoken = self.spoken
            try:
                page = await self.executor.run(partial(self.runtime.transcript, after))
            except HTTPError:
                return
            except Fault as fault:
                log(str(fault))
                page = []
            if page:
                after = page[-1][0]
                yield page
            elif not await _wait(spoken, HEARTBEAT_SECONDS):
                yield []

    async def keep_ticking(self) -> None:
        while not self.stopping.is_set():
            try:
                seconds, self._tick_fault = await self.executor.run(self.runtime.tick), None
            except HTTPError:
                return
            except Fault as fault:
                self.metrics.tick_faults.inc()
                if self._tick_fault != str(fault):
                    log(str(fault))
                seconds, self._tick_fault = _AFTER_FAULT_SECONDS, str(fault)
            if seconds is None:
                return
            await self.pause(max(seconds, 0.001))

    async def keep_probing(self) -> None:
        """Tries a stuck agent again each second, since a load balancer sends it no more requests."""
        while not await _wait(self.stopping, _AFTER_FAULT_SECONDS):
            if self._stuck:
                with suppress(HTTPError):
                    self._stuck = await self.executor.run(partial(cannot_cycle, self.runtime, self._stuck))

    async def reload(self) -> dict[str, str]:
        try:
            self.revisions, self.refused_edit = (
                await self.executor.ask(partial(reload_rules, self.runtime.loops)),
                None,
            )
        except Fault as fault:
            self.refused_edit = str(fault)
            self.metrics.reloads.labels("refused").inc()
            log(cause := f"{fault}; the old rules are still running")
            raise HTTPError(422, cause) from None
        self.metrics.reloads.labels("loaded").inc()
        log("reloaded the rules")
        return self.revisions

    async def reload_soon(self) -> None:
        """Reloads once there is room in the queue. The outcome is in the log."""
        while self.executor.waiting >= self.executor.limit and not self.stopping.is_set():
            await self.pause(0.01)
        with suppress(HTTPError):
            await self.reload()

    async def watch(self) -> None:
        """Reloads when files have changed and then stayed the same, so that half a save is not taken up."""
        loaded = last = self._files_at_start
        while not await _wait(self.stopping, WATCH_SECONDS):
            now = edits(self.runtime.loops)
            if now == last != loaded:
                loaded = now
                await self.reload_soon()
            last = now

    def _flush(self) -> None:
        for stream in self.runtime.streams.values():
            stream.flush()

    def _wake_followers(self) -> None:
        if self._news != self.runtime.news and not self.stopping.is_set():
            self._news = self.runtime.news
            self.spoken.set()
            self.spoken = asyncio.Event()


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
