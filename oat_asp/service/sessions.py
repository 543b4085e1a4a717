"""Gives each session an agent and a stream of its own, opened on first use and put away when idle."""

from __future__ import annotations

import asyncio
from collections import OrderedDict
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import ExitStack, asynccontextmanager, closing
from functools import partial
from time import time
from typing import Any

from attrs import define, field

from oat_asp.conversations.commitments import commitments
from oat_asp.cycle.loop import LoadedRules
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.agent_runtime import SELF, AgentRuntime
from oat_asp.service.delivery.outbox import LONGEST_WAIT, Outbox
from oat_asp.service.errors import HTTPError, log
from oat_asp.service.service import Service
from oat_asp.service.session_index import SessionIndex

_SWEEP_SECONDS = 1
_WAKINGS_A_SWEEP = 50
# A session that ticks is woken while it is put away, each time after this share of its idle time.
_WAKING_SHARE = 1 / 8

Chores = Callable[[Service], list[Coroutine[Any, Any, None]]]


@define(eq=False)
class _OpenSession:
    """`opening` gives its service. `used` is the time of its last request, and `users` those under way."""

    used: float
    opening: asyncio.Task[Service] = field(init=False)
    opened_at: float = field(factory=time)
    service: Service | None = None
    users: int = 0
    chores: list[asyncio.Task[None]] = field(factory=list)


class Sessions:
    """Each session is a Service like `model`, whose own agent only holds the rules and is given no input.

    At most `most_open` are in memory. They share the model's executor, so files open and close in order,
    and its solver, whose engine is given only the facts of the session whose turn it is.
    """

    def __init__(
        self, model: Service, index: SessionIndex, idle: float, most_open: int, settings: dict[str, Any]
    ) -> None:
        self.model, self.index = model, index
        self._idle, self._most_open, self._settings = idle, most_open, settings
        self._rules = model.runtime.loops[SELF]
        self._open: OrderedDict[str, _OpenSession] = OrderedDict()
        self._start: Callable[[Service], list[asyncio.Task[None]]] = lambda _: []
        self._closing: set[asyncio.Future[None]] = set()
        model.metrics.sessions.set_function(lambda: len(self._open))

    @asynccontextmanager
    async def use(self, name: str) -> AsyncIterator[Service]:
        """The session's service, which stays open until the block ends."""
        session = self._open.get(name) or self._begin(name, time())
        self._open.move_to_end(name)
        session.users += 1
        try:
            yield session.service or await asyncio.shield(session.opening)
        finally:
            session.users -= 1
            session.used = time()

    async def keep(self, tasks: asyncio.TaskGroup, chores: Chores) -> None:
        """Runs each open session's `chores`, puts away the idle, and wakes those that are due."""
        self._start = lambda service: [tasks.create_task(chore) for chore in chores(service)]
        while not self.model.stopping.is_set():
            now = time()
            for name, session in list(self._open.items()):
                if session.service and not session.users and now - session.used > self._idle:
                    # One that was woken gets the time to try what it has to deliver.
                    least = LONGEST_WAIT if session.service.outbox.parcels else _SWEEP_SECONDS
                    if now - session.opened_at > least:
                        self._put_away(name)
            try:
                await self._wake()
            except HTTPError:
                pass
            except Fault as fault:
                log(str(fault))
            await self.model.pause(_SWEEP_SECONDS)

    async def close(self) -> None:
        """Puts every session away. Those that there is no time for are whole, as after kill -9."""
        await asyncio.gather(*(each.opening for each in self._open.values()), return_exceptions=True)
        for name in list(self._open):
            self._put_away(name)
        await asyncio.gather(*self._closing, return_exceptions=True)

    def _begin(self, name: str, used: float, waking: bool = False) -> _OpenSession:
        if len(self._open) >= self._most_open:
            unused = (each for each, session in self._open.items() if session.service and not session.users)
            if (oldest := next(unused, None)) is None:
                cause = f"{self._most_open} sessions are in use at once; try again shortly"
                raise HTTPError(429, cause, {"Retry-After": "1"})
            self._put_away(oldest)
        session = self._open[name] = _OpenSession(used)
        session.opening = asyncio.create_task(self._opened(name, session, waking))
        return session

    async def _opened(self, name: str, session: _OpenSession, waking: bool) -> Service:
        model = self.model
        try:
            outbox = await model.executor.ask(partial(self._load, name, session.used, waking))
        except BaseException:
            del self._open[name]
            raise
        session.service = service = Service(outbox, model.executor, model.metrics)
        model.sessions.add(service)
        if model.stopping.is_set():
            service.stop()
        else:
            session.chores = self._start(service)
        return service

    def _load(self, name: str, used: float, waking: bool) -> Outbox:
        routes, ticks = self.model.outbox.routes, self._rules.settings.tick
        # If the process is killed while it is open, it has work to go on with at the next start.
        self.index.note(
            name, used, time() + min(ticks or LONGEST_WAIT, LONGEST_WAIT) if routes or ticks else None
        )
        if routes or ticks:
            self.index.flush()
        with ExitStack() as undone_by_fault:
            rules = LoadedRules(self._rules.path, self._rules.solver)
            runtime = AgentRuntime(rules, str(self.index.store(name)), **self._settings)
            undone_by_fault.callback(runtime.close)
            runtime.observer = self.model.metrics
            outbox = undone_by_fault.enter_context(closing(Outbox(runtime, routes, {"session": name})))
            if waking and ticks:
                runtime.cycle(SELF, Situation())
                runtime.settle()
            undone_by_fault.pop_all()
        self.model.session_loops[name] = runtime.loop
        return outbox

    def _put_away(self, name: str) -> None:
        session = self._open.pop(name)
        assert session.service
        session.service.stop()
        self.model.sessions.discard(session.service)
        for chore in session.chores:
            chore.cancel()
        closed = self.model.executor.run(partial(self._unload, name, session.used, session.service.outbox))
        self._closing.add(closed)
        closed.add_done_callback(self._closed)

    def _closed(self, closed: asyncio.Future[None]) -> None:
        self._closing.discard(closed)
        if (error := closed.exception()) and not isinstance(error, HTTPError):
            log(f"a session could not be put away: {error}")

    def _unload(self, name: str, used: float, outbox: Outbox) -> None:
        del self.model.session_loops[name]
        with closing(outbox.runtime), closing(outbox):
            outbox.collect()
            now, runtime = time(), outbox.runtime
            waits: list[float] = [LONGEST_WAIT] if outbox.parcels or outbox.uninformed else []
            if tick := self._rules.settings.tick:
                waits.append(max(tick, self._idle, (now - used) * _WAKING_SHARE))
                # Rules count whole seconds, so a deadline is missed a second after it has passed.
                owed = (each.due for each in commitments(runtime.streams) if not each.breached)
                waits += [due + 1 - runtime.now for due in owed if due and due + 1 > runtime.now]
            self.index.note(name, used, now + min(waits) if waits else None)

    async def _wake(self) -> None:
        if not self.model.outbox.routes and not self._rules.settings.tick:
            return
        due = await self.model.executor.run(
            partial(self.index.due, time(), len(self._open) + _WAKINGS_A_SWEEP)
        )
        for name, used in due:
            if name not in self._open and not self.model.stopping.is_set():
                session = self._begin(name, used, waking=True)
                # It is the first to go if a request needs its place.
                self._open.move_to_end(name, last=False)
                await session.opening
