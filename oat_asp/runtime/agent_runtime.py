"""The Runtime of a lone agent. It is called Self, and its stream is also its transcript."""

from __future__ import annotations

from datetime import datetime
from itertools import groupby, islice
from os import PathLike
from pathlib import Path
from time import monotonic, perf_counter
from typing import Any

from attrs import evolve

from oat_asp.conversations.moves import Move, open_moves, opening_moves
from oat_asp.conversations.payloads import restored
from oat_asp.conversations.records import name as plain
from oat_asp.cycle.agent import UncheckedAgent, loop_of
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, members, word
from oat_asp.runtime.base import PAGE, Position
from oat_asp.runtime.clock import Clock
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.local import LocalRuntime, outbox_of
from oat_asp.runtime.quarantine import Quarantine
from oat_asp.runtime.rehearsal import rehearse_next
from oat_asp.runtime.society.messages import Message, Speech, is_aloud, plain_time, speech_act
from oat_asp.stream.record import Cycle, Entry

SELF = "Self"
_SPEECH = {("action", "speak"), ("percept", "speech_act")}
# The most cycles that follow a line at once, that a wait is spread over, and that follow the last line.
_REPLY_CYCLES = 5
_WAIT_CYCLES = 200
_LAST_CYCLES = 500
# After the last line the agent is left once it has done nothing, or has said nothing, for this many cycles.
_IDLE_CYCLES = 3
_SILENT_CYCLES = 60


class AgentRuntime(LocalRuntime):
    """Runs one agent. A position is a cycle's number and a place in it.

    Input with no time takes the clock's if the agent is `live`, and else comes a second after the last.
    """

    def __init__(
        self, path: str | PathLike[str], store: str | None, live: bool = True, **settings: Any
    ) -> None:
        self.loop = loop_of(UncheckedAgent(path, store, **settings))
        self.quarantine = Quarantine(self.loop)
        super().__init__(self.loop.path.resolve().stem, {SELF: self.quarantine})
        self.outbox_path = outbox_of(Path(store)) if store else None
        self._live = live
        # Ticks and speech go on from the time of the last situation, and never start in the past.
        self._clock = Clock(self.warn, has_history=self.loop.previous is not None)
        self._clock.advance_to(self.loop.previous.time if self.loop.previous else 0)
        self._cycled_at = monotonic()
        self._every: float | None = None
        self._hurried = False

    def start_chat(self, every: float, hurried: bool) -> None:
        """Dates each cycle. With `hurried`, one counts as `every` seconds even if it comes sooner."""
        self._every, self._hurried = every, hurried
        self.loop.extension("hearing")

    @property
    def now(self) -> float:
        return self._clock.now if self._live else self.loop.previous.time if self.loop.previous else 0

    def cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None = None) -> Decision:
        if self._live and situation.time is None:
            self._clock.return_to_real_time()
        given = self._clock.checked(situation) if self._live else situation
        decision = self._cycle(given, key)
        if given is situation:
            self._clock.follow(decision.time)
        return decision

    def _cycle(self, situation: Situation, key: IdempotencyKey | None = None) -> Decision:
        if self._live and situation.time is None:
            situation = self._timed(situation)
        return self.run(situation, f"key:{key}" if key else None, strict=not self._live)

    def _cycle_soon(self, agent: str) -> None:
        self._cycle(Situation())

    def run(self, situation: Situation, receipt: str | None, strict: bool) -> Decision:
        """Runs a cycle on the situation as it is. See `Quarantine.cycle` for what it raises."""
        started = perf_counter()
        self._check_names(SELF, situation)
        decision = self.quarantine.cycle(situation, {}, receipt, strict=strict)
        self._cycled_at = monotonic()
        self.news += any(map(_is_speech, record_of(decision).entries))
        self._report(SELF, decision, (), perf_counter() - started)
        return decision

    def _timed(self, situation: Situation) -> Situation:
        if self._every is None:
            return evolve(situation, time=self.now)
        if self._hurried:
            self._skip(self._every)
        stamp = datetime.fromtimestamp(now := self.now).astimezone().isoformat(timespec="seconds")
        return evolve(situation, time=now, stamp=stamp)

    def _skip(self, seconds: float) -> None:
        """Makes the next cycle come at least this long after the last."""
        if self.loop.previous:
            self._clock.advance_to(self.loop.previous.time + seconds)

    def speak(self, sender: str, speech: Speech, key: IdempotencyKey | None = None) -> Message:
        return _first_heard(self._cycle(self.hearing(sender, speech), key))

    def hearing(self, sender: str, speech: Speech) -> Situation:
        """The input in which the agent hears this speech."""
        answered = speech.in_response_to and self.loop.stream.meant(speech.in_response_to)
        if speech.in_response_to and not answered:
            raise Fault(f'in_response_to names no message: "{excerpt(speech.in_response_to)}"')
        return Situation((speech_act(word(sender), evolve(speech, in_response_to=answered)),))

    def say(self, person: str, line: str) -> None:
        self.speak(person, Speech(SELF, "", utterance=line, manner=""))

    def settle(self) -> None:
        """Cycles until the agent says nothing."""
        heard = self.loop.previous.propositions if self.loop.previous else []
        replied = any(map(is_aloud, heard))
        for _ in range(_REPLY_CYCLES):
            if not any(map(is_aloud, self._cycle(Situation()).speech)):
                break
            replied = True
        needs = (each.get("content") for each in heard if each.type == "need" and not replied)
        if any(isinstance(need, Proposition) and need.type == "clarification" for need in needs):
            self.warn(f"  ({self.name} did not understand that, and says nothing)")

    def idle(self, seconds: float) -> None:
        self._cycle(Situation())

    def wait(self, seconds: float) -> None:
        cycles = min(_WAIT_CYCLES, max(1, round(seconds / (self._every or 1))))
        for _ in range(cycles):
            self._skip(seconds / cycles)
            self._cycle(Situation())

    def finish(self) -> None:
        """Lets the agent end what it is doing, so that its report is not lost when a pipe closes."""
        idle = silent = 0
        for _ in range(_LAST_CYCLES if self.loop.previous else 0):
            actions = record_of(self._cycle(Situation())).actions
            idle = idle + 1 if all(action.type == "silence" for action in actions) else 0
            silent = 0 if any(map(is_aloud, actions)) else silent + 1
            if idle >= _IDLE_CYCLES or silent >= _SILENT_CYCLES:
                return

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
        return [(position, self._whole(message)) for position, message in islice(said, PAGE)]

    def _whole(self, message: Message) -> Message:
        """The agent's rules pass a payload on by its digest alone."""
        return evolve(message, content=message.content and restored(message.content, self.loop.stream))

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
            self._cycle(Situation())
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
        time=plain_time(cycle.time),
    )
