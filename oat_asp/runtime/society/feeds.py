"""An agent's own percepts, apart from what other members tell it."""

from __future__ import annotations

from itertools import islice

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_pipe
from oat_asp.notation.situation import Situation
from oat_asp.runtime.ordering import RowReceipts
from oat_asp.runtime.quarantine import Quarantine
from oat_asp.runtime.sources import is_pipe, situations


class Feed:
    """The situations of a file or a pipe, one a cycle. One with a time is held back until then.

    It starts at `position`, or with none passes over the timed rows that the agent has already run.
    `receipt` is to be stored with the cycle of the next situation.
    """

    def __init__(self, path: str, quarantine: Quarantine, position: int | None = None) -> None:
        self.position, self.is_pipe = position or 0, is_pipe(path)
        self.receipt: str | None = None
        self._path, self._quarantine, self._warn = path, quarantine, quarantine.loop.warnings.append
        self._receipts = RowReceipts(quarantine.stream) if position is None else None
        rows = read_pipe(path, self._keep_text) if self.is_pipe else situations([path], self._warn)
        self._rest = islice(rows, self.position, None)
        self._next: Situation | None = None

    def peek(self) -> Situation | None:
        """The next situation, whenever it is due, or None at the end of the file."""
        while self._next is None and (row := next(self._rest, None)):
            self.receipt = self._receipts.of(row) if self._receipts else f"input:{self.position}"
            self._next = None if self._receipts and self._receipts.has_run(self.receipt) else row
        if self._receipts and self._receipts.skipped:
            self._warn(self._receipts.notice(self._path))
            self._receipts.skipped = 0
        return self._next

    def due(self, time: float) -> Situation | None:
        situation = self.peek()
        return situation if situation and (situation.time is None or situation.time <= time) else None

    def advance(self) -> None:
        self._next = None
        self.position += 1

    def _keep_text(self, fault: Fault, text: str) -> None:
        self._warn(self._quarantine.keep_text(fault, text))
