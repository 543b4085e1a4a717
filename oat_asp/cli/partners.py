"""Whom `oat chat` talks to: one agent, or a society. Both take the same few calls."""

from __future__ import annotations

import time
from collections.abc import Iterator, Mapping
from datetime import datetime
from itertools import islice

import click

from oat_asp.cli.gathering import Gathering, show_moves
from oat_asp.cli.run import complain
from oat_asp.cli.transcript import Transcript
from oat_asp.cli.views import View, brief, write_line
from oat_asp.cycle.decision import record_of
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Symbol, word
from oat_asp.runtime.society import Society
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream

# The most cycles that follow a line at once, that a `/wait` is spread over, and that follow the last line.
REPLY_CYCLES = 5
WAIT_CYCLES = 200
LAST_CYCLES = 500
# After the last line the agent is left once it has done nothing, or has said nothing, for this many cycles.
IDLE_CYCLES = 3
SILENT_CYCLES = 60
HISTORY = 200


def aside(text: str) -> None:
    click.echo(printable(text), err=True)


class AgentPartner:
    """One agent on the clock. With `hurried`, a cycle counts as `every` seconds even if it comes sooner."""

    def __init__(self, loop: Loop, person: str, form: str, every: float, hurried: bool, deeds: bool) -> None:
        self.loop, self.person, self.every, self.hurried = loop, person, every, hurried
        self.name = loop.path.resolve().stem
        self.streams: Mapping[str, Stream] = {self.name: loop.stream}
        self.blocked = False
        self._view = None if form == "text" else View(form)
        self._ahead = 0.0
        self._deeds = deeds
        self._doing: list[str] = []
        loop.extension("hearing")

    def history(self) -> list[str]:
        acts = (entry.proposition for _, entry in self.loop.stream.of_type("speech_act", latest_first=True))
        own = (act for act in islice(acts, HISTORY) if act.get("speaker") == word(self.person))
        return [str(act["utterance"]) for act in own if "utterance" in act][::-1]

    def begin(self) -> None:
        """An agent speaks first only if it has cause to."""

    def say(self, line: str) -> None:
        """Gives the agent a line, and cycles until it has replied."""
        act = Proposition("speech_act", (("speaker", word(self.person)), ("utterance", line)))
        heard = self._cycle(act)
        replied = bool(_aloud(heard))
        for _ in range(REPLY_CYCLES):
            if not _aloud(self._cycle()):
                break
            replied = True
        needs = (each.get("content") for each in heard.propositions if each.type == "need")
        for need in needs if not replied and not self._view else ():
            if isinstance(need, Proposition) and need.type == "clarification":
                aside(f"  ({self.name} did not understand that, and says nothing)")

    def idle(self) -> None:
        self._cycle()

    def wait(self, seconds: float) -> None:
        cycles = min(WAIT_CYCLES, max(1, round(seconds / self.every)))
        for _ in range(cycles):
            self._cycle(after=seconds / cycles)

    def finish(self) -> None:
        """Lets the agent end what it is doing, so that its report is not lost when a pipe closes."""
        idle = silent = 0
        for _ in range(LAST_CYCLES if self.hurried and self.loop.previous else 0):
            cycle = self._cycle()
            idle = idle + 1 if all(action.type == "silence" for action in cycle.actions) else 0
            silent = 0 if _aloud(cycle) else silent + 1
            if idle >= IDLE_CYCLES or silent >= SILENT_CYCLES:
                return

    def command(self, line: str) -> None:
        raise Fault(f"there is no command {line.split()[0][:40]}; try /help")

    def _cycle(self, *percepts: Proposition, after: float | None = None) -> Cycle:
        previous, clock = self.loop.previous, time.time()
        gap = self.every * self.hurried if after is None else after
        self._ahead = max(self._ahead, previous.time + gap - clock if previous else 0)
        now = round(clock + self._ahead, 3)
        stamp = datetime.fromtimestamp(now).astimezone().isoformat(timespec="seconds")
        decision = self.loop.cycle(Situation(percepts, now, stamp))
        cycle = record_of(decision)
        (self._view.show if self._view else self._tell)(cycle)
        complain(decision)
        self.blocked |= decision.blocked
        return cycle

    def _tell(self, cycle: Cycle) -> None:
        """Speech goes to standard output. A deed is noted beside it when it begins."""
        deeds = [brief(action) for action in cycle.actions if action.type not in ("speak", "silence")]
        for deed in deeds if self._deeds else ():
            if deed not in self._doing:
                aside(f"  ({self.name} does {deed})")
        self._doing = deeds
        for speech in _aloud(cycle):
            hearer = "" if speech.get("to") == word(self.person) else f" to {brief(speech.get('to'))}"
            write_line(printable(f"{self.name}{hearer}: {speech['utterance']}"))


class SocietyPartner(Gathering):
    """A society, in which the person is one of the members. It is left to settle after each line."""

    def __init__(self, society: Society, person: str | None, form: str, every: float) -> None:
        super().__init__(society, Transcript(form))
        if not self.people:
            raise Fault("this society has no person in it; give a member `person = true`, or use oat run")
        self.person = society.manifest.member(person).name if person else next(iter(self.people))
        if self.person not in self.people:
            raise Fault(f"{self.person} is an agent; the people here are {', '.join(self.people)}")
        self.every = every
        self._awaited: list[str] = []

    @property
    def blocked(self) -> bool:
        return self.transcript.blocked

    def history(self) -> list[str]:
        said = (message for _, message in self.society.transcript(member=self.person))
        return [message.utterance for message in said if message.sender == self.person][-HISTORY:]

    def begin(self) -> None:
        self.settle()

    def say(self, line: str) -> None:
        """A line that is unclear is not sent, and the person is asked what they meant."""
        self._awaited = []
        try:
            self._take(self.person, line, None)
        except Fault as fault:
            if fault.file:
                raise
            aside(fault.cause)

    def idle(self) -> None:
        self.settle(self.every)

    def wait(self, seconds: float) -> None:
        self.settle(seconds)

    def finish(self, kept: bool = False) -> None:
        """The society has settled already."""

    def command(self, line: str) -> None:
        self._command(self.person, line)

    def settle(self, seconds: float | None = None) -> None:
        super().settle(seconds)
        awaited = [str(move) for move in self.people[self.person].moves() if move.waiting]
        if awaited != self._awaited:
            show_moves(self.people[self.person], waiting=True)
        self._awaited = awaited


def last_words(streams: Mapping[str, Stream], person: str) -> Iterator[tuple[float, str, str]]:
    """The time, the agent and the id of what each agent last said to the person."""
    for name, stream in streams.items():
        for cycle, entry in stream.of_type("speak", latest_first=True):
            if entry.proposition.get("to") == word(person):
                yield cycle.time, name, str(entry.proposition.id)
                break


def _aloud(cycle: Cycle) -> list[Proposition]:
    return [each for each in cycle.actions if each.type == "speak" and each.get("to") != Symbol("Self")]
