"""A quick look over the headers of a text in the notation, before it is parsed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.limits import MAX_PROPOSITIONS, TOO_MANY
from oat_asp.notation.values import MAX_DEPTH

_ROUGH_TOKEN = re.compile(r'[:.]?"[^"\\]*(?:\\.[^"\\]*)*"?|;.*|[()\[\]]|[^\s()\[\];"]+')


@frozen
class Survey:
    """About how many situations a text has, and the last line on which a header names each."""

    count: int
    last_lines: dict[str, int]


def survey(lines: Iterable[str], file: str | None) -> Survey:
    """Skim a text. Mistakes of syntax are left to the parser, but an oversized situation is refused now."""
    last_lines: dict[str, int] = {}
    count = size = 0
    current = None
    for line, declares, name in _forms(lines):
        if declares or name not in (None, current) or not count:
            count += declares or name not in last_lines
            current, size = name, 0
        if name is not None:
            last_lines[name] = line
        size += not declares
        if size > MAX_PROPOSITIONS:
            raise Fault(TOO_MANY, file, line)
    return Survey(count, last_lines)


def _forms(lines: Iterable[str]) -> Iterator[tuple[int, bool, str | None]]:
    """Each top-level form's last line, whether it declares a situation, and the situation that it names."""
    depth = words = 0
    declares = False
    name = previous = None
    for number, line in enumerate(lines, 1):
        for match in _ROUGH_TOKEN.finditer(line):
            token = match[0]
            if token[0] == ";":
                continue
            if token in ("(", "["):
                depth += 1
            elif token in (")", "]"):
                depth -= 1
                if depth == 0:
                    yield number, declares, name
                    words, name = 0, None
            elif depth == 1:
                words += 1
                declares = token == "situation" if words == 1 else declares
            elif depth == 2 and words == 1 and previous == (":as" if declares else ":in"):
                name = token[1:].strip('"')
            if not 0 <= depth <= MAX_DEPTH + 1:
                return
            previous = token
