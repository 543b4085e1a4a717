"""One agent in service. It is called Self, and its stream is also its transcript."""

from __future__ import annotations

from itertools import groupby, islice
from pathlib import Path
from time import monotonic, perf_counter, time
from typing import Any

from attrs import evolve

from oat_asp.conversations import Move, open_moves
from oat_asp.conversations.moves import opening_moves
from oat_asp.conversations.records import name as plain
from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, Value, members, word
from oat_asp.runtime.base import PAGE, Position
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.rehearsal import rehearse_next
from oat_asp.runtime.society import Message, Speech
from oat_asp.stream.record import Cycle, Entry

SELF = "Self"
_SKEW = 300
_SPEECH = {("action", "speak"), ("percept", "speech_act")}


class AgentRuntime(LocalRuntime):
    """A position is a cycle's number and a place in it."""

    def __init__(self, path: str, store: str | None, **settings: Any) -> None:
        self.loop = loop_of(Agent(path, store, **settings))
        super().__init__(self.loop.path.resolve().stem, {SELF: self.loop}, None)
        self.outbox_path = Path(f"{Path(store).resolve()}-outbox") if store else None
        # Ticks and speech go on from the time of the last situation, and never start in the past.
        self._lead = max(self.loop.previous.time - time(), 0) if self.loop.previous else 0.0
        self._cycled_at = monotonic()

    def cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None) -> Decision:
        """A situation with no time takes the clock's."""
        if situation.time is None:
            if abs(self._lead) > _SKEW:
                self.observer.warned(
                    f"warning: this input has no time, and the last was {self._lead:+,.0f} s off the clock"
                )
            self._lead = 0.0
        return self._cycle(situation, key)

    def _cycle(self, situation: Situation, key: IdempotencyKey | None) -> Decision:
        now, started = time(), perf_counter()
        timed = situation.time is not None
        given = situation if timed else evolve(situation, time=round(now + self._lead, 3))
        decision = self.loop.cycle(given, {f"key:{key}": ""} if key else None)
        self._cycled_at = monotonic()
        if timed:
            self._lead = decision.time - now
        if any(map(_is_speech, record_of(decision).entries)):
            self.news += 1
        self.note(SELF, decision, perf_counter() - started)
        return decision

    def speak(self, sender: str, speech: Speech, key: IdempotencyKey | None) -> Message:
        answered = speech.in_response_to and self.loop.stream.meant(speech.in_response_to)
        if speech.in_response_to and not answered:
            raise Fault(f'in_response_to names no message: "{excerpt(speech.in_response_to)}"')
        roles: dict[str, Value | None] = {
            "speaker": word(sender),
            "type": word(speech.type) if speech.type else None,
            "content": speech.content,
            "in_response_to": Ref(answered) if answered else None,
            "manner": word(speech.manner),
            "utterance": speech.utterance or None,
        }
        act = Proposition("speech_act", tuple((k, v) for k, v in roles.items() if v is not None))
        return _first_heard(self._cycle(Situation((act,)), key))

    def spoken(self, sender: str, key: IdempotencyKey) -> Message | None:
        decision = self.recall(SELF, key)
        return _first_heard(decision) if decision else None

    def transcript(self, after: Position) -> list[tuple[Position, Message]]:
        found = self.loop.stream.of_type(*(kind for _, kind in _SPEECH), first=after[0])
        said = (
            ((cycle.number, place), _message(cycle, entry))
            for _, [(cycle, _), *_] in groupby(found, lambda each: each[0].number)
            for place, entry in enumerate(filter(_is_speech, cycle.entries), 1)
            if (cycle.number, place) > after
        )
        return list(islice(said, PAGE))

    def end(self) -> Position:
        return self.loop.stream.length + 1, 0

    def moves(self, member: str) -> list[Move]:
        if self.loop.previous or member == SELF:
            return open_moves(self.streams, member)
        # The stream tells which protocols an agent takes part in only once it has cycled.
        return list(opening_moves(SELF, member, rehearse_next(self.loop).propositions))

    def tick(self) -> float | None:
        every = self.loop.settings.tick
        if every is None:
            return None
        if monotonic() >= self._cycled_at + every:
            self._cycle(Situation(), None)
        return self._cycled_at + every - monotonic()

    def close(self) -> None:
        self.loop.close()


def _is_speech(entry: Entry) -> bool:
    proposition = entry.proposition
    return (entry.kind, proposition.type) in _SPEECH and entry.lifted and proposition.get("to") != word(SELF)


def _first_heard(decision: Decision) -> Message:
    cycle = record_of(decision)
    return _message(cycle, next(e for e in cycle.entries if e.proposition.type == "speech_act"))


def _message(cycle: Cycle, entry: Entry) -> Message:
    act, heard = entry.proposition, entry.kind == "percept"

    def text(role: str) -> str:
        return plain(act.get(role)) if role in act else ""

    return Message(
        id=str(act.id),
        sender=text("speaker") if heard else SELF,
        to=SELF if heard else text("to"),
        type=text("type"),
        content=act.get("content"),
        in_response_to=next((r.id for r in members(act.get("in_response_to")) if isinstance(r, Ref)), None),
        utterance=text("utterance"),
        manner=text("manner") or "plain",
        time=int(cycle.time) if cycle.time == int(cycle.time) else cycle.time,
    )
