"""Glue for rules/problems.lp: carries out the action `solve`, whose result is perceived in the next cycle."""

from __future__ import annotations

import shlex
from collections.abc import Iterator

from oat_asp.asp.terms import LARGEST, show
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.observe import fresh_names
from oat_asp.cycle.slots import Slots, handles_in
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value
from oat_asp.solver.lint.findings import Finding
from oat_asp.solver.problems.check import check_problems
from oat_asp.solver.problems.encoding import Encoding
from oat_asp.solver.problems.optimize import Solution, solve_problem
from oat_asp.solver.schema import Schema
from oat_asp.stream.record import Cycle, Entry, OpenTerm

FOLDER = "problems"
DEFAULT_SECONDS = 2
MAX_SECONDS = 3600

# Shown atoms keep their arguments by position, whatever the agent has declared under the same name.
_value = FromTerms(Schema()).value


def attach(loop: Loop) -> Extension:
    return Problems(loop)


class Problems(Extension):
    """The facts are read from the stored cycle, so a crash between the two cycles loses nothing."""

    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        folder = (loop.path if loop.path.is_dir() else loop.path.parent) / FOLDER
        self.encodings = {file.stem: Encoding.read(file) for file in sorted(folder.glob("[!.]*.lp"))}
        self._findings = loop.solver.call(check_problems, self.encodings, str(folder))

    def findings(self) -> list[Finding]:
        return self._findings

    def prepare(self, cycle: Cycle) -> None:
        previous = self.loop.previous
        if previous is None:
            return
        for entry in previous.entries:
            if entry.kind == "action" and entry.proposition.type == "solve":
                name = entry.term[-1]
                parts = [atom[2] for atom in previous.reports if atom[:2] == ("_oat_problem_part", name)]
                found = self._perceive(name, parts, Ref(str(entry.proposition.id)), cycle)
                cycle.entries += [Entry(each, "inner") for each in found]

    def _perceive(
        self, name: OpenTerm, parts: list[OpenTerm], action: Ref, cycle: Cycle
    ) -> Iterator[Proposition]:
        """The solution and its answer set. A fault would recur in every cycle, so it is perceived instead."""
        slots = Slots(handles_in(parts, []))
        error: dict[str, Value] = {}
        try:
            solution = self._solve(name, parts, slots)
        except Fault as fault:
            solution, error = Solution("unknown"), {"error": str(fault)}
            self.loop.warnings.append(f"warning: the problem {_label(name)} was not solved: {fault}")
        names = fresh_names("s", {entry.proposition.name for entry in cycle.entries})

        def made(kind: str, **roles: Value) -> Proposition:
            return Proposition(
                kind, (("problem", _value(name)), *roles.items()), next(names), cycle.situation
            )

        cost = solution.costs[0] if solution.costs else 0
        head = made("solution", status=Symbol(solution.status), cost=cost, because=action, **error)
        yield head
        atoms = SetOf(tuple(_value(slots.open(atom)) for atom in solution.shown))
        yield made("answer_set", of=Ref(str(head.id)), atoms=atoms, conflict=SetOf(solution.conflict))

    def _solve(self, name: OpenTerm, parts: list[OpenTerm], slots: Slots) -> Solution:
        encoding = self.encodings.get(_label(name))
        if encoding is None:
            raise Fault(f"there is no file {FOLDER}/{_label(name)}.lp")
        facts = [slots.close(part) for kind, part in parts if kind == "fact"]
        limits = [part for kind, part in parts if kind == "seconds"] or [DEFAULT_SECONDS]
        if not all(type(limit) is int and 0 < limit <= MAX_SECONDS for limit in limits):
            raise Fault(f"a time_limit is a whole number of seconds from 1 to {MAX_SECONDS}")
        try:
            options = [word for kind, part in parts if kind == "option" for word in shlex.split(_label(part))]
        except ValueError:
            raise Fault("a solver_option has a quote that is not closed") from None
        seconds = max(limits)
        solution = self.loop.solver.call(solve_problem, encoding, facts, options, seconds, extra=2 * seconds)
        if solution.costs and abs(solution.costs[0]) > LARGEST:
            raise Fault(f"overflow: its cost, {solution.costs[0]}, is beyond clingo's largest number")
        return solution


def _label(term: OpenTerm) -> str:
    return term if type(term) is str else show(term)
