"""Has the solver process check an agent's rules."""

from __future__ import annotations

import re
from collections.abc import Iterable

from oat_asp.solver.client import Solver
from oat_asp.solver.lint.findings import Context, Finding
from oat_asp.solver.lint.review import lint

# The checks get more time than a cycle has, and large rule files more still.
_SECONDS = 30
_CHARACTERS_A_SECOND = 20_000
_DEFINED = re.compile(r"%.*|#defined\s+(-?[\w']+)")


def findings_of(
    solver: Solver, members: Iterable[str] = (), missing: Iterable[str] = (), excused: Iterable[str] = ()
) -> list[Finding]:
    """The arguments after the solver are those of `Context`."""
    texts = [source.text for source in solver.sources if not source.library and "#defined" in source.text]
    absent = {name for text in texts for name in _DEFINED.findall(text) if name}
    context = Context(frozenset({*missing, *absent}), frozenset(excused), tuple(members))
    extra = sum(len(each.text) for each in solver.sources)
    return solver.call(lint, context, extra=_SECONDS + extra / _CHARACTERS_A_SECOND)


def raise_first_fault(solver: Solver) -> None:
    for finding in findings_of(solver):
        if finding.fault:
            raise finding.as_fault()
