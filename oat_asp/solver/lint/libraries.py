"""Slips in what an author gives to the libraries: the fluents of a plan, and the name of a protocol."""

from __future__ import annotations

from oat_asp.solver.lint.abstract_terms import Pool, written
from oat_asp.solver.lint.matching import slip
from oat_asp.solver.lint.subject import Subject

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


def check_protocols(subject: Subject) -> None:
    known = Pool(subject.column(1, ("transition", 5)) if "turn" in subject.schema.types else ())
    for rule in subject.makers(*_OF_A_PROTOCOL):
        for shape, _ in subject.derived(rule, *_OF_A_PROTOCOL):
            if shape[1] not in known and (found := slip(shape[1], known.shapes)):
                subject.report(
                    rule, f"no protocol is named {found[1]}", f"did you mean {found[2]}?", found[0]
                )


def check_fluents(subject: Subject) -> None:
    if "planning" not in subject.schema.extensions:
        return
    given = Pool(
        shape[n]
        for source, n in _SOURCES.items()
        for rule in subject.makers(source)
        for shape, _ in subject.derived(rule, source)
    )
    for rule in subject.makers(*_WANTED):
        for (_, _, fluent), _ in subject.derived(rule, *_WANTED):
            if fluent not in given and not subject.is_blamed(rule) and (found := slip(fluent, given.shapes)):
                cause = f"no step adds {written(fluent)}, and it never holds"
                subject.report(rule, cause, f"did you mean {found[2]}?", found[0])
