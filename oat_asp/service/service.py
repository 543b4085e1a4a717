"""A host at work: its queue, its ticks, its followers and its reloads."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial

from oat_asp.errors import Fault
from oat_asp.runtime.base import Position, Runtime
from oat_asp.runtime.society import Message
from oat_asp.service.errors import HTTPError, log
from oat_asp.service.executor import SerialExecutor
from oat_asp.service.metrics import Metrics
from oat_asp.tools.inspector import Inspector
from oat_asp.tools.reloading import edits, reload_rules

GRACE_SECONDS = 5
HEARTBEAT_SECONDS = 15
WATCH_SECONDS = 0.5
_AFTER_FAULT_SECONDS = 1
# How long one refresh of the inspector may keep cycles waiting while it traces earlier ones.
_TRACING_SECONDS = 0.1


class Service:
    """`fault` is why the agents cannot tick, and `stale` why the files are not the rules that run."""

    def __init__(self, host: Runtime, queue: int) -> None:
        self.host, self.metrics = host, Metrics()
        host.observer = self.metrics
        self.executor = SerialExecutor(queue, self._ring)
        self.stopping = asyncio.Event()
        self.inspector = Inspector(host.streams, host.name, _TRACING_SECONDS)
        self.followers = 0
        self.fault: str | None = None
        self.stale: str | None = None
        self.revisions = {name: loop.solver.revision for name, loop in host.loops.items()}
        self._news, self._bell = host.news, asyncio.Event()
        self._files_at_start = edits(host.loops)
        self.metrics.queue.set_function(lambda: self.executor.waiting)
        self.metrics.followers.set_function(lambda: self.followers)

    def stop(self) -> None:
        self.stopping.set()
        self._bell.set()
        self.executor.wind_down(GRACE_SECONDS)

    async def pause(self, seconds: float) -> None:
        """Waits that long, or until the service stops."""
        await _wait(self.stopping, seconds)

    async def follow(self, after: Position) -> AsyncIterator[list[tuple[Position, Message]]]:
        """Pages of speech until the service stops, with an empty one after each quiet spell."""
        while not self.stopping.is_set():
            bell = self._bell
            try:
                page = await self.executor.run(partial(self.host.transcript, after))
            except HTTPError:
                return
            except Fault as fault:
                log(str(fault))
                page = []
            if page:
                after = page[-1][0]
                yield page
            elif not await _wait(bell, HEARTBEAT_SECONDS):
                yield []

    async def keep_ticking(self) -> None:
        while not self.stopping.is_set():
            try:
                seconds, self.fault = await self.executor.run(self.host.tick), None
            except HTTPError:
                return
            except Fault as fault:
                self.metrics.tick_faults.inc()
                if self.fault != str(fault):
                    log(str(fault))
                seconds, self.fault = _AFTER_FAULT_SECONDS, str(fault)
            if seconds is None:
                return
            await self.pause(max(seconds, 0.001))

    async def reload(self) -> dict[str, str]:
        try:
            self.revisions, self.stale = await self.executor.ask(partial(reload_rules, self.host.loops)), None
        except Fault as fault:
            self.stale = str(fault)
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
            now = edits(self.host.loops)
            if now == last != loaded:
                loaded = now
                await self.reload_soon()
            last = now

    def _ring(self) -> None:
        if self._news != self.host.news and not self.stopping.is_set():
            self._news = self.host.news
            self._bell.set()
            self._bell = asyncio.Event()


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
