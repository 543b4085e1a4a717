"""Facts as text, with each id in a numbered slot.

Clingo never frees a symbol, so ids are renumbered every cycle. Like situations then give like text.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from oat_asp.solver.stage import key
from oat_asp.solver.terms import Signature, Term, quote
from oat_asp.stream.record import Handle, OpenTerm


class Fact(NamedTuple):
    """Text with `%s` for each of its handles."""

    template: str
    handles: tuple[Handle, ...]
    predicate: Signature


def fact(atom: OpenTerm) -> Fact:
    handles: list[Handle] = []
    return Fact(_template(atom, handles), tuple(handles), key(atom))


def _template(term: OpenTerm, handles: list[Handle]) -> str:
    kind = type(term)
    if kind is tuple:
        if len(term) == 1:
            return term[0] or "()"
        inner = ",".join([_template(part, handles) for part in term[1:]])
        return f"({inner},)" if not term[0] and len(term) == 2 else f"{term[0]}({inner})"
    if kind is Handle:
        handles.append(term)
        return "%s"
    return quote(term).replace("%", "%%") if kind is str else str(term)


def handles_in(facts: list[Fact]) -> set[Handle]:
    """The handles in these facts. The members of each set are added to the facts."""
    found: set[Handle] = set()
    for each in facts:
        for handle in each.handles:
            if handle not in found:
                found.add(handle)
                if handle.members:
                    facts += [fact(("member", handle, member)) for member in handle.members]
    return found


class Slots:
    """Numbers handles in the order in which they arose, so term order does not depend on what is sensed."""

    def __init__(self, handles: Iterable[Handle]) -> None:
        self.texts: dict[Handle, str] = {}
        self.handles: dict[Term, Handle] = {}
        kind, number = "", 0
        for handle in sorted(handles):
            number = number + 1 if handle.kind == kind else 1
            kind = handle.kind
            self.texts[handle] = f"_oat_{kind}({number})"
            self.handles[f"_oat_{kind}", number] = handle

    def write(self, facts: Iterable[Fact]) -> str:
        text = self.texts.__getitem__
        return "".join([f"{each.template % tuple(map(text, each.handles))}.\n" for each in facts])

    def open(self, term: Term) -> OpenTerm:
        """The term with its slots replaced by what they hold."""
        if type(term) is not tuple or len(term) == 1:
            return term
        return self.handles.get(term) or tuple(map(self.open, term))
