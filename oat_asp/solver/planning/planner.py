"""Chooses among the searches. Each counts its effort, not its time, so every machine finds the same plan."""

from __future__ import annotations

from attrs import evolve

from oat_asp.solver.planning.horizon import MAX_HORIZON, deepen
from oat_asp.solver.planning.state_space import StateSpace
from oat_asp.solver.planning.task import PlanningTask, PlanResult
from oat_asp.solver.program import Program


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
    """The best plan if the states are few. Otherwise any plan; clingo improves a short one."""
    space = StateSpace(task)
    result = space.uniform_cost()
    if result is None:
        result = space.greedy()
        if result.status == "too_hard":
            result = space.by_width()
        horizon = len(result.steps) or MAX_HORIZON
        reliable = all(step.chance == 100 for step in task.steps.values())
        if result.status == "too_hard" or (result.steps and horizon <= MAX_HORIZON and reliable):
            result = deepen(evolve(task, unknown=frozenset()), horizon) or result
    return result if len(result.steps) <= task.longest else PlanResult("too_hard")


def _rests_on(task: PlanningTask, plan: tuple[int, ...]) -> tuple[int, ...]:
    """The unknown fluents that a plan needs from the start."""
    needed = task.desired
    for number in reversed(plan):
        needed = needed - task.steps[number].adds | task.steps[number].needs
    return tuple(sorted(needed & task.unknown))
