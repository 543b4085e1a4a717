"""Solves the shipped programs that run apart from a cycle, as those of hearing and of stories do."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from typing import cast

from oat_asp.asp.parsing import parse_statements, to_head_and_body
from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Row, Signature, Term, in_order, read_atom, show
from oat_asp.shipped import RULES
from oat_asp.solver.client import Solver
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.layout import Layout, LayoutBuilder
from oat_asp.solver.datalog.network import Network, grouped
from oat_asp.solver.program import Program

# Counted in conflicts and not in seconds, so that a hard case gives the same result on any machine.
_EFFORT = 100_000

_stratified: dict[str, tuple[Layout, list[Signature]] | None] = {}
# A network is out of here while a thread uses it, and stays out if that fails.
_idle: dict[str, Network] = {}


def best_model(solver: Solver, name: str, facts: Iterable[Term]) -> list[Row] | None:
    """The shown atoms of the best model found for rules/NAME.lp on these facts, or None if there is none."""
    given = list(facts)
    if name not in _stratified:
        _stratified[name] = solver.call(_lay_out, name)
    if found := _stratified[name]:
        with suppress(Unsupported):
            network = _idle.pop(name, None) or Network(found[0])
            network.inlets[0].give(grouped(cast(list[Row], given)))
            network.run(0, Budget(_EFFORT, solver.seconds))
            model = in_order([row for each in found[1] for row in network.table(each, 0, True).rows])
            _idle[name] = network
            return model
    return solver.call(_solve, name, "".join(f"{show(fact)}." for fact in given))


def _lay_out(_: Program, name: str) -> tuple[Layout, list[Signature]] | None:
    """The program for the Datalog engine, with the predicates that it shows. None if it makes choices."""
    statements = parse_statements((RULES / f"{name}.lp").read_text(encoding="utf-8"))
    kinds = {each.ast_type.name for each in statements} - {"Comment", "Defined"}
    if kinds != {"Rule", "ShowSignature"}:
        return None
    written = [each for each in statements if each.ast_type.name == "Rule"]
    builder = LayoutBuilder()
    builder.add([Rule(*to_head_and_body(one)) for each in written for one in each.unpool()], lambda _: True)
    shown = [(each.name, each.arity) for each in statements if each.ast_type.name == "ShowSignature"]
    return builder.layout, shown


def _solve(_: Program, name: str, facts: str) -> list[Row] | None:
    import clingo

    control = clingo.Control(["--warn=none", f"--solve-limit={_EFFORT}"])
    control.add("base", [], (RULES / f"{name}.lp").read_text(encoding="utf-8") + facts)
    control.ground([("base", [])])
    models: list[list[str]] = []
    control.solve(on_model=lambda model: models.append([str(atom) for atom in model.symbols(shown=True)]))
    return [read_atom(text) for text in models[-1]] if models else None
