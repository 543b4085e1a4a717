"""Notes where a stream's clock leapt ahead and was put back, so that the cycles between still grow older."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable
from typing import Any

from oat_asp.stream.record import Cycle

NOTE = "setback:"
# A shorter step back may be a clock change or late input, and delays nothing by more than itself.
LEAST = 3600
# With no time before the leap to compare with, a step back must be this long, and land on a date past 2001.
_WRONG_YEAR, _DATED = 300 * 86400, 1e9


def setback_notes(query: Callable[..., list[Any]], cycle: Cycle) -> dict[str, str]:
    """For a cycle whose time steps back: a note, if that undoes a leap and is no stray time itself."""
    [(first, earliest)] = query("SELECT cycle, time FROM cycles ORDER BY cycle LIMIT 1")
    if cycle.time < _DATED < earliest:
        return {}
    sql = "SELECT cycle, time FROM cycles WHERE cycle < ? AND time <= ? ORDER BY cycle DESC LIMIT 1"
    least = _WRONG_YEAR
    for last_right, time in query(sql, cycle.number, cycle.time + LEAST):
        first, least = last_right + 1, max(cycle.time - time, LEAST)
    [(leapt_to,)] = query("SELECT time FROM cycles WHERE cycle >= ? ORDER BY cycle LIMIT 1", first)
    span = json.dumps([first, cycle.number, cycle.time])
    return {f"{NOTE}{cycle.number:012}": span} if leapt_to - cycle.time > least else {}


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
