"""Carries out the action `make_plan`. Its result is perceived in the next cycle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from attrs import frozen

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.garbage import collector_paused
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value
from oat_asp.solver.planning.planner import find_plan
from oat_asp.solver.planning.task import PlanningTask, PlanResult, PlanStep
from oat_asp.stream.record import OpenTerm

_AMOUNTS = ("cost", "chance")


@frozen
class Planner(Extension):
    """The problem is read from the stored cycle, so a crash between the two cycles loses nothing."""

    loop: Loop

    def sense(self) -> Iterator[Proposition]:
        previous = self.loop.previous
        problems: dict[OpenTerm, list[OpenTerm]] = defaultdict(list)
        for atom in previous.reports if previous else ():
            if atom[0] == "_oat_plan_problem":
                problems[atom[1]].append(atom[2])
        for entry in previous.entries if previous and problems else ():
            if entry.kind == "action" and entry.term[0] == "make_plan" and entry.term[-1] in problems:
                with collector_paused():
                    found = [
                        *self._plan(entry.term[-1], problems[entry.term[-1]], Ref(str(entry.proposition.id)))
                    ]
                yield from found

    def _plan(self, goal: OpenTerm, atoms: list[OpenTerm], action: Ref) -> Iterator[Proposition]:
        task, terms = _numbered(atoms)
        try:
            found = self.loop.solver.call(find_plan, task)
        except Fault:
            # The search passed the deadline or the memory cap. A fault here would recur in every cycle.
            found = PlanResult("too_hard")

        value = FromTerms(self.loop.schema).value

        def part(type: str, **roles: Value) -> Proposition:
            return Proposition(type, (("goal", value(goal)), *roles.items()))

        given = SetOf(tuple(value(atom[1]) for atom in atoms if atom[0] == "believed"))
        yield part("plan", status=Symbol(found.status), length=len(found.steps), given=given, because=action)
        for number, step in enumerate(found.steps, 1):
            yield part("plan_step", number=number, action=value(terms[step]))
        for fluent in found.assumed:
            yield part("assumption", fluent=value(terms[fluent]))


def _numbered(atoms: list[OpenTerm]) -> tuple[PlanningTask, list[OpenTerm]]:
    """The task that the rules reported, and the step or fluent that each number stands for."""
    numbers: dict[OpenTerm, int] = defaultdict(count().__next__)
    fluents: dict[str, set[int]] = defaultdict(set)
    of_steps: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    longest = 0
    for atom in atoms:
        if (name := atom[0]) == "longest":
            longest = max(longest, _whole(atom[1]))
        elif len(atom) == 2:
            fluents[name].add(numbers[atom[1]])
        else:
            of_steps[name][numbers[atom[1]]].append(_whole(atom[2]) if name in _AMOUNTS else numbers[atom[2]])
    needs, deletes, costs, chances = (of_steps[name] for name in ("precondition", "deletes", *_AMOUNTS))
    steps = {
        step: PlanStep(
            frozenset(needs[step]),
            frozenset(adds),
            frozenset(deletes[step]),
            sum(costs[step]),
            max(min(chances[step]), 1) if step in chances else 100,
        )
        for step, adds in of_steps["adds"].items()
    }
    believed, desired, unknown = (frozenset(fluents[name]) for name in ("believed", "desired", "unknown"))
    return PlanningTask(steps, believed, desired, unknown, longest), list(numbers)


def _whole(term: OpenTerm) -> int:
    return term if type(term) is int else 0


def attach(loop: Loop) -> Extension:
    return Planner(loop)
