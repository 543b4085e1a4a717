"""A society in service. Its own clock goes on from where it stood, at the pace of the machine's."""

from __future__ import annotations

from pathlib import Path
from time import monotonic, perf_counter
from typing import Any

from attrs import evolve

from oat_asp.conversations import Move
from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.runtime.base import PAGE, Position
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society import Manifest, Message, Society, Speech, Tick
from oat_asp.runtime.society.messages import public_id


class SocietyRuntime(LocalRuntime):
    """A position is a message's number in the society's post."""

    def __init__(self, manifest: Manifest, store: str | None, **settings: Any) -> None:
        self.society = Society(manifest, store, **settings)
        self.post = self.society.post
        loops = {name: resident.loop for name, resident in self.society.residents.items()}
        super().__init__(manifest.name, loops, [name for name in manifest.members if name not in loops])
        self.outbox_path = Path(store) / "society.outbox" if store else None
        self._lead = self.society.now - monotonic()

    @property
    def _now(self) -> float:
        return round(monotonic() + self._lead, 3)

    def cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None) -> Decision:
        self._finish_tick()
        started = perf_counter()
        given = situation if situation.time is not None else evolve(situation, time=self._now)
        decision = self.society.step_member(agent, given, str(key) if key else None)
        self._note_tick(Tick(decision.time, {agent: decision}), started)
        return decision

    def speak(self, sender: str, speech: Speech, key: IdempotencyKey | None) -> Message:
        if speech.in_response_to and not self.post.find(speech.in_response_to):
            raise Fault(f'in_response_to names no message: "{excerpt(speech.in_response_to)}"')
        self._finish_tick()
        with self.post.transaction():
            message = self.society.speak(sender, speech, key.name if key else None)
            if key:
                self.post.set_progress(f"http:{key.name}", int(key.request, 16))
        self.news = self.post.count()
        try:
            if message.to in self.loops:
                self.cycle(message.to, Situation(), None)
        except Fault as fault:
            # The message is stored, and waits for mended rules.
            self.observer.warned(str(fault))
        return message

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
            translate = self.society.residents[move.to].viewpoint.outward
            task = None if move.task is None else translate(move.task)
            return evolve(move, task=task, place=tuple((role, translate(each)) for role, each in move.place))

        return [outward(move) for move in self.society.moves(member)]

    def tick(self) -> float | None:
        if not self.loops:
            return None
        self._finish_tick()
        if self.society.next_time() <= (now := self._now):
            started = perf_counter()
            self._note_tick(self.society.step(now), started)
        return self.society.next_time() - self._now

    def local_id(self, agent: str, id: str) -> str:
        return self.society.local(agent, id) or id

    def close(self) -> None:
        self.society.close()

    def _finish_tick(self) -> None:
        if self.society.interrupted:
            started = perf_counter()
            self._note_tick(self.society.step(), started)

    def _note_tick(self, tick: Tick, started: float) -> None:
        seconds = perf_counter() - started
        for agent, decision in tick.decisions.items():
            self.note(agent, decision, seconds / len(tick.decisions))
        # Input that gives a later time moves the clock on.
        if self.society.time > self._now + 0.001:
            self._lead = self.society.time - monotonic()
        self.news = self.post.count()
