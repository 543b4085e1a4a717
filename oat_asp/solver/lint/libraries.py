"""Slips in what an author gives to the libraries: the fluents of a plan, and the name of a protocol."""

from __future__ import annotations

from oat_asp.asp.terms import signature
from oat_asp.solver.lint.abstract_terms import ShapeIndex, written
from oat_asp.solver.lint.linter import Linter
from oat_asp.solver.lint.matching import misspelling

_WANTED = (("desired", 2), ("precondition", 2), ("deletes", 2))
# Where each predicate names a fluent that it can make true.
_SOURCES = {("adds", 2): 2, ("holds", 1): 1, ("finds", 3): 1, ("uncertain", 1): 1, ("observable", 1): 1}
_OF_A_PROTOCOL = (
    *(
        (name, 2)
        for name in ("final", "success", "precedence", "reviewing", "sets_terms", "needs_detail", "excuses")
    ),
    *((name, 3) for name in ("owes", "voids", "requires")),
    *((name, 4) for name in ("gate", "passes")),
)


def check_protocols(linter: Linter) -> None:
    known = ShapeIndex(linter.column(1, ("transition", 5)) if "turn" in linter.schema.types else ())
    for rule, shape, _ in linter.instances(*_OF_A_PROTOCOL):
        if shape[1] not in known and (slip := misspelling(shape[1], known.shapes)):
            linter.report(rule, f"no protocol is named {slip.written}", slip.advice, slip.word)


def check_fluents(linter: Linter) -> None:
    if "planning" not in linter.schema.extensions:
        return
    given = ShapeIndex(shape[_SOURCES[signature(shape)]] for _, shape, _ in linter.instances(*_SOURCES))
    for rule, (_, _, fluent), _ in linter.instances(*_WANTED):
        if fluent not in given and not linter.is_blamed(rule) and (slip := misspelling(fluent, given.shapes)):
            linter.report(rule, f"no step adds {written(fluent)}, and it never holds", slip.advice, slip.word)
