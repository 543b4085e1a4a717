"""Propositions that stand in the stream, but that edited rules must not see."""

from __future__ import annotations

from collections.abc import Iterable

from oat_asp.notation.values import Proposition
from oat_asp.solver.schema import Schema
from oat_asp.stream.record import Cycle


class UnseenStanding:
    """Those that no longer fit their type, and those that share a key with a newer one.

    Both can still end, so that neither comes back beside its successor when the rules change again.
    """

    def __init__(self, schema: Schema) -> None:
        self._keyed_by = schema.standing
        self._unfit: dict[str, set[object]] = {}
        self._superseded: list[str] = []

    def sort_out(self, standing: Iterable[Proposition]) -> list[str]:
        """The ids of those whose types still stand, oldest first, and only the newest under each key."""
        taken: set[object] = set()
        kept: list[str] = []
        for proposition in reversed([each for each in standing if each.type in self._keyed_by]):
            keys = self._keys(proposition)
            (kept if taken.isdisjoint(keys) else self._superseded).append(str(proposition.id))
            taken |= keys
        return kept[::-1]

    def add_unfit(self, proposition: Proposition) -> None:
        self._unfit[str(proposition.id)] = self._keys(proposition)

    def ended_by(self, cycle: Cycle) -> list[str]:
        """The ids that end with this cycle."""
        begun = (each for each in cycle.propositions if each.type in self._keyed_by) if self._unfit else ()
        keys = {key for each in begun for key in self._keys(each)}
        return [*self._superseded, *(id for id, own in self._unfit.items() if own & keys)]

    def remove(self, id: str) -> None:
        self._unfit.pop(id, None)
        if id in self._superseded:
            self._superseded.remove(id)

    def _keys(self, proposition: Proposition) -> set[object]:
        return {
            (proposition.type, key, *map(proposition.get, key)) for key in self._keyed_by[proposition.type]
        }
