"""Ids as rules see them, each in a numbered slot.

Clingo never frees a symbol, so ids are renumbered every cycle. Like situations then give like facts.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from oat_asp.asp.terms import Term
from oat_asp.stream.record import Handle, OpenTerm

_NAMES = {kind: f"_oat_{kind}" for kind in ("id", "situation", "lost", "set", "object")}


def handles_in(terms: Iterable[OpenTerm], found: list[Handle]) -> list[Handle]:
    """Adds the handles in these terms, and those among the members of each set."""
    for term in terms:
        kind = type(term)
        if kind is Handle:
            found.append(term)
            if term.members:
                handles_in(term.members, found)
        elif kind is tuple and len(term) > 1:
            handles_in(term, found)
    return found


class Slots:
    """Numbers handles in the order in which they arose, so term order does not depend on what is sensed."""

    def __init__(self, handles: Iterable[Handle]) -> None:
        self.terms: dict[Handle, Term] = {}
        kind, number = "", 0
        for handle in sorted(handles):
            number = number + 1 if handle[0] == kind else 1
            kind = handle[0]
            self.terms[handle] = _NAMES[kind], number
        self.handles: dict[Term, Handle] = dict(zip(self.terms.values(), self.terms, strict=True))

    def close(self, term: OpenTerm) -> Any:
        """The term with its handles replaced by their slots."""
        kind = type(term)
        if kind is tuple and len(term) > 1:
            return tuple([part if type(part) is str else self.close(part) for part in term])
        return self.terms[term] if kind is Handle else term

    def open(self, term: Term) -> OpenTerm:
        """The term with its slots replaced by what they hold."""
        if type(term) is not tuple or len(term) == 1:
            return term
        return self.handles.get(term) or tuple(map(self.open, term))
