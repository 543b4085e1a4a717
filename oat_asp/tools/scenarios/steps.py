"""Plays the steps of a scenario on a Runtime, with its effectors stubbed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path

from attrs import evolve

from oat_asp.conversations.choosing import IllegalMove
from oat_asp.cycle.decision import Decision
from oat_asp.cycle.schema_warnings import SchemaWarnings, unknown_action
from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_situations
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Value
from oat_asp.runtime.agent_runtime import SELF, AgentRuntime
from oat_asp.runtime.base import Position
from oat_asp.runtime.observer import Observer
from oat_asp.runtime.society.messages import Message, Speech
from oat_asp.runtime.society_runtime import SocietyRuntime
from oat_asp.tools.scenarios.patterns import with_roles
from oat_asp.tools.scenarios.script import Statement
from oat_asp.tools.scenarios.statements import Delay, Given, Hear, StepTime, Stub, Wait

# Whose cycle it was, and what came of it. A lone agent has no name.
Turn = tuple[str, Decision]


class Player(Observer):
    """Plays steps on the agents in `loops`. `clock` is when the next step begins."""

    def __init__(self, runtime: AgentRuntime | SocietyRuntime, file: Path) -> None:
        self.runtime, self.file = runtime, file
        self.loops = {name if runtime.manifest else "": loop for name, loop in runtime.loops.items()}
        self.clock: StepTime | None = None
        self._turns: list[Turn] = []
        self._delays: dict[str, int] = {}
        runtime.observer = self
        if isinstance(runtime, SocietyRuntime):
            runtime.society.carry = lambda message: (self._delays.get(message.sender, 0),)
        for loop in self.loops.values():
            loop.effectors.update(dict.fromkeys(loop.effectors, lambda _: None))

    def cycled(self, agent: str, decision: Decision, said: Sequence[Message], seconds: float) -> None:
        self._turns.append((agent if self.runtime.manifest else "", decision))

    def named(self, member: str | None) -> list[str]:
        """The agents that a statement concerns."""
        if member and isinstance(self.runtime, SocietyRuntime):
            return [self.runtime.society.resident(member).name]
        if member:
            raise Fault(f"{member} would name a member of a society, and this scenario is of one agent")
        return list(self.loops)

    def stub(self, stub: Stub, member: str | None) -> None:
        def effector(_: Proposition) -> Value | None:
            if stub.failure is not None:
                raise RuntimeError(stub.failure)
            return stub.result

        loops = [self.loops[name] for name in self.named(member)]
        if cause := unknown_action(stub.action, loops):
            raise Fault(cause)
        for loop in loops:
            loop.effectors[stub.action] = effector

    def follow(self, statement: Statement) -> list[Turn]:
        """Plays a step, or sets what the next ones take. Returns the cycles that ran."""
        meaning, manifest = statement.meaning, self.runtime.manifest
        if isinstance(meaning, Stub):
            self.stub(meaning, statement.member)
        elif isinstance(meaning, StepTime):
            self.clock = meaning
        elif not isinstance(meaning, Delay):
            return self.play(statement)
        elif manifest and statement.member:
            self._delays[manifest.member(statement.member).name] = meaning.ticks
        else:
            raise Fault("delays is for a member of a society, as in: Lead delays 2")
        return []

    def play(self, statement: Statement) -> list[Turn]:
        """The cycles of a step. One that only queues something has none."""
        self._turns = []
        if isinstance(statement.meaning, Wait):
            self.named(statement.member)
            for gap in statement.meaning.gaps:
                self.clock = self.clock or (StepTime(gap, relative=True) if gap else None)
                self._step(Situation())
        elif isinstance(self.runtime, SocietyRuntime):
            self._play_society(self.runtime, statement)
        else:
            self._play_agent(self.runtime, statement)
        for quarantine in self.runtime.quarantines.values():
            if quarantine.latest:
                raise Fault(quarantine.latest.reason)
        return self._turns

    def _play_agent(self, runtime: AgentRuntime, statement: Statement) -> None:
        if statement.verb in ("says", "may", "replies", "types", "run"):
            raise Fault(f"{statement.verb} is for a society; one agent takes given, hear, reply and wait")
        self.named(statement.member)
        if isinstance(heard := statement.meaning, Hear):
            speech = evolve(self._speech(heard.other, SELF, heard), manner="")
            self._step(runtime.hearing(heard.other, speech))
        else:
            for situation in self._situations(statement, SELF):
                self._step(situation)

    def _play_society(self, runtime: SocietyRuntime, statement: Statement) -> None:
        meaning, member = statement.meaning, runtime.society.manifest.member
        if statement.verb == "run":
            self._step(Situation())
            runtime.settle()
        elif statement.verb in ("hear", "reply"):
            raise Fault("in a society a person speaks, as in: Operator says to Lead request paint")
        elif statement.member is None:
            raise Fault(f"in a society, start this line with the member's name, before {statement.verb}")
        elif isinstance(meaning, Hear):
            speaker = member(statement.member).name
            with suppress(*[IllegalMove] * (statement.verb == "may")):
                runtime.speak(speaker, self._speech(speaker, member(meaning.other).name, meaning))
        elif statement.verb == "types":
            runtime.say(runtime.person(member(statement.member).name), str(meaning))
        else:
            [agent] = self.named(statement.member)
            for situation in self._situations(statement, agent):
                runtime.society.perceive(agent, situation)

    def _step(self, situation: Situation) -> None:
        """A lone agent's cycle on the situation, or a society's tick, at the time that was set."""
        clock, self.clock = self.clock, None
        if clock and situation.time is None:
            time = clock.seconds + self.runtime.now * clock.relative
            situation = evolve(situation, time=time, stamp=clock.stamp)
        if isinstance(self.runtime, SocietyRuntime):
            self.runtime.step(situation.time)
            self._delays.clear()
        else:
            self.runtime.cycle(SELF, situation)

    def _situations(self, statement: Statement, agent: str) -> Iterable[Situation]:
        if not isinstance(given := statement.meaning, Given):
            return read_situations(str(self.file.parent / str(given)))
        for cause in chain(*map(SchemaWarnings(self.runtime.loops[agent]).among, given.situations)):
            raise Fault(cause)
        return [evolve(each, file=str(self.file), line=statement.line, lines=()) for each in given.situations]

    def _speech(self, speaker: str, hearer: str, heard: Hear) -> Speech:
        content, answered = heard.content, None
        if content is not None and hearer in self.runtime.loops:
            content = with_roles(content, self.runtime.loops[hearer])
        after: Position = (0, 0)
        while heard.replies and (page := self.runtime.transcript(after)):
            after = page[-1][0]
            for _, message in page:
                answered = message.id if (message.sender, message.to) == (hearer, speaker) else answered
        if heard.replies and not answered:
            who = hearer if self.runtime.manifest else "the agent"
            raise Fault(f"{who} has said nothing to {speaker}, so there is nothing to reply to")
        return Speech(hearer, heard.type, content, answered, heard.words)
