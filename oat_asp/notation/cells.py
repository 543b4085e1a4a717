"""The cells of one CSV column to values, by the spelling of numbers and dates that the column uses."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import TypeVar

from oat_asp.errors import Fault
from oat_asp.notation.limits import read_number
from oat_asp.notation.safe import excerpt
from oat_asp.notation.times import AmbiguousDate, read_time, shows_day_first
from oat_asp.notation.values import Symbol, Value, word

Habit = TypeVar("Habit")

_EXPONENT = r"(?:[eE][+\-]?\d+)?"
_PLAIN = re.compile(rf"[+\-]?(?:(?:0|[1-9]\d*)(?:\.\d*)?|\.\d+){_EXPONENT}", re.ASCII)
_SPELLINGS = {
    point: re.compile(
        rf"[+\-]?(?:0|[1-9]\d*|[1-9]\d{{0,2}}(?:[{group}'’ \u00a0\u202f]\d{{3}})+)"
        rf"(?:[{point}]\d+)?{_EXPONENT}",
        re.ASCII,
    )
    for point, group in (".,", ",.")
}
_GROUPING = re.compile(r"[^\d+\-eE.]")
_TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−", "0123456789.,+--")
_LEDGER_NEGATIVE = re.compile(r"\((\d[\d.,]*)\)|(\d[\d.,]*)-")

_COMPACT_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d) ?([\d:]{4,8})?")

# The day counts that spreadsheets give to the years 2000 to 2049.
_SERIAL_DAYS = (36_526, 54_789)


def decimal_marks(cell: str) -> list[str]:
    """The decimal marks under which the cell is a number: neither, one or both."""
    return [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(cell)]


class TableMarks:
    """The decimal marks that a table's cells show. `ahead` are those that can be read before their turn."""

    def __init__(self, commas_separate: bool, ahead: Iterator[str]) -> None:
        self.commas_separate = commas_separate
        self._ahead = ahead
        self._shown: set[str] = set()

    def note(self, cell: str) -> None:
        """A cell such as 10.100.200.123 has no decimal mark, and may be no number."""
        if (mark := _shown_mark(cell)) and mark in cell:
            self._shown.add(mark)

    def agreed(self) -> str | None:
        """The one mark shown, if it suits the separator. Beside semicolons, 18.30 may be a time."""
        for cell in self._ahead:
            self.note(cell)
        usual = "." if self.commas_separate else ","
        return usual if self._shown == {usual} else None


class Column:
    """Reads one column. `look_ahead` gives all of its cells, or none when the source is live."""

    def __init__(self, role: str, table: TableMarks, look_ahead: Callable[[], Iterable[str]]) -> None:
        self.role = role
        self._table = table
        self._look_ahead = look_ahead
        self._looked = False
        self._numeric = False
        self._timed = False
        self._mark: str | None = None
        self._day_first: bool | None = None

    def value(self, cell: str) -> Value:
        """The value of a cell that is not empty."""
        if self._table.commas_separate and self._mark != "," and _PLAIN.fullmatch(cell):
            self._numeric = True
            return read_number(cell)
        digits = cell if cell.isascii() else cell.translate(_TO_ASCII)
        # (12.5) and 12.5- are negative. A whole (12) might be a footnote, unless numbers came before it.
        if found := _LEDGER_NEGATIVE.fullmatch(digits):
            amount = found[1] or found[2]
            digits = f"-{amount}" if self._numeric or not amount.isdigit() else digits
        marks = decimal_marks(digits)
        if marks or _PLAIN.fullmatch(digits):
            self._numeric = True
            return self._number(digits, marks) if marks else read_number(digits)
        return Symbol(cell.lower()) if cell.lower() in ("true", "false") else word(cell)

    def time(self, cell: str) -> tuple[float, str | None]:
        """The time in a cell that is not empty."""
        if self.role != "time" and (found := _COMPACT_DATE.fullmatch(cell)):
            cell = f"{'-'.join(found.group(1, 2, 3))} {found[4] or ''}"
        time, stamp = self._time(cell)
        if (
            not self._timed
            and stamp is None
            and self.role != "time"
            and _SERIAL_DAYS[0] <= time < _SERIAL_DAYS[1]
        ):
            raise Fault(
                f"{excerpt(cell)} looks like a spreadsheet's count of days; "
                f"format the column {self.role} as dates, or name it time if it holds seconds"
            )
        self._timed = True
        return time, stamp

    def _time(self, cell: str) -> tuple[float, str | None]:
        if "," in cell and (marks := decimal_marks(cell)):
            return read_time(self._number(cell, marks))
        if self._day_first is None:
            self._day_first = shows_day_first(cell)
        try:
            return read_time(cell, self._day_first)
        except AmbiguousDate:
            self._day_first = self._habit(shows_day_first)
            return read_time(cell, self._day_first)

    def _number(self, cell: str, marks: list[str]) -> int | Decimal:
        mark = marks[0]
        if len(marks) == 1:
            if self._mark is None:
                self._table.note(cell)
            self._mark = self._mark or mark
        elif "," in cell or "." in cell:
            self._mark = self._mark or self._habit(_shown_mark) or self._table.agreed()
            if self._mark is None and "," in cell:
                raise Fault(
                    f'"{excerpt(cell)}" in the column {self.role} could be {cell.replace(",", "")} '
                    f"or {cell.replace(',', '.')}; write it as one of those"
                )
            mark = self._mark or "."
        digits = cell.replace(".", "").replace(",", ".") if mark == "," else cell
        return read_number(_GROUPING.sub("", digits))

    def _habit(self, shown_by: Callable[[str], Habit | None]) -> Habit | None:
        """What the first telling cell of the column shows. The column is searched only once."""
        if self._looked:
            return None
        self._looked = True
        return next((habit for habit in map(shown_by, self._look_ahead()) if habit is not None), None)


def _shown_mark(cell: str) -> str | None:
    marks = decimal_marks(cell)
    return marks[0] if len(marks) == 1 else None
