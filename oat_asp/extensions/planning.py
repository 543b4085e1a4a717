"""Carries out the action `make_plan`. Its result is perceived in the next cycle."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from attrs import frozen

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value
from oat_asp.solver.planning.planner import find_plan
from oat_asp.solver.planning.task import PlanningTask, PlanResult, PlanStep
from oat_asp.stream.record import OpenTerm


@frozen
class Planner(Extension):
    """The problem is read from the stored cycle, so a crash between the two cycles loses nothing."""

    loop: Loop

    def sense(self) -> Iterator[Proposition]:
        previous = self.loop.previous
        problems: dict[OpenTerm, list[OpenTerm]] = defaultdict(list)
        for name, *arguments in previous.reports if previous else ():
            if name == "_oat_plan_problem":
                problems[arguments[0]].append(arguments[1])
        for entry in previous.entries if previous and problems else ():
            if entry.kind == "action" and entry.term[0] == "make_plan" and entry.term[-1] in problems:
                yield from self._plan(
                    entry.term[-1], problems[entry.term[-1]], Ref(str(entry.proposition.id))
                )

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
    numbers: dict[OpenTerm, int] = {}
    found: dict[tuple[str | int, ...], list[int]] = defaultdict(list)
    for name, *terms in atoms:
        amount = [terms.pop()] if name in ("cost", "chance", "longest") else []
        *owner, last = [numbers.setdefault(term, len(numbers)) for term in terms] + amount
        found[name, *owner].append(last if type(last) is int else 0)
    steps = {
        step: PlanStep(
            frozenset(found["precondition", step]),
            frozenset(found["adds", step]),
            frozenset(found["deletes", step]),
            sum(found["cost", step]),
            max(min(found["chance", step], default=100), 1),
        )
        for step in [int(key[1]) for key in found if key[0] == "adds"]
    }
    believed, desired, unknown = (frozenset(found[name,]) for name in ("believed", "desired", "unknown"))
    return PlanningTask(steps, believed, desired, unknown, max(found["longest",])), list(numbers)


def attach(loop: Loop) -> Extension:
    return Planner(loop)
