"""Finds the columns of a table that say when each row happened, and reads each row's time from them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from oat_asp.errors import Fault
from oat_asp.notation.cells import Column
from oat_asp.notation.safe import excerpt
from oat_asp.notation.times import CLOCK, DATE, epoch_seconds, has_clock

# Headings that always mean the row's time, the most telling first.
TIME_ROLES = ("timestamp", "datetime", "date_time", "time", "date", "timestamp_utc", "time_utc")

_EPOCH_WORDS = frozenset(("time", "timestamp", "ts", "t", "epoch", "unix", "unixtime", "date", "at", "utc"))
_ELAPSED = {"time_s": 1, "time_sec": 1, "time_seconds": 1, "time_ms": 1000}
# Spellings that are a time of day only beside a date: 18.00.00, 18.00, 18h00 and 1800.
_LOOSE_CLOCK = re.compile(r"([01]?\d|2[0-3])[.h]([0-5]\d)(?:\.([0-5]\d))?|([01]\d|2[0-3])([0-5]\d)([0-5]\d)?")
# A date and time as a spreadsheet saves it unformatted, which `Column.time` refuses with advice.
_SERIAL_DATE = re.compile(r"4[0-9]{4}[.,]\d{7,}$")

Rows = Sequence[Sequence[str]]


class RowTimes:
    """Reads the time of each row.

    `place` is the column that holds it, or None if the table has no times. `named` is whether that column's
    heading says so; otherwise it is told from the `sample`, which holds the first rows.
    """

    def __init__(self, columns: Sequence[Column], sample: Rows) -> None:
        self._columns, self._sample = columns, sample
        roles = [column.role for column in columns]
        named = next((roles.index(role) for role in TIME_ROLES if role in roles), None)
        self.named = named is not None
        self.place = self._infer() if named is None else named
        self._date = self._clock = None
        if self.place is not None:
            self._date, self._clock = self._pair(self.place)
        self._starts_with_dates = self._holds(0, DATE)

    def read(self, cells: Sequence[str]) -> tuple[float | None, str | None]:
        """The time in seconds and its ISO 8601 stamp. Raises Fault if the row's time cannot be read."""
        if self.place is None:
            if not self._starts_with_dates and DATE.match(cells[0]) and has_clock(cells[0]):
                raise Fault(
                    f"this row starts with the time {excerpt(cells[0])}, and those above it do not; "
                    "remove any lines above the header, and name the first column timestamp"
                )
            return None, None
        if not _cell(cells, self.place):
            return None, None
        if self._date is not None and self._clock is not None and (date := _cell(cells, self._date)):
            return self._columns[self._date].time(f"{date} {_with_colons(_cell(cells, self._clock))}")
        column = self._columns[self.place]
        seconds, stamp = column.time(cells[self.place])
        return seconds / _ELAPSED.get(column.role, 1), stamp

    def _infer(self) -> int | None:
        """The first column if it holds dates or times, or else the only column that holds times."""
        if self._holds(0, DATE) or self._holds(0, CLOCK) or self._holds(0, _SERIAL_DATE):
            return 0
        if self._columns[0].role in _ELAPSED and all(cell[-1].isdigit() for cell in self._cells(0)):
            return 0
        found = [place for place in range(len(self._columns)) if self._holds_moments(place)]
        if len(found) > 1 and found[0] != 0:
            names = " and ".join(self._columns[place].role for place in found[:3])
            raise Fault(
                f"the columns {names} each hold times; name the one that says when a row happened timestamp"
            )
        return found[0] if found else None

    def _pair(self, place: int) -> tuple[int | None, int | None]:
        """The places of a date and a time of day that go together, if this column is one of them."""
        others = sorted(set(range(len(self._columns))) - {place}, key=lambda other: abs(other - place))
        if self._holds_days(place) and self._columns[place].role != "time":
            beside = (other for other in others if abs(other - place) == 1 and self._holds_clocks(other))
            return place, next(beside, None)
        if self._holds(place, CLOCK) or self._holds(place, _LOOSE_CLOCK):
            dates = [other for other in others if self._holds_days(other)]
            named = [other for other in dates if self._columns[other].role == "date"]
            return next(iter(named + [other for other in dates if abs(other - place) == 1]), None), place
        return None, None

    def _holds_moments(self, place: int) -> bool:
        """Whether a column holds dates with a time of day, in it or in the next, or counts from 1970."""
        cells = self._cells(place)
        if self._holds(place, DATE):
            return any(map(has_clock, cells)) or self._pair(place)[1] is not None
        counts = bool(cells) and all(epoch_seconds(cell) for cell in cells)
        return counts and not _EPOCH_WORDS.isdisjoint(self._columns[place].role.split("_"))

    def _holds_days(self, place: int) -> bool:
        dated = self._holds(place, DATE) or self._columns[place].role == "date"
        return dated and not any(map(has_clock, self._cells(place)))

    def _holds_clocks(self, place: int) -> bool:
        dotted = self._holds(place, _LOOSE_CLOCK) and all(cell.count(".") == 2 for cell in self._cells(place))
        return dotted or self._holds(place, CLOCK)

    def _holds(self, place: int, form: re.Pattern[str]) -> bool:
        """Whether most filled cells of a column have this form, so that the rest count as mistakes."""
        cells = self._cells(place)
        matches = form.fullmatch if form is _LOOSE_CLOCK else form.match
        return 2 * sum(bool(matches(cell)) for cell in cells) > len(cells)

    def _cells(self, place: int) -> list[str]:
        return [cell for row in self._sample if (cell := _cell(row, place))]


def _cell(cells: Sequence[str], place: int) -> str:
    return cells[place] if place < len(cells) else ""


def _with_colons(clock: str) -> str:
    found = _LOOSE_CLOCK.fullmatch(clock)
    return ":".join(filter(None, found.groups())) if found else clock
