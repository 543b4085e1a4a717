"""Solver calls for learning from stories."""

from __future__ import annotations

from collections import defaultdict

from oat_asp.asp.terms import Row, Term, order, read_atom
from oat_asp.shipped import RULES
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.solve import CycleSolve

# Counted in conflicts and not in seconds, so that a hard case gives the same result on any machine.
_EFFORT = 100_000


def optimum(_: Program, name: str, facts: str) -> list[Row] | None:
    """The shown atoms of the best model found for rules/stories/NAME.lp on these facts."""
    import clingo

    control = clingo.Control(["--warn=none", f"--solve-limit={_EFFORT}"])
    control.add("base", [], (RULES / "stories" / f"{name}.lp").read_text(encoding="utf-8") + facts)
    control.ground([("base", [])])
    models: list[list[str]] = []
    control.solve(on_model=lambda model: models.append([str(atom) for atom in model.symbols(shown=True)]))
    return [read_atom(text) for text in models[-1]] if models else None


def stakes(
    program: Program, problem: Problem, consult: Consult
) -> tuple[list[Row], list[tuple[Term, list[Row]]]]:
    """A cycle's guardrails, and each unvetoed candidate with its expected Delta in each cell."""
    cycle = CycleSolve(program, problem, consult)
    cycle.observe()
    cycle.orient()
    cycle.weigh()
    atoms = cycle.grounding.atoms
    percents = {future: percent for _, future, percent in atoms("future", 2)}
    moves: dict[Term, dict[Row, int]] = defaultdict(lambda: defaultdict(int))
    for _, action, entity, horizon, delta, _, *future in [*atoms("effect", 5), *atoms("effect", 6)]:
        moves[action][entity, horizon] += delta * (percents[future[0]] if future else 100)
    vetoed = {action for _, action in cycle.answer.vetoes}
    candidates = sorted({atom[1] for atom in atoms("candidate", 1)} - vetoed, key=order)
    found = [(a, [(*cell, round(total / 100)) for cell, total in moves[a].items()]) for a in candidates]
    return [atom[1:] for atom in sorted(atoms("guardrail", 4), key=order)], found
