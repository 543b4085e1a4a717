"""The Runtime of some of a society's members, whose mailboxes are on a NATS broker."""

from __future__ import annotations

import asyncio
import signal
from collections.abc import Coroutine, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from time import monotonic
from typing import Any

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.runtime.base import Runtime
from oat_asp.runtime.nats.broker import Broker
from oat_asp.runtime.nats.members import RemotePerson, run_agent
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.message_log import MessageLog, open_folder
from oat_asp.runtime.society.messages import Message
from oat_asp.runtime.society.people import Person
from oat_asp.runtime.society.resident import Resident
from oat_asp.runtime.society.scripts import Script

_POLL_SECONDS = 0.05


class Stopped(Exception):
    """The process was signalled, or has run for as long as it was to."""


class NatsRuntime(Runtime):
    """The members of `names`, in real time. They run while a method waits, which may raise Stopped."""

    def __init__(self, manifest: Manifest, names: Sequence[str], store: str, **settings: Any) -> None:
        if manifest.protocols:
            cause = "the referee judges each move before it is said, so this society runs in one process"
            raise Fault(f"{cause}; members elsewhere can join it through `oat serve`", manifest.file)
        folder = open_folder(Path(store))
        self.residents: dict[str, Resident] = {}
        self._remote: dict[str, RemotePerson] = {}
        with ExitStack() as opened:
            for name in names:
                if manifest.members[name].person:
                    self._remote[name] = RemotePerson(manifest, name, folder)
                    opened.callback(self._remote[name].post.close)
                else:
                    self.residents[name] = Resident(manifest, manifest.members[name], folder, **settings)
                    opened.enter_context(self.residents[name].agent)
            self._events = opened.enter_context(closing(asyncio.new_event_loop()))
            self._opened = opened.pop_all()
        agents = {name: each.quarantine for name, each in self.residents.items()}
        persons = [Person(name, manifest, self.residents, each.post) for name, each in self._remote.items()]
        super().__init__(manifest.name, agents, manifest, persons)
        self.script: Script | None = None
        self._broker = Broker(manifest)
        self._tasks: list[asyncio.Task[object]] = []
        self._last_speech = monotonic()

    def start(self, url: str, seconds: float | None) -> None:
        """Connects the members, which then run until SIGINT or SIGTERM, or for that many seconds."""
        # A short run must not end well merely because it was still trying to connect.
        self._events.run_until_complete(self._reach(url))
        stop, manifest = asyncio.Event(), self._broker.manifest
        for number in (signal.SIGINT, signal.SIGTERM):
            self._events.add_signal_handler(number, stop.set)
        if seconds is not None:
            self._events.call_later(seconds, stop.set)
        work: list[Coroutine[Any, Any, object]] = [
            stop.wait(),
            *(run_agent(manifest, url, each, self._heard, self._cycled) for each in self.residents.values()),
            *(person.run(url, self._heard) for person in self._remote.values()),
        ]
        self._tasks = [self._events.create_task(each) for each in work]

    async def _reach(self, url: str) -> None:
        async with self._broker.connected(url, next(iter([*self.residents, *self._remote]))):
            pass

    def say(self, person: str, line: str) -> None:
        """Returns once the broker has the speech."""
        with self._remote[person].post.transaction():
            message = self._remote[person].speak(self.persons[person].read(line))
            if self.script:
                self.script.keep_place()
        self.observer.said(message)
        while self._remote[person].unsent:
            self.wait(_POLL_SECONDS)
        self._last_speech = monotonic()

    def post_of(self, person: str) -> MessageLog:
        return self._remote[person].post

    def settle(self) -> None:
        """Waits until nothing has been said for the manifest's `quiet` seconds."""
        while (left := self._last_speech + self._broker.manifest.quiet - monotonic()) > 0:
            self.wait(left)

    def idle(self, seconds: float) -> None:
        self.wait(max(seconds, _POLL_SECONDS))

    def wait(self, seconds: float) -> None:
        first = asyncio.wait(self._tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        if self._events.run_until_complete(first)[0]:
            raise Stopped

    def _cycle_soon(self, agent: str) -> None:
        self.wait(_POLL_SECONDS)

    def close(self) -> None:
        """Stops every member, and raises the fault that ended any."""
        with self._opened:
            ended = [task for task in self._tasks if task.done()]
            # The broker's client can swallow a cancellation that coincides with a timeout.
            while pending := asyncio.all_tasks(self._events):
                for task in pending.intersection(self._tasks) or pending:
                    task.cancel()
                self._events.run_until_complete(asyncio.wait(pending, timeout=0.5))
        faults = [task.exception() for task in (*ended, *self._tasks) if not task.cancelled()]
        for fault in filter(None, faults):
            raise fault

    def _heard(self, message: Message) -> None:
        self._last_speech = monotonic()
        self.news += 1
        if message.sender not in self.residents and message.sender not in self.persons:
            self.observer.said(message)

    def _cycled(self, resident: Resident, decision: Decision) -> None:
        if resident.outbox:
            self._last_speech = monotonic()
        self._report(resident.name, decision, resident.outbox, 0)
