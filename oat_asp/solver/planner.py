"""Runs rules/plans/search.lp on one planning problem, for ever longer plans."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from attrs import frozen

from oat_asp.shipped import RULES
from oat_asp.solver.program import Program

if TYPE_CHECKING:
    import clingo

# The effort allowed for plans of one length. It is no clock, so the result is the same on every machine.
_CONFLICTS = 20_000


@frozen
class Planning:
    """`facts` are those that rules/plans/search.lp reads. Steps and fluents are numbers."""

    facts: str
    longest: int


@frozen
class Found:
    """`status` is found, uncertain (a plan exists if the `assumed` fluents hold), impossible or too_hard."""

    status: str
    steps: tuple[int, ...] = ()
    assumed: tuple[int, ...] = ()


def find_plan(_: Program, problem: Planning) -> Found:
    """A plan from what is believed, or failing that, the unknown fluents that one would rest on."""
    found = _deepen(problem, "sure")
    if found.status == "found" or "unknown(" not in problem.facts:
        return found
    hoped = _deepen(problem, "hopeful")
    return Found("uncertain", assumed=hoped.assumed) if hoped.assumed else hoped


def _deepen(problem: Planning, mood: str) -> Found:
    import clingo

    control = clingo.Control([f"--solve-limit={_CONFLICTS}", "--warn=none"])
    control.add("base", [], problem.facts + (RULES / "plans" / "search.lp").read_text("utf-8"))
    control.ground([("base", [])])
    if clingo.Function("out_of_reach", [clingo.Function(mood)]) in control.symbolic_atoms:
        return Found("impossible")
    control.assign_external(clingo.Function("hopeful"), mood == "hopeful")
    for length in range(1, problem.longest + 1):
        last = clingo.Function("last", [clingo.Number(length)])
        control.ground([("step", last.arguments)])
        control.assign_external(last, True)
        atoms, finished = _best(control)
        if atoms is not None:
            steps = sorted((time, step) for name, step, *rest in atoms for time in rest if name == "occurs")
            assumed = sorted(fluent for name, fluent, *_ in atoms if name == "assumed")
            return Found("found", tuple(step for _, step in steps), tuple(assumed))
        if not finished:
            break
        control.release_external(last)
    return Found("too_hard")


def _best(control: clingo.Control) -> tuple[list[tuple[Any, ...]] | None, bool]:
    """The shown atoms of the best model, if there is one, and whether the search ran to its end."""
    best = None
    with control.solve(yield_=True) as models:
        for model in models:
            best = [
                (atom.name, *(each.number for each in atom.arguments)) for atom in model.symbols(shown=True)
            ]
        return best, not models.get().unknown
