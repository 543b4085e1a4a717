"""Notes where a stream's clock leapt ahead and was put back, so that the cycles between still grow older."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from time import time as now
from typing import Any

from oat_asp.stream.record import Cycle

NOTE = "setback:"
# A shorter step back may be a clock change or late input, and delays nothing by more than itself.
LEAST = 3600
# An earlier time is more likely a clock that was reset than a date.
_DATED = 1e9


def leap_undone(query: Callable[..., list[Any]], number: int, time: float) -> int | None:
    """The first cycle of the leap that is undone if cycle `number` steps back to `time`.

    None if that time is more likely to be the stray one itself.
    """
    sql = "SELECT cycle, time FROM cycles WHERE cycle {} ? ORDER BY cycle {} LIMIT 1"
    [(first, earliest)] = query(sql.format(">", "ASC"), 0)
    if earliest > time + LEAST:
        return first if earliest > now() + LEAST or number == 2 and time > _DATED else None
    right = "SELECT cycle, time FROM cycles WHERE cycle < ? AND time <= ? ORDER BY cycle DESC LIMIT 1"
    [(last_right, left_at)] = query(right, number, time + LEAST)
    [(_, latest)] = query(sql.format("<", "DESC"), number)
    for first, leapt_to in query(sql.format(">", "ASC"), last_right):
        if leapt_to - time > max(time - left_at, latest - leapt_to, LEAST):
            return int(first)
    return None


def setback_notes(query: Callable[..., list[Any]], cycle: Cycle) -> dict[str, str]:
    """For a cycle whose time steps back: a note, if that undoes a leap."""
    first = leap_undone(query, cycle.number, cycle.time)
    return {f"{NOTE}{cycle.number:012}": json.dumps([first, cycle.number, cycle.time])} if first else {}


class Setbacks:
    """Those among a stream's notes that were known once the cycle `after` was over."""

    def __init__(self, notes: Iterable[tuple[str, str]], after: int) -> None:
        self._spans = [span for _, text in notes if (span := json.loads(text))[1] <= after]

    def time_of(self, cycle: Cycle) -> float:
        """When a cycle counts as having run: if its clock was ahead, at the time it was put back to."""
        time = cycle.time
        for first, end, put_back_to in self._spans:
            if first <= cycle.number < end:
                time = min(time, put_back_to)
        return time
