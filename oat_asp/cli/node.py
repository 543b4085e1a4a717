"""`oat run --nats`: some of a society's members, in this process, with their mailboxes on a broker."""

from __future__ import annotations

import asyncio
import signal
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from queue import Empty, Queue
from typing import Any

import click

from oat_asp.cli.console import show_commitments, waiting_time
from oat_asp.cli.gathering import HELP, assign, at_terminal, show_moves, speaker
from oat_asp.cli.lint_on_load import vet
from oat_asp.cli.transcript import Transcript
from oat_asp.errors import Fault
from oat_asp.notation.inputs import STANDARD_INPUT, read_lines
from oat_asp.notation.safe import excerpt, printable
from oat_asp.runtime.nats.broker import Broker
from oat_asp.runtime.nats.members import RemotePerson, run_agent
from oat_asp.runtime.society import Manifest, Message, Tick
from oat_asp.runtime.society.feeds import Feed
from oat_asp.runtime.society.message_log import open_folder
from oat_asp.runtime.society.people import Person
from oat_asp.runtime.society.resident import Resident

_GLANCE = 0.05


def run_node(
    manifest: Manifest,
    url: str,
    names: Sequence[str],
    inputs: Sequence[str],
    store: str,
    form: str,
    seconds: float | None,
    **settings: Any,
) -> None:
    """Runs until it is signalled, until `seconds` have passed, or until a person quits."""
    here = {member.name: member for member in map(manifest.member, names or manifest.members)}
    sources = [assign(manifest, given, here) for given in inputs]
    for name, path in sources:
        if name not in here:
            raise Fault(f"{name} does not run in this process; add --member {name}", path)
        if path == "-" and not here[name].person:
            raise Fault("on a broker, an agent takes its input from files; other members can speak to it")
    folder = open_folder(Path(store))
    with ExitStack() as opened:
        node = _Node(manifest, Transcript(form))
        for name, member in here.items():
            if member.person:
                node.remote[name] = RemotePerson(manifest, name, folder)
                post = opened.enter_context(closing(node.remote[name].post))
                node.people[name] = Person(name, manifest, node.residents, post)
            else:
                node.residents[name] = Resident(manifest, member, folder, **settings)
                opened.enter_context(node.residents[name].agent)
                vet(node.residents[name].loop)
                node.residents[name].feeds += [Feed(path) for owner, path in sources if owner == name]
        scripts = [(name, path) for name, path in sources if name in node.people]
        if node.people and not scripts and at_terminal():
            scripts = [(next(iter(node.people)), "-")]
        asyncio.run(node.run(url, scripts, seconds))
    sys.exit(1 if node.transcript.blocked else 0)


class _Node:
    def __init__(self, manifest: Manifest, transcript: Transcript) -> None:
        self.manifest = manifest
        self.transcript = transcript
        self.residents: dict[str, Resident] = {}
        self.remote: dict[str, RemotePerson] = {}
        self.people: dict[str, Person] = {}
        self._last_speech = time.monotonic()

    async def run(self, url: str, scripts: list[tuple[str, str]], seconds: float | None) -> None:
        """The first task to end or fail ends them all."""
        # A short run must not end well merely because it was still trying to connect.
        async with Broker(self.manifest).connected(url, next(iter([*self.residents, *self.remote]))):
            pass
        stop = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stop.set)
        work: list[Coroutine[Any, Any, object]] = [
            stop.wait(),
            *(
                run_agent(self.manifest, url, each, self._heard, self._cycled)
                for each in self.residents.values()
            ),
            *(person.run(url, self._heard_by_person) for person in self.remote.values()),
            self._play(scripts),
        ]
        tasks = [asyncio.create_task(each) for each in work]
        done, pending = await asyncio.wait(tasks, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        while pending:
            # The broker's client can swallow a cancellation that coincides with a timeout.
            for task in pending:
                task.cancel()
            _, pending = await asyncio.wait(pending, timeout=2)
        for fault in [task.exception() for task in (*done, *tasks) if not task.cancelled()]:
            if fault:
                raise fault

    def _heard(self, message: Message) -> None:
        self._last_speech = time.monotonic()
        if message.sender not in self.residents and message.sender not in self.people:
            self.transcript.message(message)

    def _heard_by_person(self, message: Message) -> None:
        self._heard(message)
        show_moves(self.people[message.to], waiting=True)

    def _cycled(self, tick: Tick) -> None:
        if tick.messages:
            self._last_speech = time.monotonic()
        self.transcript.tick(tick)

    async def _play(self, scripts: list[tuple[str, str]]) -> None:
        """A script's line is said once all has been quiet for a while, and a typed one at once."""
        for name, path in scripts:
            typed = path == "-" and at_terminal()
            if typed:
                click.echo(f"You are {name}. /help tells how to speak, and /quit leaves.", err=True)
            lines, number = _in_background(path), 0
            while (line := await lines()) is not None:
                number += 1
                while not typed and time.monotonic() < self._last_speech + self.manifest.quiet:
                    await asyncio.sleep(_GLANCE)
                try:
                    if not await self._take(name, line.strip()):
                        return
                except Fault as fault:
                    if not typed:
                        raise fault.at(STANDARD_INPUT if path == "-" else path, number) from None
                    click.echo(printable(fault.cause), err=True)
            if typed:
                return
        await asyncio.Event().wait()

    async def _take(self, name: str, line: str) -> bool:
        name, line = speaker(self.manifest, self.people, name, line)
        command, _, argument = line.lower().partition(" ")
        if command == "/wait":
            await asyncio.sleep(waiting_time(argument))
        elif command == "/moves":
            show_moves(self.people[name])
        elif command == "/commitments":
            show_commitments(self.people[name].streams)
        elif command == "/help":
            click.echo(HELP, err=True)
        elif line.startswith("/") and command != "/quit":
            raise Fault(f"there is no command {excerpt(command)}; try /help")
        elif line and line[0] not in "#/":
            self.transcript.message(self.remote[name].speak(self.people[name].read(line)))
            while self.remote[name].unsent:
                await asyncio.sleep(_GLANCE)
            self._last_speech = time.monotonic()
        return command != "/quit"


def _in_background(path: str) -> Callable[[], Coroutine[Any, Any, str | None]]:
    """A way to await each line of a file, or None at its end, while the members go on."""
    queue: Queue[str | Fault | None] = Queue(100)

    def read() -> None:
        # Not sys.stdin, whose lock a waiting thread would still hold when the interpreter exits.
        try:
            for line in read_lines("/dev/stdin" if path == "-" else path):
                queue.put(line)
            queue.put(None)
        except Fault as fault:
            queue.put(fault)

    async def next_line() -> str | None:
        while True:
            with suppress(Empty):
                if isinstance(found := queue.get_nowait(), Fault):
                    raise found
                return found
            await asyncio.sleep(_GLANCE)

    threading.Thread(target=read, daemon=True).start()
    return next_line
