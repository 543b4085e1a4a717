"""Cuts a pipe's lines into pieces that can be read apart, so that a malformed one costs no other."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from oat_asp.errors import Fault
from oat_asp.notation.limits import MAX_LINE

# Is given the fault in a piece of input, and that piece as it came.
Malformed = Callable[[Fault, str], None]

_T = TypeVar("_T")
_DECLARATION = re.compile(r'\s*\(\s*situation\b(?:\s*\(\s*:as\s+\.("[^"]*"|[^\s)]+))?')
_MEMBERSHIP = re.compile(r'\(\s*:\S+\s*(?:\(\s*:as\s+\S+\s*)?\(?\s*:in\s+\.("[^"]*"|[^\s)]+)')


class Piece(NamedTuple):
    """Lines that hold one situation, and the number of the first."""

    line: int
    lines: list[str]


def check_line(line: str, file: str | None, number: int) -> None:
    """Raises a Fault for a line that no reader can take."""
    if len(line) > MAX_LINE and not line.endswith("\n"):
        raise Fault(f"this line is longer than {MAX_LINE:,} characters", file, number)
    if "\0" in line:
        raise Fault("this line holds a NUL character; save the file as UTF-8 text", file, number)
    if not line.isascii() and re.search(r"[\ud800-\udfff]", line):
        raise Fault("this is not UTF-8 text; save the file as UTF-8", file, number)


def salvage(
    pieces: Iterable[Piece], read: Callable[[Piece], Iterable[_T]], file: str, malformed: Malformed
) -> Iterator[_T]:
    """What `read` makes of each piece. One that faults gives nothing, and goes to `malformed` whole."""
    for piece in pieces:
        try:
            for number, line in enumerate(piece.lines, piece.line):
                check_line(line, file, number)
            found = list(read(piece))
        except Fault as fault:
            malformed(fault.at(file, piece.line), "".join(piece.lines))
        else:
            yield from found


def notation_pieces(lines: Iterable[str]) -> Iterator[Piece]:
    """A piece starts with a `(situation` line, or with a proposition that names another situation."""
    piece, current, filled = Piece(1, []), None, False
    for number, line in enumerate(lines, 1):
        declared = _DECLARATION.match(line)
        found = declared or _MEMBERSHIP.match(line)
        name = found[1].strip('"') if found and found[1] else None
        if (name is None or name != current) and (declared or name and (current or filled)):
            yield piece
            piece, current, filled = Piece(number, []), None, False
        piece.lines.append(line)
        current, filled = current or name, filled or not declared and line.startswith("(")
    yield piece


def row_pieces(lines: Iterable[str], first: int, separator: str, width: int) -> Iterator[Piece]:
    """A row goes on past its line while a quote is open, unless the next line is a whole row in itself."""
    opening = re.compile(rf'(?:^|{re.escape(separator)}) *"(?:[^"]|"")*(")?')
    piece = Piece(first, [])
    for number, line in enumerate(lines, first):
        if piece.lines and line.count('"') % 2 == 0 and line.count(separator) >= max(width - 1, 1):
            yield piece
            piece = Piece(number, [])
        piece.lines.append(line)
        if len(piece.lines) > 1000 or all(cell[1] for cell in opening.finditer("".join(piece.lines))):
            yield piece
            piece = Piece(number + 1, [])
    yield piece
