"""The agent or society under a search: it takes steps, and can be put back to where a path led."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self

from attrs import evolve

from oat_asp.asp.syntax import Rule
from oat_asp.conversations.choosing import IllegalMove
from oat_asp.conversations.moves import Move
from oat_asp.errors import Fault
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.solver.client import Solver
from oat_asp.solver.source import Source
from oat_asp.tools.scenarios.monitor import Monitor
from oat_asp.tools.scenarios.script import Statement, read_statement
from oat_asp.tools.scenarios.steps import Player, Turn
from oat_asp.tools.verify.steps import Step, move_statements, statements
from oat_asp.tools.verify.subject import Subject, open_subject
from oat_asp.tools.verify.templates import instances

Edit = Callable[[str, Sequence[Source]], Sequence[Source]]
# Faults in input that the search made up are placed here.
_NOWHERE = Path("input")


class Breakage(NamedTuple):
    """`kind` is violated, fault or blocked. `name` is the property, the cause or the critics."""

    kind: str
    name: str
    member: str = ""
    file: str | None = None
    line: int | None = None

    def is_like(self, other: Breakage) -> bool:
        """Whether both come from the same rule, whatever the values."""
        return self._replace(name="") == other._replace(name="")


@lru_cache(maxsize=8192)
def _statement(text: str) -> Statement:
    return read_statement(text, _NOWHERE, 1)


class World:
    """`path` is the steps taken so far, and `turns` are the cycles of the last. `edit` may change the rules.

    A lone agent without sensors is put back through an image of its store. Any other starts afresh.
    """

    def __init__(self, subject: Subject, edit: Edit | None = None) -> None:
        self.subject, self._edit = subject, edit
        self.cycles = 0
        self.in_play: set[tuple[str, int, str]] = set()
        self._open()

    def _open(self) -> None:
        self.runtime = open_subject(self.subject.path)
        self.player = Player(self.runtime, _NOWHERE)
        self.loops = self.player.loops
        self.schemas = {name: loop.schema for name, loop in self.loops.items()}
        for name, loop in self.loops.items():
            if self._edit:
                old = loop.solver
                loop.use(Solver(self._edit(name, old.sources), old.seconds, old.megabytes))
        files = self.subject.files
        self.monitors = {
            name: Monitor(self.loops[name], files[name], self.runtime) for name in files if files[name]
        }
        for name in self.subject.stubs:
            self.player.follow(_statement(f"stub {name}"))
        self.path: tuple[Step, ...] = ()
        self.turns: list[Turn] = []
        self._failing: frozenset[str] = frozenset()
        self._images: dict[tuple[Step, ...], bytes] = {}
        self.mark()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.runtime.close()

    def mark(self) -> None:
        """Makes it quick to come back here, in place of the last place that was marked."""
        if isinstance(self.runtime, AgentRuntime) and not self.runtime.loop.sensors:
            image = self.runtime.loop.stream.database.serialize()
            self._images = {(): self._images.get((), image), self.path: image}

    def go_to(self, path: tuple[Step, ...]) -> None:
        """Comes to the end of a path that is known to break nothing."""
        if path == self.path:
            return
        start = path if path in self._images else ()
        if self._images:
            loop = self.loops[""]
            loop.stream.database.deserialize(self._images[start])
            loop.stream.recover()
            loop.use(loop.solver)
            for monitor in self.monitors.values():
                monitor.rewind()
            self.path = start
        else:
            self.runtime.close()
            self._open()
        for step in path[len(start) :]:
            self.take(step)

    def take(self, step: Step) -> Breakage | None:
        """Runs a step. The first has no wait, and a move that a referee refuses is left out."""
        step = step if self.path else evolve(step, wait=1)
        lines = list(statements(step, self._failing, self.schemas))
        self.path, self._failing, self.turns = (*self.path, step), step.failing, []
        try:
            for line in lines:
                self.turns += self.player.follow(_statement(line))
        except IllegalMove:
            self.path = self.path[:-1]
            return self.take(evolve(step, move=""))
        except Fault as fault:
            if any(fault.file == each.path for files in self.subject.files.values() for each in files):
                raise
            self._images = {}
            self.cycles += 1
            placed = (fault.file, fault.line) if fault.file != str(_NOWHERE) else (None, None)
            return Breakage("fault", fault.cause, "", *placed)
        finally:
            self.cycles += len(self.turns)
        return self._breakage()

    def _breakage(self) -> Breakage | None:
        self.in_play.update(*(monitor.in_play for monitor in self.monitors.values()))
        for name, decision in self.turns:
            if decision.blocked:
                critics = ", ".join(dict.fromkeys(critic for critic, _ in decision.vetoes))
                return Breakage("blocked", critics or "the rules", name)
        for name, monitor in self.monitors.items():
            for violation in monitor.violations:
                return Breakage("violated", violation.name, name, violation.rule.file, violation.rule.line)
        return None

    def moves(self) -> dict[str, Move]:
        """The statements by which people can make their open moves."""
        if not self.subject.is_society:
            return {}
        moves = [move for person in self.runtime.persons for move in self.runtime.moves(person)]
        tasks, details = (
            [each for template in templates for each in instances(template)]
            for templates in (self.subject.tasks, self.subject.details)
        )
        return move_statements(moves, tasks, details)

    @property
    def properties(self) -> list[Rule]:
        """One rule for each line that derives `violated`."""
        found = {(r.file, r.line): r for each in self.monitors.values() for r in each.properties.rules}
        return list(found.values())
