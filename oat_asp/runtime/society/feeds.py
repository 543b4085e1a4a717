"""An agent's own percepts, apart from what other members tell it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from oat_asp.notation.inputs import read_situations
from oat_asp.notation.situation import Situation


class Feed:
    """The situations of a file, one a cycle. One with a time is held back until then."""

    def __init__(self, path: str, position: int = 0) -> None:
        self.position = position
        self._rest: Iterator[Situation] = islice(read_situations(path), position, None)
        self._next: Situation | None = None

    def peek(self) -> Situation | None:
        """The next situation, whenever it is due, or None at the end of the file."""
        if self._next is None:
            self._next = next(self._rest, None)
        return self._next

    def due(self, time: float) -> Situation | None:
        situation = self.peek()
        return situation if situation and (situation.time is None or situation.time <= time) else None

    def advance(self) -> None:
        self._next = None
        self.position += 1
