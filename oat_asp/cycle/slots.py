"""The terms under which rules see ids, situations and sets. They sort in the order in which those arose."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from oat_asp.asp.terms import Row, Term
from oat_asp.solver.datalog.lasting import SLOT_NAMES, slots_in
from oat_asp.stream.record import Cycle, Handle, OpenTerm

_NAMES = {name.removeprefix("_oat_"): name for name in SLOT_NAMES}
_PLACE_BITS = 24
_SPARE = 4096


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


class Slots(dict[Term, Handle]):
    """Small numbers, for one cycle, since clingo never frees a symbol. It maps each slot to its handle."""

    def __init__(self, handles: Iterable[Handle]) -> None:
        self.terms: dict[Handle, Term] = {}
        kind, number = "", 0
        for handle in sorted(handles):
            number = number + 1 if handle[0] == kind else 1
            kind = handle[0]
            self.terms[handle] = _NAMES[kind], number
        super().__init__(zip(self.terms.values(), self.terms, strict=True))

    def handle(self, term: Term) -> Handle | None:
        """What the term holds, if it is a slot."""
        return self.get(term)

    def close(self, term: OpenTerm) -> Any:
        """The term with its handles replaced by their slots."""
        kind = type(term)
        if kind is tuple and len(term) > 1:
            return tuple(
                [self.close(part) if isinstance(part, tuple) and len(part) > 1 else part for part in term]
            )
        return self._slot(term) if kind is Handle else term

    def open(self, term: Term) -> OpenTerm:
        """The term with its slots replaced by what they hold."""
        if type(term) is not tuple or len(term) == 1:
            return term
        return (term[0] in SLOT_NAMES and self.handle(term)) or tuple(map(self.open, term))

    def _slot(self, handle: Handle) -> Term:
        return self.terms[handle]


class LastingSlots(Slots):
    """For the Datalog engine, in which a handle has the same slot in every cycle."""

    def __init__(self) -> None:
        super().__init__(())
        self._cycle: Cycle
        self._limit = _SPARE

    def begin(self, cycle: Cycle, held: Iterable[Row]) -> None:
        """Starts a cycle. From time to time it forgets the slots that are in none of the atoms `held`."""
        self._cycle = cycle
        if len(self) > self._limit:
            kept = {slot: self[slot] for slot in slots_in(held, set())}
            self.clear()
            self.update(kept)
            self._limit = 2 * len(kept) + _SPARE

    def handle(self, term: Any) -> Handle | None:
        if type(term) is tuple and term[0] == "_oat_id" and term[1] >> _PLACE_BITS == self._cycle.number:
            return self._cycle.handle(term[1] - first_id(self._cycle))
        return self.get(term)

    def _slot(self, handle: Handle) -> Term:
        kind, cycle, place, label, _, _ = handle
        slot = _NAMES[kind], (cycle << _PLACE_BITS) + place if cycle else label
        self[slot] = handle
        return slot


def first_id(cycle: Cycle) -> int:
    """The number in the lasting slot of a cycle's first entry."""
    return cycle.number << _PLACE_BITS
