"""Slips in what an author gives to the libraries: the fluents of a plan, and the name of a protocol."""

from __future__ import annotations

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
    for rule in linter.makers(*_OF_A_PROTOCOL):
        for shape, _ in linter.derived(rule, *_OF_A_PROTOCOL):
            if shape[1] not in known and (found := misspelling(shape[1], known.shapes)):
                linter.report(rule, f"no protocol is named {found[1]}", f"did you mean {found[2]}?", found[0])


def check_fluents(linter: Linter) -> None:
    if "planning" not in linter.schema.extensions:
        return
    given = ShapeIndex(
        shape[n]
        for source, n in _SOURCES.items()
        for rule in linter.makers(source)
        for shape, _ in linter.derived(rule, source)
    )
    for rule in linter.makers(*_WANTED):
        for (_, _, fluent), _ in linter.derived(rule, *_WANTED):
            if (
                fluent not in given
                and not linter.is_blamed(rule)
                and (found := misspelling(fluent, given.shapes))
            ):
                cause = f"no step adds {written(fluent)}, and it never holds"
                linter.report(rule, cause, f"did you mean {found[2]}?", found[0])
