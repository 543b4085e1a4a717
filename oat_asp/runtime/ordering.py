"""The times of a file: rows that are out of order, a stray time, and rows that have run before."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from math import inf

from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.clock import DAY, time_text
from oat_asp.runtime.idempotency import digest
from oat_asp.stream.codec import pack_value
from oat_asp.stream.store import Stream

Warn = Callable[[str], None]

_HOUR = 3600
_STRAY = 30 * DAY
# A smaller time counts from midnight or from the start of a recording, and not from 1970.
_DATED = 1000 * DAY
_SMALL_HOURS = re.compile(r"[\d-]+T0[0-3]:[\d:.]+")


def in_time_order(read: Callable[[], Iterator[Situation]], warn: Warn) -> Iterator[Situation]:
    """The situations that `read` gives, oldest first. A file that is in order is never held in memory."""
    if (step := _first_step_back(read())) is None:
        yield from read()
        return
    rows = list(read())
    steps = [later - earlier for earlier, later in pairwise(row.time for row in rows if row.time is not None)]
    backwards = sum(-_STRAY * 12 < each < 0 for each in steps) > sum(0 < each < _STRAY * 12 for each in steps)
    rows = list(past_midnight(_without_strays(rows[::-1] if backwards else rows, warn)))
    times = list(_running_times(rows))
    if backwards or times != sorted(times):
        cause = f"time runs backwards here, from {' to '.join(map(time_text, step))}"
        warn(step[1].warning(f"{cause}, so the file runs in the order of its times"))
    yield from (rows[place] for place in sorted(range(len(rows)), key=times.__getitem__))


def past_midnight(rows: Iterable[Situation]) -> Iterator[Situation]:
    """Where times of day with no date step back by over half a day, they go on into the next."""
    last, days = 0.0, 0
    for row in rows:
        if row.time is not None and row.stamp and "T" not in row.stamp:
            last, days = row.time, days + (last - row.time > DAY / 2)
            row = evolve(row, time=row.time + days * DAY) if days else row
        yield row


def _first_step_back(rows: Iterator[Situation]) -> tuple[Situation, Situation] | None:
    """The first two rows that are out of order, as far as the file can be read."""
    with suppress(Fault):
        timed = pairwise(row for row in rows if row.time is not None)
        return next((pair for pair in timed if (pair[1].time or 0) < (pair[0].time or 0)), None)
    return None


def _without_strays(rows: list[Situation], warn: Warn) -> Iterator[Situation]:
    """A row that is far from both its neighbours, which agree, takes the time of one."""
    timed = [place for place, row in enumerate(rows) if row.time is not None]
    mended = {}
    for n, place in enumerate(timed[:-1] if len(timed) > 2 else ()):
        row, one, other = rows[place], rows[timed[n - 1 if n else 1]], rows[timed[n + 1 if n else 2]]
        time, early, late = row.time or 0, one.time or 0, other.time or 0
        far = _STRAY + 10 * (late - early)
        if early <= late and (time > late + far or n and time < early - far):
            cause = f"{time_text(row)} is far from the times around it, and counts as {time_text(one)}"
            warn(row.warning(cause))
            mended[place] = evolve(row, time=one.time, stamp=one.stamp)
    return (mended.get(place, row) for place, row in enumerate(rows))


def _running_times(rows: list[Situation]) -> Iterator[float]:
    """A time to sort each row by. It runs on where summer time ends."""
    last, offset, first = None, 0, next(row.time for row in rows if row.time is not None)
    for row in rows:
        if row.time is not None:
            back = 0 if last is None else last - row.time
            if 0 < back <= _HOUR and row.time > first and _is_clock_change(row):
                offset += _HOUR
            last = row.time
        yield -inf if last is None else last + offset


def _is_clock_change(row: Situation) -> bool:
    """Whether this is a time with no zone, in the small hours of a Sunday in autumn, north or south."""
    if not _SMALL_HOURS.fullmatch(row.stamp or ""):
        return False
    moment = datetime.fromisoformat(str(row.stamp))
    return moment.isoweekday() == 7 and moment.month in (3, 4, 10, 11)


class RowReceipts:
    """Knows the rows of one input that a store has already run, by their time and all that they hold.

    A row with no time is known together with those since the last that had one. Times with no date recur
    in other recordings, so an input that differs from the store at such a time counts as new from there on.
    """

    def __init__(self, stream: Stream) -> None:
        self._stream, self._earlier = stream, stream.length
        self._receipt: str | None = None
        self._time: float | None = None
        self._repeats: Counter[str] = Counter()
        self._is_other_recording = False
        self.skipped = 0

    def of(self, row: Situation) -> str | None:
        """The note to store with the next row's cycle, if it can be known again."""
        if row.time is not None or self._receipt:
            start = self._receipt if row.time is None else None
            content = json.dumps([start, *map(pack_value, row.propositions)])
            if row.time is not None and row.time != self._time:
                self._time, self._repeats = row.time, Counter()
            key = f"row:{row.time}:{digest(content)[:16]}"
            self._repeats.update([key] * (row.time is not None))
            self._receipt = key + f":{self._repeats[key]}" * (self._repeats[key] > 1)
        return self._receipt

    def has_run(self, receipt: str | None) -> bool:
        """Whether an earlier input brought this row. If so, it is counted as skipped."""
        if not receipt or not self._earlier or self._is_other_recording:
            return False
        found = self._is_earlier(receipt)
        if not found and abs(self._time or 0) < _DATED:
            others = self._stream.notes(f"row:{self._time}:")
            self._is_other_recording = any(self._is_earlier(key) for key, _ in others)
        self.skipped += found
        return found

    def _is_earlier(self, receipt: str) -> bool:
        noted = self._stream.note(receipt)
        return noted is not None and noted[0] <= self._earlier

    def notice(self, path: str) -> str:
        return (
            f"{path}: skipped {self.skipped:,} of its situations, which this store has run at the same times"
        )
