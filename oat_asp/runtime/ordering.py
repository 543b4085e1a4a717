"""The times of a file: rows that come newest first, a stray time, and rows that have run before."""

from __future__ import annotations

import json
from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice, pairwise

from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.clock import DAY, time_text
from oat_asp.runtime.idempotency import digest
from oat_asp.stream.codec import pack_value
from oat_asp.stream.store import Stream

Warn = Callable[[str], None]

_SAMPLED_ROWS = 50
# A clock change repeats this much of a file that is in local time.
_HOUR = 3600
_STRAY = 30 * DAY


def in_time_order(situations: Iterator[Situation], warn: Warn) -> Iterator[Situation]:
    """A file's situations, oldest first. Raises a Fault where its time goes over the same ground again."""
    head: list[Situation] = []
    try:
        head.extend(islice(situations, _SAMPLED_ROWS))
    except Fault:
        if not _is_newest_first(head):
            yield from _checked(head, warn)
        raise
    rows: Iterable[Situation] = chain(head, situations)
    if _is_newest_first(head):
        rows = list(rows)
        if untimed := next((row for row in rows if row.time is None), None):
            raise Fault("this file has its newest rows first, and this one has no time", *_place(untimed))
        warn(f"{head[0].file}: time runs backwards in this file, so it is read from its oldest row")
        rows = sorted(rows, key=lambda row: row.time or 0)
    yield from _checked(_without_strays(rows, warn), warn)


def _is_newest_first(head: list[Situation]) -> bool:
    steps = [later - earlier for earlier, later in pairwise(row.time for row in head if row.time is not None)]
    back, forward = sum(-_STRAY < step < 0 for step in steps), sum(step > 0 for step in steps)
    monthly = sum(step < 0 for step in steps) > 2 and not forward
    return monthly or back > 2 * forward and (back > 1 or head[0].stamp is not None)


def _without_strays(rows: Iterable[Situation], warn: Warn) -> Iterator[Situation]:
    """A row that is far ahead of the next, or far behind both its neighbours, takes a neighbour's time."""
    before: Situation | None = None
    held: Situation | None = None
    try:
        for row in rows:
            if held and held.time is not None and row.time is not None:
                beside = before if before and before.time is not None else row
                near = (beside.time or 0, row.time)
                ahead = held.time > max(near) + _STRAY
                if ahead or beside is not row and held.time < min(near) - _STRAY:
                    cause = f"{time_text(held)} is far from the times around it, and counts as"
                    warn(str(Fault(f"warning: {cause} {time_text(beside)}", *_place(held))))
                    held = evolve(held, time=beside.time, stamp=beside.stamp)
            before, held = held, row
            if before:
                yield before
    except Fault:
        if held:
            yield held
        raise
    if held:
        yield held


def _checked(rows: Iterable[Situation], warn: Warn) -> Iterator[Situation]:
    times: list[float] = []
    before, warned = Situation(), False
    for row in rows:
        if row.time is not None and before.time is not None and row.time < before.time:
            cause = f"time runs backwards here, from {time_text(before)} to {time_text(row)}"
            repeats = times[bisect_left(times, row.time)] <= row.time + _HOUR
            if repeats and (before.time - row.time > _HOUR or len(times) > 2 and row.time <= times[0]):
                raise Fault(f"{cause}; sort the file by time", *_place(row))
            if not warned:
                warn(str(Fault(f"warning: {cause}", *_place(row))))
            warned = True
        if row.time is not None:
            insort(times, row.time)
            before = row
        yield row


def _place(row: Situation) -> tuple[str | None, int | None]:
    return row.file, row.line


class RowReceipts:
    """Knows the rows of one input that a store has already run, by their time and all that they hold.

    A row with no time is known together with those since the last that had one.
    """

    def __init__(self, stream: Stream) -> None:
        self._stream, self._earlier = stream, stream.length
        self._receipt: str | None = None
        self.skipped = 0

    def of(self, row: Situation) -> str | None:
        """The note to store with the next row's cycle, if it can be known again."""
        if row.time is not None or self._receipt:
            start = self._receipt if row.time is None else None
            content = json.dumps([start, *map(pack_value, row.propositions)])
            self._receipt = f"row:{row.time}:{digest(content)[:16]}"
        return self._receipt

    def has_run(self, receipt: str | None) -> bool:
        """Whether an earlier input brought this row. If so, it is counted as skipped."""
        noted = self._stream.note(receipt) if receipt and self._earlier else None
        found = noted is not None and noted[0] <= self._earlier
        self.skipped += found
        return found

    def notice(self, path: str) -> str:
        return (
            f"{path}: skipped {self.skipped:,} of its situations, which this store has run at the same times"
        )
