"""Knows how often a metric reports, and so when it has stopped."""

from __future__ import annotations

from collections import deque

GAPS = 100  # gaps remembered
FEWEST_GAPS = 5
MISSED = 4  # a metric has stopped after this many of its long gaps
SHORTEST = 120  # and never in fewer seconds than this


class Cadence:
    """`last` is the time of the latest reading."""

    def __init__(self, first: float) -> None:
        self.last = first
        self.stopped = False
        self._gaps: deque[float] = deque(maxlen=GAPS)

    def read(self, time: float) -> None:
        if time > self.last:
            self._gaps.append(time - self.last)
        self.last = time

    def is_overdue(self, time: float, watched_since: float) -> bool:
        """Unwatched time does not count, nor does the one longest gap, which may be an outage."""
        silent = time - max(self.last, watched_since)
        if (
            silent <= SHORTEST
            or len(self._gaps) < FEWEST_GAPS
            or silent <= MISSED * min(self._gaps[-1], self._gaps[-2])
        ):
            return False
        return silent > MISSED * sorted(self._gaps)[-2]
