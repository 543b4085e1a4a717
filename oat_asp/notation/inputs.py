"""Files and standard input to situations."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import TextIO
from unicodedata import normalize

from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import kind_of, load_json, proposition_from_json, propositions_from_json
from oat_asp.notation.limits import MAX_LINE, MAX_PROPOSITIONS, TOO_MANY
from oat_asp.notation.parser import parse_lines
from oat_asp.notation.safe import excerpt
from oat_asp.notation.salvage import Malformed, Piece, check_line, notation_pieces, salvage
from oat_asp.notation.situation import Situation
from oat_asp.notation.survey import survey
from oat_asp.notation.tables import count_rows, read_piped_table, read_table
from oat_asp.notation.times import read_time

STANDARD_INPUT = "<stdin>"

_FORMS = {".oat": "oat", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv"}
_FIRST_CHARACTERS = {"(": "oat", ";": "oat", "[": "jsonl", "{": "jsonl"}
_OPENING = re.compile(r"[{;]|\[\s*([{\]]|$)|\(\s*(situation\b|:|$)")
_UNLIKE_A_ROW = re.compile(r'\[?\s*\{\s*"|\(\s*(situation\b|:)')
_LIKE_A_ROW = re.compile(r"[,;\t|]|^[-+\d.]+$")
_MOST_STRAY_LINES = 20
_ENCODING_SAMPLE = 8_000_000
_TIME_KEYS = ("time", "timestamp")
_FRAME_KEYS = ("propositions", "@id", *_TIME_KEYS)


def read_situations(path: str) -> Iterator[Situation]:
    """The situations in a file, read as they are needed. `-` is standard input."""
    file = _shown(path)
    rereadable = path != "-" and os.path.isfile(path)
    form = _form_by_name(path)
    if form is None and rereadable:
        raise Fault("cannot tell what this file holds; its name must end in .oat, .jsonl or .csv", file)
    lines = composed_lines(path)
    if form is None:
        form, lines = _form_by_content(lines)
    if form == "oat":
        yield from parse_lines(
            lines, file, survey(composed_lines(path), file).last_lines if rereadable else {}
        )
    elif form == "csv":
        yield from read_table(lines, file, partial(read_lines, path) if rereadable else None)
    else:
        yield from _read_json_lines(lines, file)


def read_pipe(path: str, malformed: Malformed) -> Iterator[Situation]:
    """The situations in a pipe. What cannot be read is given to `malformed`, and the rest goes on."""
    file = _shown(path)
    lines = (normalize("NFC", line) for line in _unchecked_lines(path))
    form, rest = (form, lines) if (form := _form_by_name(path)) else _form_by_content(lines)

    def json_line(piece: Piece) -> Iterator[Situation]:
        return _read_json_lines(piece.lines, file, piece.line)

    if form == "csv":
        yield from read_piped_table(rest, file, malformed)
    elif form == "oat":
        yield from salvage(notation_pieces(rest), partial(_parse_piece, file), file, malformed)
    else:
        yield from salvage((Piece(n, [line]) for n, line in enumerate(rest, 1)), json_line, file, malformed)


def _parse_piece(file: str, piece: Piece) -> Iterator[Situation]:
    above = piece.line - 1
    try:
        for each in parse_lines(piece.lines, file, {}):
            yield evolve(each, line=(each.line or 1) + above, lines=tuple(n + above for n in each.lines))
    except Fault as fault:
        cause = re.sub(r"(?<=on line )\d+", lambda found: str(int(found[0]) + above), fault.cause)
        raise Fault(cause, file, (fault.line or 1) + above) from None


def count_situations(path: str) -> int | None:
    """About how many situations a file holds, or None if that cannot be known without consuming it."""
    form = _form_by_name(path)
    if form is None or not os.path.isfile(path):
        return None
    lines = read_lines(path)
    try:
        if form == "jsonl":
            return sum(not line.isspace() for line in lines)
        return survey(lines, path).count if form == "oat" else count_rows(lines)
    except Fault:
        return None


def read_lines(path: str) -> Iterator[str]:
    """The lines of a text file, or of standard input, each as soon as it arrives."""
    for number, line in enumerate(_unchecked_lines(path), 1):
        check_line(line, _shown(path), number)
        yield line


def _unchecked_lines(path: str) -> Iterator[str]:
    """A line that is over the limit is cut short, and has no line break."""
    file = _shown(path)
    try:
        with _opened(path) as stream:
            ended = True
            for line in iter(partial(stream.readline, MAX_LINE + 1), ""):
                if ended:
                    # Files that were joined end to end may each bring a byte order mark.
                    yield line.removeprefix("\ufeff") or "\n"
                ended = line.endswith("\n")
    except OSError as error:
        raise Fault(f"cannot read this file: {(error.strerror or str(error)).lower()}", file) from None
    except UnicodeDecodeError:
        raise Fault("this UTF-16 text is cut short or damaged; save the file again", file) from None


@contextmanager
def _opened(path: str) -> Iterator[TextIO]:
    if path != "-":
        with open(path, encoding=_encoding(path), errors="surrogateescape") as file:
            yield file
        return
    if sys.stdin is None:
        raise OSError("standard input is closed")
    stream = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8", errors="surrogateescape")
    try:
        yield stream
    finally:
        if not stream.closed:
            stream.detach()


def composed_lines(path: str) -> Iterator[str]:
    """Some systems save "ö" as two characters, which would never equal the one in a rule."""
    return map(partial(normalize, "NFC"), read_lines(path))


def _encoding(path: str) -> str:
    """UTF-8, UTF-16 or a Western code page, going by a file's start. What can be read only once is UTF-8."""
    if not os.path.isfile(path):
        return "utf-8"
    with open(path, "rb") as file:
        start = file.read(_ENCODING_SAMPLE) + file.readline(MAX_LINE)
    if start.isascii():
        return "utf-8"
    from ftfy import guess_bytes  # Importing it takes longer than most runs.

    # UTF-16 takes whole pairs of bytes.
    return guess_bytes(start + b" " * (len(start) % 2))[1]


