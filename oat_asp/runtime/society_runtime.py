"""The Runtime of a society in one process."""

from __future__ import annotations

from pathlib import Path
from time import monotonic, perf_counter, time
from typing import Any

from attrs import evolve

from oat_asp.conversations.moves import Move
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.runtime.base import PAGE, Position
from oat_asp.runtime.clock import LEAP, SKEW, Clock
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.local import LocalRuntime, outbox_of
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.messages import Message, Speech, public_id
from oat_asp.runtime.society.people import Person
from oat_asp.runtime.society.scripts import Script
from oat_asp.runtime.society.society import Society, Tick
from oat_asp.stream.setbacks import leap_undone

# A clock that started at 0 has not come this far by itself.
_DATED = 1e9


class SocietyRuntime(LocalRuntime):
    """Runs a society. A position is a message's number in the society's message log.

    If it is `live`, its clock goes on from where it stood at the pace of the machine's. Otherwise it moves
    straight to the next cycle that is due. The place in a `script` is stored with what its line said.
    """

    def __init__(self, manifest: Manifest, store: str | None, live: bool = True, **settings: Any) -> None:
        self.society = society = Society(manifest, store, **settings)
        self.post = society.post
        society.live = live
        agents = {name: resident.quarantine for name, resident in society.residents.items()}
        people = (name for name in manifest.members if name not in agents)
        persons = [Person(name, manifest, society.residents, self.post) for name in people]
        super().__init__(manifest.name, agents, manifest, persons)
        self.outbox_path = outbox_of(Path(store)) if store else None
        self.script: Script | None = None
        self._live = live
        self._clock = Clock(self.warn, society.time > _DATED, monotonic)
        if live:
            self._clock.set(society.now)

    @property
    def now(self) -> float:
        return self._clock.now if self._live else self.society.now

    def cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None = None) -> Decision:
        """The clock moves only forward, unless it has leapt or is ahead, and this input puts it back."""
        self._finish_tick()
        ahead = self.now - time()
        if situation.time is None and ahead > LEAP:
            self._clock.return_to_real_time()
        given = self._clock.checked(situation)
        if given.time is not None and given.time < self.society.time - SKEW:
            stream = self.streams[agent]
            if ahead > SKEW or stream.length and leap_undone(stream.query, stream.length + 1, given.time):
                self._clock.set(given.time)
                self.society.time = given.time
        return self._cycle(agent, given, key)

    def _cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None = None) -> Decision:
        started = perf_counter()
        tick = self.society.step_one(agent, situation, str(key) if key else None)
        self._report_tick(tick, started)
        return tick.decisions[agent]

    def _cycle_soon(self, agent: str) -> None:
        self._cycle(agent, Situation(time=self.now if self._live else None))

    def speak(self, sender: str, speech: Speech, key: IdempotencyKey | None = None) -> Message:
        if speech.in_response_to and not self.post.find(speech.in_response_to):
            raise Fault(f'in_response_to names no message: "{excerpt(speech.in_response_to)}"')
        self._finish_tick()
        self._update_referee()
        with self.post.transaction():
            message = self.society.speak(sender, speech, key.name if key else None)
            if key:
                self.post.set_progress(f"http:{key.name}", int(key.request, 16))
            if self.script:
                self.script.keep_place()
        self.news += 1
        self.observer.said(message)
        try:
            self._update_referee()
            if self._live and message.to in self.loops:
                self._cycle_soon(message.to)
        except Fault as fault:
            # The rules fault whatever they are given. The message is stored, and waits for mended ones.
            self.warn(str(fault))
        return message

    def say(self, person: str, line: str) -> None:
        self.speak(person, self.persons[person].read(line))

    def step(self, at: float | None = None) -> None:
        """Runs one tick, by default as soon as an agent is due."""
        started = perf_counter()
        tick = self.society.step(at)
        self._report_tick(tick, started)
        for fault in tick.faults:
            raise fault

    def settle(self) -> None:
        """Ticks until the society is quiet."""
        for tick in self.society.run():
            self._report_tick(tick, perf_counter())
        if not self.society.quiet:
            limit = self.society.manifest.limit
            self.warn(f"still busy after {limit:,} ticks with no input; see `limit` in the manifest")

    def wait(self, seconds: float) -> None:
        for tick in self.society.run(seconds):
            self._report_tick(tick, perf_counter())

    def spoken(self, sender: str, key: IdempotencyKey) -> Message | None:
        if message := self.post.find(public_id(sender, "key", key.name)):
            key.check(f"{self.post.progress(f'http:{key.name}'):015x}")
        return message

    def transcript(self, after: Position) -> list[tuple[Position, Message]]:
        return [((number, 0), message) for number, message in self.post.transcript(after[0], limit=PAGE)]

    def end(self) -> Position:
        return self.post.count(), 0

    def moves(self, member: str) -> list[Move]:
        def outward(move: Move) -> Move:
            translate = self.society.residents[move.keeper].viewpoint.outward
            task = None if move.task is None else translate(move.task)
            approves = None if move.approves is None else translate(move.approves)
            place = tuple((role, translate(each)) for role, each in move.place)
            return evolve(move, task=task, place=place, approves=approves)

        self._update_referee()
        return [outward(move) for move in self.society.moves(member)]

    def tick(self) -> float | None:
        if not self.loops:
            return None
        self._finish_tick()
        if self.society.next_time() <= (now := self.now):
            self.step(now)
        return self.society.next_time() - self.now

    def local_id(self, agent: str, id: str) -> str:
        return self.society.resident(agent).viewpoint.local(id) or id

    def close(self) -> None:
        self.society.close()

    def _update_referee(self) -> None:
        started = perf_counter()
        if tick := self.society.update_referee(self.now):
            self._report_tick(tick, started)

    def _finish_tick(self) -> None:
        if self.society.interrupted:
            self._report_tick(self.society.step(), perf_counter())

    def _report_tick(self, tick: Tick, started: float) -> None:
        seconds = perf_counter() - started
        # Input that gives a later time moves the clock on.
        self._clock.advance_to(tick.time)
        self.news += len(tick.messages)
        for message in tick.messages:
            if message.sender not in tick.decisions:
                self.observer.said(message)
        for agent, decision in tick.decisions.items():
            self._check_names(agent, record_of(decision).raw)
            said = [message for message in tick.messages if message.sender == agent]
            self._report(agent, decision, said, seconds / len(tick.decisions))
