"""The indexes from a type or a name to its cycles.

Both are written only when a cycle differs from the one before it, so a steady run touches neither.
"""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Iterator
from typing import Any

from oat_asp.stream.record import Cycle

_FIRST_PAGE, _PAGE = 10, 200


class Contents:
    """The types and names that one cycle lifted, and its time."""

    def __init__(self, cycle: Cycle | None) -> None:
        lifted = cycle.propositions if cycle else []
        self.time = cycle.time if cycle else None
        self.types = {each.type for each in lifted}
        self.names = {each.name for each in lifted}

    def index(self, database: sqlite3.Connection, number: int, before: Contents) -> None:
        """`types` holds runs of cycles, and `names` the last cycle of each name that has gone out of use."""
        for kind in self.types - before.types:
            database.execute("INSERT INTO types VALUES (?, ?, NULL)", (kind, number))
        for kind in before.types - self.types:
            latest = "(SELECT max(first) FROM types WHERE type = ?2)"
            database.execute(
                f"UPDATE types SET last = ?1 WHERE type = ?2 AND first = {latest}", (number - 1, kind)
            )
        if gone := before.names - self.names:
            database.executemany("REPLACE INTO names VALUES (?, ?)", [(name, number - 1) for name in gone])


def cycles_with(
    query: Callable[..., list[Any]], kind: str, start: int, end: int, latest_first: bool
) -> Iterator[int]:
    """The numbers of the cycles, from `start` to `end`, that lifted this type."""
    order = "DESC" if latest_first else "ASC"
    sql = (
        "SELECT cycle FROM types CROSS JOIN cycles WHERE type = ?1 AND first BETWEEN "
        "coalesce((SELECT max(first) FROM types WHERE type = ?1 AND first <= ?2), ?2) AND ?3 "
        "AND cycle BETWEEN max(first, ?2) AND min(coalesce(last, ?3), ?3) "
        f"ORDER BY first {order}, cycle {order} LIMIT ?4"
    )
    page = _FIRST_PAGE
    while start <= end and (numbers := [number for (number,) in query(sql, kind, start, end, page)]):
        yield from numbers
        start, end = (start, numbers[-1] - 1) if latest_first else (numbers[-1] + 1, end)
        page = _PAGE
