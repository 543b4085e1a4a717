"""The agent or society that a scenario is played on, with its effectors stubbed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from attrs import evolve

from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.decision import Decision
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.schema_warnings import SchemaWarnings, unknown_action
from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_situations
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, Symbol, Value, word
from oat_asp.runtime.society import Manifest, Society, Speech, Tick
from oat_asp.runtime.society.people import Person
from oat_asp.tools.scenarios.patterns import with_roles
from oat_asp.tools.scenarios.script import Statement
from oat_asp.tools.scenarios.statements import Clock, Given, Hear, Stub, Wait

# Whose cycle it was, and what came of it. A lone agent has no name.
Turn = tuple[str, Decision]


class Cast:
    """`loops` are the agents by name, and `clock` is when the next step begins."""

    loops: dict[str, Loop]
    clock: Clock | None = None
    close: Callable[[], None]

    def named(self, member: str | None) -> list[str]:
        """The agents that a statement concerns."""
        raise NotImplementedError

    def play(self, statement: Statement, file: Path) -> Iterator[Turn]:
        """The cycles of a step. One that only queues something has none."""
        raise NotImplementedError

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

    def stub_all(self) -> None:
        for loop in self.loops.values():
            loop.effectors.update(dict.fromkeys(loop.effectors, lambda _: None))


def _situations(statement: Statement, file: Path, loop: Loop) -> Iterable[Situation]:
    if isinstance(statement.meaning, Given):
        for cause in chain(*map(SchemaWarnings(loop).among, statement.meaning.situations)):
            raise Fault(cause)
        return [
            evolve(s, file=str(file), line=statement.line, lines=()) for s in statement.meaning.situations
        ]
    return read_situations(str(file.parent / str(statement.meaning)))


class Solo(Cast):
    def __init__(self, path: Path, facts: str) -> None:
        self.loop = loop_of(Agent(path, facts=facts))
        self.loops, self.close = {"": self.loop}, self.loop.close

    def named(self, member: str | None) -> list[str]:
        if member:
            raise Fault(f"{member} would name a member of a society, and this scenario is of one agent")
        return [""]

    def play(self, statement: Statement, file: Path) -> Iterator[Turn]:
        meaning = statement.meaning
        if statement.verb in ("says", "replies", "types", "run"):
            raise Fault(f"{statement.verb} is for a society; one agent takes given, hear, reply and wait")
        self.named(statement.member)
        if isinstance(meaning, Wait):
            for gap in meaning.gaps:
                self.clock = self.clock or (Clock(gap, relative=True) if gap else None)
                yield self._cycle(Situation())
        elif isinstance(meaning, Hear):
            yield self._cycle(Situation((self._speech_act(meaning),)))
        else:
            yield from map(self._cycle, _situations(statement, file, self.loop))

    def _cycle(self, situation: Situation) -> Turn:
        clock, self.clock, previous = self.clock, None, self.loop.previous
        if clock and situation.time is None:
            base = previous.time if clock.relative and previous else 0
            situation = evolve(situation, time=base + clock.seconds, stamp=clock.stamp)
        return "", self.loop.cycle(situation)

    def _speech_act(self, heard: Hear) -> Proposition:
        roles: dict[str, Value | None] = {
            "speaker": word(heard.other),
            "type": Symbol(heard.type) if heard.type else None,
            "content": None if heard.content is None else with_roles(heard.content, self.loop),
            "utterance": heard.words or None,
        }
        if heard.replies:
            spoken = (each for cycle in self.loop.stream.cycles() for each in cycle.actions)
            ids = [each.id for each in spoken if each.type == "speak" and each["to"] == heard.other]
            if not ids:
                raise Fault(f"the agent has said nothing to {heard.other}, so there is nothing to reply to")
            roles["in_response_to"] = Ref(str(ids[-1]))
        return Proposition("speech_act", tuple((role, v) for role, v in roles.items() if v is not None))


class Company(Cast):
    def __init__(self, manifest: Manifest, facts: list[Statement]) -> None:
        members = dict(manifest.members)
        for each in facts:
            for name in [manifest.member(each.member).name] if each.member else members:
                members[name] = evolve(members[name], facts=f"{members[name].facts}\n{each.meaning}")
        self.society = Society(evolve(manifest, members=members, sync=False))
        self.loops = {name: resident.loop for name, resident in self.society.residents.items()}
        self.close = self.society.close

    def named(self, member: str | None) -> list[str]:
        return [self.society.resident(member).name] if member else list(self.loops)

    def play(self, statement: Statement, file: Path) -> Iterator[Turn]:
        society, meaning, member = self.society, statement.meaning, statement.member
        if isinstance(meaning, Wait):
            for gap in meaning.gaps:
                self.clock = self.clock or (Clock(gap, relative=True) if gap else None)
                yield from self._tick().decisions.items()
        elif statement.verb == "run":
            yield from self._tick().decisions.items()
            for tick in society.run():
                yield from tick.decisions.items()
        elif statement.verb in ("hear", "reply"):
            raise Fault("in a society a person speaks, as in: Operator says to Lead request paint")
        elif member is None:
            raise Fault(f"in a society, start this line with the member's name, before {statement.verb}")
        elif isinstance(meaning, Hear):
            society.speak(member, self._speech(society.manifest.member(member).name, meaning))
        elif statement.verb == "types":
            person = Person(
                society.manifest.member(member).name, society.manifest, society.residents, society.post
            )
            society.speak(member, person.read(str(meaning)))
        else:
            for situation in _situations(statement, file, society.resident(member).loop):
                society.perceive(member, situation)

    def _tick(self) -> Tick:
        clock, self.clock = self.clock, None
        return self.society.step(clock.seconds + self.society.now * clock.relative if clock else None)

    def _speech(self, speaker: str, heard: Hear) -> Speech:
        hearer = self.society.manifest.member(heard.other).name
        content, answered = heard.content, None
        if content is not None and hearer in self.loops:
            content = with_roles(content, self.loops[hearer])
        if heard.replies:
            ids = [m.id for _, m in self.society.transcript() if (m.sender, m.to) == (hearer, speaker)]
            if not ids:
                raise Fault(f"{hearer} has said nothing to {speaker}, so there is nothing to reply to")
            answered = ids[-1]
        return Speech(hearer, heard.type, content, answered, heard.words)
