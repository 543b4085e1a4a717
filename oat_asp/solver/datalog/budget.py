"""The limits on the Datalog engine. It runs in the caller's process, where nothing else could stop it."""

from __future__ import annotations

from collections.abc import Iterable
from time import perf_counter

from oat_asp.asp.terms import MAX_TERM_DEPTH, Row

# The clock is read once in this many steps.
_QUANTUM = 2000


class Unsupported(Exception):
    """The Datalog engine cannot evaluate this cycle, which has a guess, a fault or an unusual rule."""


class Budget:
    """A step is one turn of a join's loop. It derives one atom at most, so steps bound memory too.

    A join counts `left` down, and calls `more` when that is below 0.
    """

    __slots__ = ("granted", "left", "steps", "until")

    def __init__(self, steps: int, seconds: float) -> None:
        self.steps, self.until = steps, perf_counter() + seconds
        self.granted = self.left = min(_QUANTUM, steps)

    def more(self, left: int) -> int:
        """A new value for `left`. Raises `Unsupported` once the steps or the time are spent."""
        self.granted += _QUANTUM - left
        self.left = _QUANTUM
        if self.granted - _QUANTUM > self.steps or perf_counter() > self.until:
            raise Unsupported("more work than the Datalog engine may do in a cycle")
        return _QUANTUM

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            self.more(self.left)

    def weigh(self, rows: Iterable[Row]) -> None:
        """Spends a step on each part of these atoms. Near the limit of nesting, clingo is the judge."""
        for _ in range(MAX_TERM_DEPTH - 10):
            rows = [part for row in rows for part in row if type(part) is tuple and len(part) > 1]
            if not rows:
                return
            self.spend(len(rows))
        raise Unsupported("a deeply nested term")
