"""Finding the header of a CSV table, its separator, and the roles that it names."""

from __future__ import annotations

import csv
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import chain, pairwise

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.cells import decimal_marks
from oat_asp.notation.limits import MAX_COLUMNS
from oat_asp.notation.row_times import TIME_ROLES
from oat_asp.notation.safe import excerpt
from oat_asp.notation.times import DATE

_SEPARATORS = ",;\t|"
_SAMPLE = 100
_DATE_OR_TIME = re.compile(r"\d{1,4}[/.\-]\d\d?[/.\-]\d|\d\d?:\d\d")
_UNIT = re.compile(
    r"\(\D.{0,20}\)|\[\D.{0,20}\]|[%°$€£].?|[-–—]+|[mµn]?s|[kcm]?m|[km]?g|[kKMGT]i?B|k?Wh?|UTC"
)
_HINT = re.compile(r'"?sep=(.)"?[,;\t|]*\n?', re.IGNORECASE)


@frozen
class Header:
    """Where a table starts, and how its rows are split.

    `row_names` is whether each row starts with a cell that the header leaves out, as R writes them.
    """

    line: int
    separator: str
    row_names: bool


def find_header(lines: Iterator[str], live: bool) -> tuple[Header | None, Iterator[str]]:
    """The header, below any title, and the lines from it on. A live source is read only to its first row."""
    read: list[str] = []
    sample: list[int] = []
    separators = _SEPARATORS
    for line in lines:
        read.append(line)
        if not sample and (hint := _HINT.fullmatch(line)) and hint[1] in _SEPARATORS:
            separators = hint[1]
        elif line.strip(_SEPARATORS + ' \n"'):
            sample.append(len(read) - 1)
            if len(sample) == _SAMPLE or (live and _reaches_data([read[i] for i in sample[-2:]], separators)):
                break
    if not sample:
        return None, iter(())
    tables = {separator: [_split(read[index], separator) for index in sample] for separator in separators}
    places = {separator: _header_place(table) for separator, table in tables.items()}
    separator = max(separators, key=lambda each: _fit(tables[each][places[each] :]))
    start = sample[places[separator]]
    texts = [read[index] for index in sample[places[separator] :]]
    named = _has_row_names(tables[separator][places[separator] :], texts)
    return Header(start + 1, separator, named), chain(read[start:], lines)


def role_name(heading: str) -> str:
    """A heading in lower snake case: `CPU Load (%)` and `cpuLoad` are both `cpu_load`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", unicodedata.normalize("NFC", heading))
    name = "_".join(re.findall(r"[^\W_]+", spaced.lower()))
    return "timestamp" if name == "time_stamp" else name


def role_names(headings: list[str]) -> list[str]:
    """The role of each column. One with no heading is named for its place."""
    if len(headings) > MAX_COLUMNS:
        raise Fault(f"the table has more than {MAX_COLUMNS:,} columns")
    filled = [heading for heading in headings if heading]
    if filled and (all(map(_is_data, filled)) or _DATE_OR_TIME.match(filled[0])):
        raise Fault("the first row holds data; add a header that names the columns, such as timestamp,value")
    roles = [role_name(heading) or f"column_{place}" for place, heading in enumerate(headings, 1)]
    for role, count in Counter(roles).items():
        if count > 1:
            raise Fault(f"{count} columns are named {excerpt(role)}; rename all but one")
    return roles


def is_units_row(cells: list[str]) -> bool:
    """Whether a row just below the header only gives units, such as `(ms)`, `[%]` or `kg`."""
    return all(not cell or _UNIT.fullmatch(cell) for cell in cells)


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line, up to the last that is filled."""
    try:
        row = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [line]
    cells = [cell.strip() for cell in row[:MAX_COLUMNS]]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_data(cell: str) -> bool:
    return bool(decimal_marks(cell) or _DATE_OR_TIME.match(cell))


def _time_place(cells: list[str]) -> int | None:
    """Where the time column is, if the cells could be a header that has one."""
    if any(_DATE_OR_TIME.match(cell) for cell in cells):
        return None
    return next((place for place, cell in enumerate(cells) if role_name(cell[:40]) in TIME_ROLES), None)


def _reaches_data(last_two: list[str], separators: str) -> bool:
    if len(last_two) < 2:
        return False
    for separator in separators:
        above, row = (_split(line, separator) for line in last_two)
        fits = len(row) <= len(above) or _has_row_names([above, row], last_two)
        if fits and (len(row) > 1 or any(map(_is_data, row))):
            return True
    return False


def _header_place(table: list[list[str]]) -> int:
    """The first row that heads a column of times, or else the first that is as wide as the table."""
    for place, (row, below) in enumerate(pairwise(table)):
        column = _time_place(row)
        if column is not None and column < len(below) and re.search(r"\d", below[column]):
            return place
    if (above := _above_dated_rows(table)) is not None:
        return above
    width = Counter(map(len, table[1:] or table)).most_common(1)[0][0]
    for place, (row, below) in enumerate(pairwise(table)):
        could_be_title = len(row) < width or "".join(row[:1]).startswith("#")
        if not could_be_title or (len(row) > 1 and any(map(_is_data, below))):
            return place
    return len(table) - 1


def _above_dated_rows(table: list[list[str]]) -> int | None:
    """The row of words just above rows that all start with a date and hold a number, past any units."""
    first = len(table)
    while first and table[first - 1] and DATE.match(table[first - 1][0]):
        first -= 1
    if first in (0, len(table)) or not any(map(decimal_marks, table[first])):
        return None
    place = first - 2 if first > 1 and is_units_row(table[first - 1]) else first - 1
    return None if any(map(_is_data, table[place])) or len(table[place]) < len(table[first]) else place


def _has_row_names(table: list[list[str]], texts: list[str]) -> bool:
    """Whether the rows are one cell longer than the header, and are numbered or have their dates one late."""
    header, *rows = table
    if not rows or max(map(len, rows)) != len(header) + 1:
        return False
    time = _time_place(header)
    late = time is not None and all(len(row) > time + 1 and DATE.match(row[time + 1]) for row in rows)
    return (late and not DATE.match(rows[0][0])) or all(re.match(r'"\d+"', text) for text in texts[1:])


def _fit(table: list[list[str]]) -> tuple[bool, bool, bool, int, int, int]:
    """How well a separator splits a header and the rows below it. Larger is better."""
    header, *rows = table
    named = not all(map(_is_data, header))
    fitting = sum(len(row) <= len(header) for row in rows) - len(rows)
    wide, split = len(header) > 1, sum(1 if len(row) > 1 else -1 for row in table)
    return named, wide and _time_place(header) is not None, wide, split, fitting, len(header)
