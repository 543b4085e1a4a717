"""Runs a Runtime's cycles one at a time, ticks and reloads it, and publishes its speech."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from oat_asp.cycle.decision import Decision
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.agent_runtime import SELF
from oat_asp.runtime.base import Position
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.quarantine import SetAside
from oat_asp.runtime.society.messages import Message
from oat_asp.service.approvals import Approvals
from oat_asp.service.batching import AlertBatches
from oat_asp.service.delivery.outbox import Outbox
from oat_asp.service.errors import HTTPError, log
from oat_asp.service.executor import SerialExecutor
from oat_asp.service.health import cannot_cycle, hung
from oat_asp.service.metrics import Metrics
from oat_asp.service.shown_moves import ShownMoves
from oat_asp.tools.inspector.collector import Inspector
from oat_asp.tools.inspector.inbox import Inbox
from oat_asp.tools.reloading import edits, reload_rules

HEARTBEAT_SECONDS = 15
WATCH_SECONDS = 0.5
_AFTER_FAULT_SECONDS = 1
_SESSIONS_TRIED = 3

_T = TypeVar("_T")


class Service:
    """`refused_edit` is why the last reload was refused. `spoken` is set when something new is said.

    With sessions, one service holds the rules. `sessions` are the others that are open, and
    `session_loops` their agents, which only the executor's thread may touch.
    """

    def __init__(self, outbox: Outbox, executor: SerialExecutor, metrics: Metrics) -> None:
        self.runtime = runtime = outbox.runtime
        self.outbox, self.executor, self.metrics = outbox, executor, metrics
        self.sessions: set[Service] = set()
        self.session_loops: dict[str, Loop] = {}
        runtime.observer = metrics
        self.executor.listeners.add(self._wake_followers)
        self.stopping = asyncio.Event()
        self.inspector, self.inbox = Inspector(runtime.streams, runtime.name), Inbox(runtime)
        self.alerts = {
            name: AlertBatches(partial(self.perceive, name), executor.limit) for name in runtime.loops
        }
        self.approvals = Approvals(runtime.manifest)
        self.shown = ShownMoves()
        self.followers = 0
        # How far MCP's `wait` has told each member of what was said.
        self.read_up_to: dict[str, Position] = {}
        self._tick_fault: str | None = None
        self._stuck: Fault | None = None
        self.refused_edit: str | None = None
        self._news, self.spoken = runtime.news, asyncio.Event()

    @property
    def with_sessions(self) -> list[Service]:
        return [self, *self.sessions]

    @property
    def fault(self) -> str | None:
        """Why the agents cannot do their work, if they cannot."""
        for each in self.with_sessions:
            if cause := each._tick_fault or each._stuck or hung(each.runtime, self.executor.held_for):
                return str(cause)
        return None

    async def ask(self, job: Callable[[LocalRuntime], _T]) -> _T:
        """Runs a request's job in its turn, and returns once what it stored is on disk."""
        return await self.executor.ask(partial(self.watched, job), self._flush)

    def watched(self, job: Callable[[LocalRuntime], _T]) -> _T:
        """Runs a job on the executor's thread. After a fault, finds out whether an agent is stuck."""
        try:
            return job(self.runtime)
        except Fault as fault:
            if fault.file and not isinstance(fault, SetAside):
                self._stuck = cannot_cycle(self.runtime, fault)
            raise

    async def perceive(self, agent: str, situation: Situation) -> Decision:
        return await self.ask(lambda runtime: runtime.cycle(agent, situation))

    def stop(self) -> None:
        for each in self.with_sessions:
            each.stopping.set()
            each.spoken.set()
            self.executor.listeners.discard(each._wake_followers)

    async def pause(self, seconds: float) -> None:
        """Waits that long, or until the service stops."""
        await _wait(self.stopping, seconds)

    async def follow(self, after: Position) -> AsyncGenerator[list[tuple[Position, Message]], None]:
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
            for each in self.with_sessions:
                if each._stuck and not each.stopping.is_set():
                    with suppress(HTTPError):
                        each._stuck = await self.executor.run(
                            partial(cannot_cycle, each.runtime, each._stuck)
                        )

    async def reload(self) -> dict[str, str]:
        try:
            revisions, self.refused_edit = await self.executor.ask(self._reload), None
        except Fault as fault:
            self.refused_edit = str(fault)
            self.metrics.reloads.labels("refused").inc()
            log(cause := f"{fault}; the old rules are still running")
            raise HTTPError(422, cause) from None
        self.metrics.reloads.labels("loaded").inc()
        log("reloaded the rules")
        return revisions

    def _reload(self) -> dict[str, str]:
        """The new rules are tried on the latest sessions too, and then given to every open one."""
        latest = dict(enumerate(list(self.session_loops.values())[-_SESSIONS_TRIED:]))
        revisions = reload_rules(
            {**self.runtime.loops, **{f"session {n}": each for n, each in latest.items()}}
        )
        for loop in self.session_loops.values():
            with loop.reloading(self.runtime.loops[SELF].solver):
                pass
        return {name: revisions[name] for name in self.runtime.loops}

    async def reload_soon(self) -> None:
        """Reloads once there is room in the queue. The outcome is in the log."""
        while self.executor.waiting >= self.executor.limit and not self.stopping.is_set():
            await self.pause(0.01)
        with suppress(HTTPError):
            await self.reload()

    async def watch(self, loaded: dict[Path, tuple[int, int]]) -> None:
        """Reloads when files have changed and then stayed the same, so that half a save is not taken up."""
        last = loaded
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
