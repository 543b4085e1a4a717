"""Solves the shipped programs that run apart from a cycle, as those of hearing and of stories do."""

from __future__ import annotations

from collections.abc import Iterable

from oat_asp.asp.terms import Row, Term, read_atom, show
from oat_asp.shipped import RULES
from oat_asp.solver.client import Solver
from oat_asp.solver.program import Program

# Counted in conflicts and not in seconds, so that a hard case gives the same result on any machine.
_EFFORT = 100_000


def best_model(solver: Solver, name: str, facts: Iterable[Term]) -> list[Row] | None:
    """The shown atoms of the best model found for rules/NAME.lp on these facts, or None if there is none."""
    return solver.call(_solve, name, "".join(f"{show(fact)}." for fact in facts))


def _solve(_: Program, name: str, facts: str) -> list[Row] | None:
    import clingo

    control = clingo.Control(["--warn=none", f"--solve-limit={_EFFORT}"])
    control.add("base", [], (RULES / f"{name}.lp").read_text(encoding="utf-8") + facts)
    control.ground([("base", [])])
    models: list[list[str]] = []
    control.solve(on_model=lambda model: models.append([str(atom) for atom in model.symbols(shown=True)]))
    return [read_atom(text) for text in models[-1]] if models else None
