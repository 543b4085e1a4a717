"""The atoms of one predicate, with the indexes that joins have asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TypeAlias

from oat_asp.asp.terms import Row, Term

Rows: TypeAlias = dict[Row, None]
Index: TypeAlias = dict[Term, list[Row]]
Indexer: TypeAlias = Callable[[Iterable[Row], Index], None]


class Unsupported(Exception):
    """The Datalog engine cannot evaluate this cycle, which has a guess, a fault or an unusual rule."""


class Table:
    """`rows` is a set of atoms, kept in a dict so that every run meets them in the same order."""

    __slots__ = ("indexes", "rows")

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.indexes: dict[Indexer, Index] = {}

    def index(self, indexer: Indexer) -> Index:
        found = self.indexes.get(indexer)
        if found is None:
            found = defaultdict(list)
            indexer(self.rows, found)
            self.indexes[indexer] = found
        return found

    def extend(self, rows: Rows) -> None:
        """Adds atoms that it does not hold yet."""
        self.rows.update(rows)
        for indexer, index in self.indexes.items():
            indexer(rows, index)


EMPTY = Table({})
