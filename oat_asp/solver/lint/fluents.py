"""Fluents of a plan's domain that are a slip away from those that can come to hold."""

from __future__ import annotations

from oat_asp.solver.lint.matching import slip
from oat_asp.solver.lint.shapes import Pool, written
from oat_asp.solver.lint.subject import Subject

_WANTED = (("desired", 2), ("precondition", 2), ("deletes", 2))
# Where each predicate names a fluent that it can make true.
_SOURCES = {("adds", 2): 2, ("holds", 1): 1, ("finds", 3): 1, ("uncertain", 1): 1, ("observable", 1): 1}


def check_fluents(subject: Subject) -> None:
    if "planning" not in subject.schema.faculties:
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
