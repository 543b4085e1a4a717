"""Whom an agent's rules could speak to."""

from __future__ import annotations

from oat_asp.asp.terms import name_or_text
from oat_asp.solver.lint.abstract_terms import is_speech, is_word
from oat_asp.solver.lint.findings import Context
from oat_asp.solver.lint.linter import Linter
from oat_asp.solver.program import Program


def hearers(program: Program) -> list[str]:
    """Those who are plain from the rules, or are listed by `addressee/1`. Input may bring others."""
    linter = Linter(program, Context())
    written = (part for rule in linter.own for part in rule.subterms() if is_speech(part))
    found = [*(speech[1] for speech in (*linter.speech, *written)), *linter.column(1, ("addressee", 1))]
    named = set(filter(is_word, found))
    return sorted(set(map(name_or_text, named)) - {"Self", "none"})
