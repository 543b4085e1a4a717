"""Names in input, or in the author's Python, that just miss those of the rules, and so go unseen."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from oat_asp.cycle.loop import Loop
from oat_asp.notation.row_times import TIME_ROLES
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.spelling import likely_typo

_MOST_FORMS = 1000
_ROW = "row"


class SchemaWarnings:
    """Tells each one once. Less is told of an agent with a sensor, which may read what the rules do not."""

    def __init__(self, loop: Loop) -> None:
        self._loop = loop
        self._forms: set[tuple[str | None, ...]] = set()
        self._told: set[tuple[str, str]] = set()

    def among(self, situation: Situation) -> Iterator[str]:
        for percept in situation.propositions:
            form = (percept.type, *dict(percept.roles))
            if form not in self._forms and len(self._forms) < _MOST_FORMS:
                self._forms.add(form)
                for role, cause in self._of(percept):
                    if (percept.type, role) not in self._told:
                        self._told.add((percept.type, role))
                        yield cause

    def _of(self, percept: Proposition) -> Iterator[tuple[str, str]]:
        kind, types = percept.type, self._loop.schema.types
        given = list(dict(percept.roles))
        if kind not in types:
            meant = _alike(kind, types)
            if meant and (not self._loop.sensors or meant == kind.strip(" .").casefold()):
                yield "", f"the rules do not see {kind}, which is not declared; did you mean {meant}?"
            elif kind == _ROW and not self._loop.sensors:
                roles = ", ".join(given[:12])
                yield "", f"the rules see no rows; declare proposition(row(...)), with some of {roles}"
            return
        declared = [] if self._loop.sensors else [role.name for role in types[kind]]
        spare = [name for name in given if name not in declared and name not in TIME_ROLES]
        for name in (name for name in declared if name not in given):
            if (meant := _alike(name, spare)) or (kind == _ROW and spare):
                others = meant or ", ".join(spare[:12])
                yield name, f"this {kind} has no {name}, so the rules see none; it has {others}"


def _folded(name: str) -> str:
    return normalize("NFKC", name).casefold()


def _alike(name: str, others: Iterable[str]) -> str | None:
    same = (other for other in others if _folded(other) == _folded(name))
    return next(same, None) or likely_typo(name, others)


def unknown_action(name: str, loops: Iterable[Loop]) -> str | None:
    """Why no action can have this type, if none of the rules has the word."""
    words = {"speak"}
    for loop in loops:
        words.update(
            *(re.findall(r"\w+", source.text) for source in loop.solver.sources if name not in words)
        )
    if name in words:
        return None
    meant = likely_typo(name, words)
    return f"no rule names the action {name}" + (f"; did you mean {meant}?" if meant else "")
