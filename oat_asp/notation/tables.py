"""CSV tables to situations, one to a row."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from oat_asp.errors import Fault
from oat_asp.notation.cells import Column
from oat_asp.notation.headers import TIME_ROLES, Header, find_header, is_units_row, role_names
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Value

Reopen = Callable[[], Iterator[str]]


def read_table(lines: Iterator[str], file: str, reopen: Reopen | None) -> Iterator[Situation]:
    """The situation of each row. `reopen` gives the lines afresh, unless the source is live."""
    header, lines = find_header(lines, live=reopen is None)
    if header is None:
        return
    rows = _rows(lines, header, file)
    line, headings = next(rows, (header.line, []))
    try:
        columns = [
            Column(role, header.separator == ",", partial(_cells, reopen, header, place))
            for place, role in enumerate(role_names(headings))
        ]
        reader = _RowReader(columns, file)
        for count, (line, cells) in enumerate(rows):
            # Files that were joined end to end repeat their header.
            if cells != headings and not (count == 0 and reader.has_time and is_units_row(cells)):
                yield reader.situation(cells, line)
    except Fault as fault:
        raise fault.at(file, line) from None
    if reopen is None and line == header.line and len(headings) == 1:
        raise Fault("this is not the notation, JSON lines or a CSV table with rows", file, line)


def count_rows(lines: Iterator[str]) -> int:
    """How many rows a table has below its header."""
    header, lines = find_header(lines, live=False)
    return max(0, sum(1 for _ in _rows(lines, header, None)) - 1) if header else 0


class _RowReader:
    """Turns the cells of a row into a situation."""

    def __init__(self, columns: list[Column], file: str) -> None:
        self._columns = columns
        self._file = file
        places = {column.role: place for place, column in enumerate(columns)}
        role = next((role for role in TIME_ROLES if role in places), None)
        self._time = places[role] if role else None
        self.has_time = role is not None
        self._date = places.get("date") if role == "time" else None

    def situation(self, cells: list[str], line: int) -> Situation:
        columns = self._columns
        if len(cells) > len(columns) and any(cells[len(columns) :]):
            raise Fault(
                f"this row has {len(cells)} cells, but the header has {len(columns)}; "
                "put quotes around a cell that holds the separator"
            )
        time = stamp = None
        roles: list[tuple[str, Value]] = []
        for place, (column, cell) in enumerate(zip(columns, cells, strict=False)):
            if not cell:
                continue
            if place == self._time:
                if self._date is not None and self._date < len(cells) and ":" in cell[:3]:
                    cell = f"{cells[self._date]} {cell}".lstrip()
                    time, stamp = columns[self._date].time(cell)
                else:
                    time, stamp = column.time(cell)
                roles.append((column.role, stamp or column.value(cell)))
            else:
                roles.append((column.role, column.value(cell)))
        return Situation(
            (Proposition("row", tuple(roles)),), time, stamp, None, (), self._file, line, (line,)
        )


def _rows(lines: Iterator[str], header: Header, file: str | None) -> Iterator[tuple[int, list[str]]]:
    """The header and the rows that are not empty, each with its first line."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield line, cells
            line = header.line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than {csv.field_size_limit():,} characters; is a quote left open?"
        else:
            cause = 'a quoted cell does not end at its closing quote; write a quote inside a cell as ""'
        raise Fault(cause, file, line) from None


def _cells(reopen: Reopen | None, header: Header, place: int) -> Iterator[str]:
    """All the cells of a column, up to any fault, which the main reading reports when it gets there."""
    if reopen is None:
        return
    with suppress(Fault):
        rows = _rows(islice(reopen(), header.line - 1, None), header, None)
        yield from (cells[place] for _, cells in islice(rows, 1, None) if place < len(cells))
