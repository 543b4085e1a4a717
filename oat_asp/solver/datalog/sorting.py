"""Keeps the options in order of worth, by moving only those whose worth has changed."""

from __future__ import annotations

from bisect import bisect_left
from operator import itemgetter
from typing import Any

from oat_asp.solver.datalog.budget import Unsupported
from oat_asp.solver.datalog.table import AtomTable, size_of, touched
from oat_asp.solver.ranking import Option, Ranked, Untied, odd_speech, preference

_TOP, _MANY = 8, 32


class SortedTable(Ranked):
    """Follows a table of actions and their worth."""

    def __init__(self, table: AtomTable) -> None:
        super().__init__([])
        self._table, self._seen = table, -1
        self._keys: list[Any] | None = None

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
            self._keys = None
        elif moved:
            self._move(list(map(itemgetter(1, 2), moved - rows)), list(map(itemgetter(1, 2), come)))

    def _move(self, gone: list[Option], come: list[Option]) -> None:
        """Many ties near the top would be sorted in every cycle, so then they are kept in order too."""
        options, worths = self.options, self.worths
        if type(options) is not Untied and len(options) > _MANY and options[_TOP][1] == options[_MANY][1]:
            options = self.options = Untied(sorted(options, key=preference))
            self._keys = None
        key: Any = preference if type(options) is Untied else _cost
        keys = self._keys = self._keys or list(map(key, options))
        for option in gone:
            if worths.get(option[0]) == option[1]:
                place = options.index(option, bisect_left(keys, key(option)))
                del worths[option[0]], options[place], keys[place]
        for option in come:
            if option[0] not in worths:
                place = bisect_left(keys, found := key(option))
                worths[option[0]] = option[1]
                options.insert(place, option)
                keys.insert(place, found)


def _cost(option: Option) -> int:
    return -option[1]
