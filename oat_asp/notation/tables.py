"""CSV tables to situations, one to a row."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from itertools import chain, islice

from attrs import evolve

from oat_asp.errors import Fault, placing
from oat_asp.notation.cells import Column, TableMarks
from oat_asp.notation.headers import Header, find_header, is_units_row, role_names
from oat_asp.notation.limits import read_number
from oat_asp.notation.row_times import TIME_ROLES, RowTimes
from oat_asp.notation.salvage import Malformed, Piece, row_pieces, salvage
from oat_asp.notation.situation import Situation
from oat_asp.notation.times import MAX_SECONDS
from oat_asp.notation.values import Proposition, Value

Reopen = Callable[[], Iterator[str]]
# A row's first line in the file, and its cells.
Row = tuple[int, list[str]]

_SAMPLE, _MARKED_CELLS = 30, 10_000
_NO_TABLE = "this is not the notation, JSON lines or a CSV table with rows"


def read_table(lines: Iterator[str], file: str, reopen: Reopen | None) -> Iterator[Situation]:
    """The situation of each row. `reopen` gives the lines afresh, unless the source is live."""
    columns, rows = open_table(lines, file, reopen)
    first = next(rows, None)
    if first is None:
        if reopen is None and len(columns) == 1:
            raise Fault(_NO_TABLE, file, 1)
        return
    line, sample = first[0], [first[1]]
    if reopen:
        with suppress(Fault):
            sample += (cells for _, cells in islice(open_table(reopen(), file, reopen)[1], 1, _SAMPLE))
    try:
        times = RowTimes(columns, sample)
        for line, cells in chain([first], rows):
            yield _situation(columns, times, cells, file, line)
    except Fault as fault:
        raise fault.at(file, line) from None


def read_piped_table(lines: Iterator[str], file: str, malformed: Malformed) -> Iterator[Situation]:
    """As `read_table`, but a row that cannot be read goes to `malformed`. A bad header is still a Fault."""
    header, lines = find_header(lines, live=True)
    if header is None:
        return
    headings, columns = _heading_row(_rows(lines, header, file), header, file, None)
    roles = [column.role for column in columns]
    times: RowTimes | None = None

    def read(piece: Piece) -> Iterator[Situation]:
        nonlocal times
        rows = _rows(iter(piece.lines), evolve(header, line=piece.line), file)
        for line, cells in _data(rows, headings, roles, file, at_top=times is None):
            # Only a row that can be read settles which column holds the time.
            trial = times or RowTimes(columns, [cells])
            yield _situation(columns, trial, cells, file, line)
            times = trial

    first = header.line + 1 + "".join(headings).count("\n")
    yield from salvage(row_pieces(lines, first, header.separator, len(headings)), read, file, malformed)
    if times is None and len(columns) == 1:
        raise Fault(_NO_TABLE, file, 1)


def open_table(lines: Iterator[str], file: str, reopen: Reopen | None) -> tuple[list[Column], Iterator[Row]]:
    """A table's columns, and the rows that hold its data. Raises Fault, with the line, as they are read."""
    header, lines = find_header(lines, live=reopen is None)
    if header is None:
        return [], iter(())
    rows = _rows(lines, header, file)
    headings, columns = _heading_row(rows, header, file, reopen)
    return columns, _data(rows, headings, [column.role for column in columns], file)


def _heading_row(
    rows: Iterator[Row], header: Header, file: str, reopen: Reopen | None
) -> tuple[list[str], list[Column]]:
    line, headings = next(rows, (header.line, []))
    with placing(file, line):
        roles = role_names([""] * header.row_names + headings)
    marks = TableMarks(header.separator == ",", islice(_cells(reopen, header, slice(None)), _MARKED_CELLS))
    return headings, [
        Column(role, marks, partial(_cells, reopen, header, slice(place, place + 1)))
        for place, role in enumerate(roles)
    ]


def count_rows(lines: Iterator[str]) -> int:
    """How many rows a table has below its header."""
    header, lines = find_header(lines, live=False)
    return max(0, sum(1 for _ in _rows(lines, header, None)) - 1) if header else 0


def _data(
    rows: Iterator[Row], headings: list[str], roles: list[str], file: str, at_top: bool = True
) -> Iterator[Row]:
    """Leaves out a row of units, and the repeated header of files that were joined end to end."""
    timed = any(role in TIME_ROLES for role in roles)
    for count, (line, cells) in enumerate(rows):
        if len(cells) > len(roles) and any(cells[len(roles) :]):
            cause = (
                f"this row has {len(cells)} cells, but the header has {len(roles)}; "
                "put quotes around a cell that holds the separator, or give each column a heading"
            )
            raise Fault(cause, file, line)
        may_be_units = at_top and count == 0 and (timed or all(cell[0] in "([" for cell in cells if cell))
        if cells != headings and not (may_be_units and is_units_row(cells)):
            yield line, cells


def _situation(columns: list[Column], times: RowTimes, cells: list[str], file: str, line: int) -> Situation:
    time, stamp = times.read(cells)
    roles: list[tuple[str, Value]] = []
    for place, (column, cell) in enumerate(zip(columns, cells, strict=False)):
        if cell and times.named and place == times.place:
            roles.append((column.role, stamp or _in_seconds(column.value(cell), time)))
        elif cell:
            roles.append((column.role, column.value(cell)))
    return Situation((Proposition("row", tuple(roles)),), time, stamp, None, (), file, line, (line,))


def _in_seconds(count: Value, seconds: float | None) -> Value:
    """A count from 1970 as it was written, unless that was in a smaller unit."""
    smaller = isinstance(count, int | Decimal) and count >= MAX_SECONDS
    return read_number(repr(seconds).removesuffix(".0")) if smaller else count


def _rows(lines: Iterator[str], header: Header, file: str | None) -> Iterator[Row]:
    """The header and the rows that are not empty, each with its first line."""
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells):
                yield line, cells
            line = header.line + reader.line_num
    except csv.Error as error:
        if "field limit" in str(error):
            cause = f"a cell is longer than {csv.field_size_limit():,} characters; is a quote left open?"
        else:
            cause = 'a quoted cell does not end at its closing quote; write a quote inside a cell as ""'
        raise Fault(cause, file, line) from None


def _cells(reopen: Reopen | None, header: Header, places: slice) -> Iterator[str]:
    """All the cells of some columns, up to any fault, which the main reading reports when it gets there."""
    if reopen is None:
        return
    with suppress(Fault):
        rows = _rows(islice(reopen(), header.line - 1, None), header, None)
        yield from (cell for _, cells in islice(rows, 1, None) for cell in cells[places])