def _shown(path: str) -> str:
    return STANDARD_INPUT if path == "-" else os.fspath(path)


def _form_by_name(path: str) -> str | None:
    return _FORMS.get(os.path.splitext(path)[1].lower())


def _form_by_content(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Goes by the first character, but looks past stray lines, such as a banner."""
    read: list[str] = []
    first = ""
    for line in lines:
        read.append(line)
        start = line.lstrip()
        if (_UNLIKE_A_ROW if first else _OPENING).match(start):
            return _FIRST_CHARACTERS[start[0]], chain(read, lines)
        if first and start[:1] not in _FIRST_CHARACTERS and _LIKE_A_ROW.search(line):
            return "csv", chain(read, lines)
        first = first or start
        if first and len(read) > _MOST_STRAY_LINES:
            break
    return _FIRST_CHARACTERS.get(first[:1] or "[", "csv"), chain(read, lines)


def _read_json_lines(lines: Iterable[str], file: str, first: int = 1) -> Iterator[Situation]:
    for number, line in enumerate(lines, first):
        if line.isspace():
            continue
        if line.strip() in ("[", "{"):
            raise Fault(
                "this JSON is spread over several lines; put each situation on one line", file, number
            )
        try:
            situation = situation_from_json(load_json(line.rstrip()), file, number)
        except Fault as fault:
            raise fault.at(file, number) from None
        yield situation


def situation_from_json(obj: object, file: str | None = None, line: int | None = None) -> Situation:
    """The situation in an array, an object with `time` and `propositions`, or a lone proposition."""
    time = stamp = None
    frame = None
    if isinstance(obj, dict) and "@type" not in obj:
        others = {key: value for key, value in obj.items() if key not in _FRAME_KEYS}
        if others and "propositions" not in obj:
            key = excerpt(str(next(iter(others))))
            raise Fault(f'this object has "{key}", but neither an "@type" nor "propositions"')
        frame = proposition_from_json({"@type": "situation", "@id": obj.get("@id"), **others})
        written = next((obj[key] for key in _TIME_KEYS if obj.get(key) is not None), None)
        if written is not None:
            time, stamp = read_time(written)
        obj = () if obj.get("propositions") is None else obj["propositions"]
    if isinstance(obj, dict):
        obj = (obj,)
    if not isinstance(obj, list | tuple):
        raise Fault(f"expected an array of propositions, but found {kind_of(obj)}")
    if len(obj) > MAX_PROPOSITIONS:
        raise Fault(TOO_MANY)
    propositions = tuple(propositions_from_json(obj))
    name = frame.id if frame else None
    if name is None and len(names := {each.situation for each in propositions} - {None}) == 1:
        name = names.pop()
    lines = () if line is None else (line,) * len(propositions)
    return Situation(propositions, time, stamp, name, frame.roles if frame else (), file, line, lines)
