"""Whom an agent's rules could speak to."""

from __future__ import annotations

from oat_asp.asp.terms import show
from oat_asp.solver.lint.abstract_terms import is_word
from oat_asp.solver.lint.findings import Context
from oat_asp.solver.lint.linter import Linter
from oat_asp.solver.program import Program


def hearers(program: Program) -> list[str]:
    """Those whom the rules name. Input may bring others."""
    speech = Linter(program, Context(frozenset(), frozenset(), ())).speech
    named = {shape[1] for shape in speech if is_word(shape[1])}
    return sorted({each if isinstance(each, str) else show(each) for each in named} - {"Self", "none"})
