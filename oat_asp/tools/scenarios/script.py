"""Scenario files, read into statements."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_lines
from oat_asp.notation.safe import excerpt
from oat_asp.spelling import suggestion
from oat_asp.tools.patterns import TEXT
from oat_asp.tools.scenarios.statements import READERS, Expect, Meaning

SUFFIX = ".scenario"
SET_UP = ("agent", "facts", "property")

_COMMENT = re.compile(rf"({TEXT})|(?:%|;;|^\s*#\s).*")
_TITLE = re.compile(r"\s*scenario\b:?(.*)", re.IGNORECASE)
_VERBS = "|".join(READERS)
_START = re.compile(
    rf"\s*(?:(?P<member>(?!not\s)[^\W\d][\w\-]*)\s+)??(?P<negated>not\s+)?(?P<verb>{_VERBS}):?(?:\s+|$)",
    re.IGNORECASE,
)


@frozen
class Statement:
    """One line and those that continue it. `member` is who in a society it concerns."""

    verb: str
    meaning: Meaning
    member: str | None
    negated: bool
    text: str
    line: int


@frozen
class Scenario:
    name: str
    file: Path
    line: int
    statements: tuple[Statement, ...]


def read_scenarios(file: Path) -> list[Scenario]:
    """The scenarios of a file. Each opens with the statements that stand above the first."""
    titles: list[tuple[str, int]] = []
    groups: list[list[Statement]] = [[]]
    for line, text in _joined(file):
        if title := _TITLE.fullmatch(text):
            titles.append((title[1].strip() or f"at line {line}", line))
            groups.append([])
        else:
            groups[-1].append(read_statement(text, file, line))
    if groups[0] and not titles:
        titles, groups = [(file.stem, groups[0][0].line)], [[], *groups]
    found = [
        Scenario(name, file, line, (*groups[0], *own))
        for (name, line), own in zip(titles, groups[1:], strict=True)
    ]
    for scenario in found:
        if not any(isinstance(each.meaning, Expect) for each in scenario.statements):
            cause = "this scenario expects nothing; add a line such as did, said or silent"
            raise Fault(cause, str(file), scenario.line)
    return found


def _joined(file: Path) -> Iterator[tuple[int, str]]:
    """Each statement with its first line. A deeper line that is no statement continues the one above."""
    first = depth = last = 0
    parts: list[str] = []
    for number, written in enumerate(read_lines(str(file)), 1):
        text = _COMMENT.sub(lambda found: found[1] or "", written).rstrip()
        if not text:
            continue
        indent = len(text) - len(text.lstrip())
        opens = _TITLE.match(text) or _START.match(text)
        if parts and not opens and not _TITLE.match(parts[0]) and (indent > depth or text[indent] in "()]}"):
            parts += ["\n" * (number - last), text]
        else:
            if parts:
                yield first, "".join(parts)
            first, depth, parts = number, indent, [text]
        last = number
    if parts:
        yield first, "".join(parts)


def read_statement(text: str, file: Path, line: int) -> Statement:
    """The statement that this text is. Raises Fault, placed at that file and line."""
    start = _START.match(text)
    if not start:
        words = [word for word in text.split()[:3] if word != "not"] or ["not"]
        word = words[1] if len(words) > 1 and words[0][0].isupper() else words[0]
        advice = suggestion(word, ["scenario", *READERS], f"expected one of scenario, {', '.join(READERS)}")
        raise Fault(f"unknown statement {excerpt(word)}{advice}", str(file), line)
    verb = start["verb"].lower()
    try:
        meaning = READERS[verb](text[start.end() :])
    except Fault as fault:
        inner = start[0].count("\n") + (fault.line or 1) - 1 if verb == "given" else 0
        raise Fault(fault.cause, str(file), line + inner) from None
    if start["negated"] and not isinstance(meaning, Expect):
        raise Fault(f"not goes before an expectation, and {verb} is none", str(file), line)
    return Statement(verb, meaning, start["member"], bool(start["negated"]), " ".join(text.split()), line)
