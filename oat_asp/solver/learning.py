"""Solver calls for learning from stories."""

from __future__ import annotations

from collections import defaultdict

from oat_asp.asp.terms import Row, Term, order
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.solve import CycleSolve


def stakes(
    program: Program, problem: Problem, consult: Consult
) -> tuple[list[Row], list[tuple[Term, list[Row]]]]:
    """A cycle's guardrails, and each unvetoed candidate with its expected Delta in each cell."""
    cycle = CycleSolve(program, problem, consult).weighed()
    atoms = cycle.grounding.atoms
    percents = {future: percent for _, future, percent in atoms("future", 2)}
    moves: dict[Term, dict[Row, int]] = defaultdict(lambda: defaultdict(int))
    for _, action, entity, horizon, delta, _, *future in [*atoms("effect", 5), *atoms("effect", 6)]:
        moves[action][entity, horizon] += delta * (percents[future[0]] if future else 100)
    vetoed = {action for _, action in cycle.answer.vetoes}
    candidates = sorted({atom[1] for atom in atoms("candidate", 1)} - vetoed, key=order)
    found = [(a, [(*cell, round(total / 100)) for cell, total in moves[a].items()]) for a in candidates]
    return [atom[1:] for atom in sorted(atoms("guardrail", 4), key=order)], found
