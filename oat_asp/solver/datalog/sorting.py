"""Keeps the options in order of worth, by moving only those whose worth has changed."""

from __future__ import annotations

from bisect import bisect_left
from operator import itemgetter, neg

from oat_asp.solver.datalog.budget import Unsupported
from oat_asp.solver.datalog.table import Table, size_of, touched
from oat_asp.solver.ranking import Option, Ranked, odd_speech


class SortedTable(Ranked):
    """Follows a table of actions and their worth."""

    def __init__(self, table: Table) -> None:
        super().__init__([])
        self._table, self._seen = table, -1
        self._costs: list[int] | None = None

    def refresh(self) -> None:
        changes, rows = self._table.since(self._seen), self._table.rows
        whole = changes is None or 2 * size_of(changes) > len(rows)
        moved = rows if whole else touched(changes or [])
        come = moved if whole else moved & rows
        if odd_speech(map(itemgetter(1), come)):
            raise Unsupported("a fault")
        self._seen = self._table.version()
        if whole:
            super().__init__(rows)
            self._costs = None
        elif moved:
            self._move(list(map(itemgetter(1, 2), moved - rows)), list(map(itemgetter(1, 2), come)))

    def _move(self, gone: list[Option], come: list[Option]) -> None:
        options, worths = self.options, self.worths
        costs = self._costs = self._costs or list(map(neg, map(itemgetter(1), options)))
        for option in gone:
            if worths.get(option[0]) == option[1]:
                place = options.index(option, bisect_left(costs, -option[1]))
                del worths[option[0]], options[place], costs[place]
        for option in come:
            if option[0] not in worths:
                place = bisect_left(costs, -option[1])
                worths[option[0]] = option[1]
                options.insert(place, option)
                costs.insert(place, -option[1])
