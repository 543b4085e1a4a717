"""Runs rules/plans/search.lp on a planning task, for ever longer plans."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from oat_asp.shipped import RULES
from oat_asp.solver.planning.task import PlanningTask, PlanResult

if TYPE_CHECKING:
    import clingo

MAX_HORIZON = 30
# The effort allowed for plans of one length, and the size of a task times its horizon.
_CONFLICTS = 20_000
_LARGEST_GROUNDING = 400_000


def deepen(task: PlanningTask, horizon: int) -> PlanResult | None:
    """A shortest plan of at most `horizon` steps, if one is found. It assumes as little as it can."""
    import clingo

    facts = list(_facts(task))
    control = clingo.Control([f"--solve-limit={_CONFLICTS}", "--warn=none"])
    control.add("base", [], "".join(facts) + (RULES / "plans" / "search.lp").read_text("utf-8"))
    control.ground([("base", [])])
    for length in range(1, min(horizon, _LARGEST_GROUNDING // len(facts)) + 1):
        last = clingo.Function("last", [clingo.Number(length)])
        control.ground([("step", last.arguments)])
        control.assign_external(last, True)
        atoms, finished = _best(control)
        if atoms is not None:
            steps = sorted((time, step) for name, step, *rest in atoms for time in rest if name == "occurs")
            assumed = sorted(fluent for name, fluent, *_ in atoms if name == "assumed")
            return PlanResult("found", tuple(step for _, step in steps), tuple(assumed))
        if not finished:
            break
        control.release_external(last)
    return None


def _facts(task: PlanningTask) -> Iterator[str]:
    for name, fluents in (("believed", task.believed), ("desired", task.desired), ("unknown", task.unknown)):
        yield from (f"{name}({fluent})." for fluent in sorted(fluents))
    for number, step in task.steps.items():
        for name, fluents in (("precondition", step.needs), ("adds", step.adds), ("deletes", step.deletes)):
            yield from (f"{name}({number},{fluent})." for fluent in sorted(fluents))
        if step.cost:
            yield f"cost({number},{step.cost})."


def _best(control: clingo.Control) -> tuple[list[tuple[Any, ...]] | None, bool]:
    """The shown atoms of the best model, if there is one, and whether the search ran to its end."""
    best = None
    with control.solve(yield_=True) as models:
        for model in models:
            best = [
                (atom.name, *(each.number for each in atom.arguments)) for atom in model.symbols(shown=True)
            ]
        return best, not models.get().unknown
