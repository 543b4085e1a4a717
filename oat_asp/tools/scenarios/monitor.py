"""Watches an agent's cycles for violations of its properties."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import show, signature, unify, word_term
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.sensed import Sensed
from oat_asp.cycle.slots import handles_in
from oat_asp.errors import Fault
from oat_asp.notation.values import references
from oat_asp.runtime.base import Position
from oat_asp.runtime.local import LocalRuntime
from oat_asp.solver.client import Solver
from oat_asp.solver.properties.monitoring import Properties, read_properties
from oat_asp.solver.properties.vocabulary import IN_PLAY, TRANSCRIPT, VIOLATION, given_name
from oat_asp.solver.source import Source, screen
from oat_asp.stream.record import Cycle, Handle, OpenTerm


class Violation(NamedTuple):
    """A property that a cycle broke. Its `name` has no arguments if they hold an id."""

    name: str
    rule: Rule
    cycle: int


def with_act_rules(solver: Solver, files: Sequence[Source]) -> Solver:
    """The agent's rules and those of `.verify` files, as they were written."""
    for file in files:
        for _, line in screen(file)[1]:
            raise Fault("a property has the agent's own libraries, and can include no more", file.path, line)
    added = [evolve(file, text=f"#program act. {file.text}") for file in files]
    return Solver([*solver.sources, *added], solver.seconds, solver.megabytes)


@lru_cache(maxsize=32)
def _watching(
    sources: tuple[Source, ...], limits: tuple[float, int], files: tuple[Source, ...], in_society: bool
) -> tuple[Properties, Solver]:
    written = with_act_rules(Solver(sources, *limits), files)
    properties = written.call(read_properties, [file.path for file in files], in_society, extra=limits[0])
    added = [evolve(file, text=properties.texts[file.path], library=True) for file in files]
    return properties, Solver([*sources, *added], *limits)


class Monitor(Extension):
    """Attaches itself to a loop. `in_play` holds the file, line and side of each property in play so far."""

    def __init__(self, loop: Loop, files: Sequence[Source], runtime: LocalRuntime) -> None:
        self.loop, self._runtime = loop, runtime
        limits = loop.solver.seconds, loop.solver.megabytes
        self.properties, solver = _watching(loop.solver.sources, limits, tuple(files), bool(runtime.manifest))
        self.read = set(map(signature, self.properties.reads))
        self.in_play: set[tuple[str, int, str]] = set()
        self.rewind()
        loop.add_extension(self)
        loop.use(solver)

    def rewind(self) -> None:
        """Forgets the run, whose stream has been put back."""
        self.violations: list[Violation] = []
        self._earlier: list[list[Sensed]] = []
        self._said: list[OpenTerm] = []
        self._position: Position = (0, 0)

    def recalled(self) -> Iterator[Sensed]:
        """The earlier propositions and actions that properties can match in a later cycle."""
        number = self.loop.stream.length + 1
        for sensed in self._history(number):
            if self.properties.browse or self._is_wanted(sensed, number, lambda ago, age: ago >= age):
                yield sensed

    def prepare(self, cycle: Cycle) -> None:
        if not self.read:
            return
        earlier = self._history(cycle.number)
        for sensed in earlier:
            if self._is_wanted(sensed, cycle.number, lambda ago, age: ago == age):
                name, *arguments = _as_history(sensed, cycle.number)
                cycle.facts.append((given_name(name), *arguments))
        for sensed in (*earlier, *self._sensed(cycle)):
            context = (atom for atom in self._context(sensed, cycle) if signature(atom) in self.read)
            cycle.facts += [(given_name(name), *arguments) for name, *arguments in context]
        if TRANSCRIPT in self.read:
            cycle.facts += self._transcript()

    def conclude(self, cycle: Cycle) -> None:
        for atom in cycle.reports:
            if atom[0] == IN_PLAY:
                rule = self.properties.rules[atom[1]]
                self.in_play.add((rule.file, rule.line, atom[2]))
            elif atom[0] == VIOLATION:
                name = show(atom[2]) if not handles_in(atom[2:], []) else _functor(atom[2])
                self.violations.append(Violation(name, self.properties.rules[atom[1]], cycle.number))

    def _history(self, before: int) -> list[Sensed]:
        numbers = range(len(self._earlier) + 1, before)
        self._earlier += map(self._sensed, filter(None, map(self.loop.stream.cycle, numbers)))
        return [sensed for each in self._earlier[: before - 1] for sensed in each]

    def _sensed(self, cycle: Cycle) -> list[Sensed]:
        places = (place for place, entry in enumerate(cycle.entries) if entry.lifted)
        return list(filter(None, (self.loop.memory.sense(cycle, place) for place in places)))

    def _is_wanted(self, sensed: Sensed, number: int, reaches: Callable[[int, int], bool]) -> bool:
        atom = _as_history(sensed, number)
        if atom[0] == "did":
            return any(unify(pattern, atom) for pattern in self.properties.reads)
        patterns = (each for each in self.properties.reads if each[0] == "past" and unify(each[1], atom[1]))
        return any(type(ago) is not int or reaches(ago, atom[2]) for _, _, ago in patterns)

    def _context(self, sensed: Sensed, cycle: Cycle) -> Iterator[OpenTerm]:
        handle, memory, proposition = sensed.handle, self.loop.memory, sensed.entry.proposition
        yield "age", handle, max(int(cycle.time - sensed.time + 1e-6), 0)
        yield "in", handle, Handle("situation", handle.cycle, 0, sensed.situation)
        for role, value in proposition.roles if ("refers", 3) in self.read else ():
            yield from (
                ("refers", handle, word_term(role), memory.handle(each)) for each in references(value)
            )

    def _transcript(self) -> list[OpenTerm]:
        while page := self._runtime.transcript(self._position):
            self._position = page[-1][0]
            for _, message in page:
                words = map(word_term, (message.sender, message.to, message.type))
                self._said.append((given_name(TRANSCRIPT[0]), len(self._said) + 1, *words))
        return self._said


def _as_history(sensed: Sensed, number: int) -> OpenTerm:
    return (
        sensed.atom if sensed.entry.kind == "action" else ("past", sensed.atom, number - sensed.handle.cycle)
    )


def _functor(term: OpenTerm) -> str:
    return "an_id" if type(term) is Handle else str(term[0]) or "a_tuple"
