"""Chooses among the searches. Each counts its effort, not its time, so every machine finds the same plan."""

from __future__ import annotations

from attrs import evolve

from oat_asp.solver.planning.horizon import MAX_HORIZON, deepen
from oat_asp.solver.planning.state_space import StateSpace
from oat_asp.solver.planning.task import PlanningTask, PlanResult
from oat_asp.solver.program import Program

# With no more steps than this, rules/plans/search.lp costs a few milliseconds.
_SMALL = 50


def find_plan(_: Program | None, task: PlanningTask) -> PlanResult:
    """A plan from what is believed, or failing that, the unknown fluents that one would rest on."""
    found = _search(task)
    if found.status == "found" or not task.unknown:
        return found
    hoped = _search(evolve(task, believed=task.believed | task.unknown))
    if hoped.status != "found":
        return hoped
    fewest = deepen(task, len(hoped.steps)) if len(hoped.steps) <= MAX_HORIZON else None
    assumed = fewest.assumed if fewest else _rests_on(task, hoped.steps)
    return PlanResult("uncertain", assumed=assumed) if assumed else fewest or hoped


def _search(task: PlanningTask) -> PlanResult:
    """Python finds out whether there is a plan, and how long. The rules have the last word where they can."""
    space = StateSpace(task)
    result = best = space.uniform_cost()
    if result is None:
        result = space.greedy()
        if result.status == "too_hard":
            result = space.by_width()
    short = 0 < len(result.steps) <= MAX_HORIZON and (best is None or len(task.steps) <= _SMALL)
    if result.status == "too_hard" or (short and all(step.chance == 100 for step in task.steps.values())):
        result = deepen(evolve(task, unknown=frozenset()), len(result.steps) or MAX_HORIZON) or result
    return result if len(result.steps) <= task.longest else PlanResult("too_hard")


def _rests_on(task: PlanningTask, plan: tuple[int, ...]) -> tuple[int, ...]:
    """The unknown fluents that a plan needs from the start."""
    needed = task.desired
    for number in reversed(plan):
        needed = needed - task.steps[number].adds | task.steps[number].needs
    return tuple(sorted(needed & task.unknown))
