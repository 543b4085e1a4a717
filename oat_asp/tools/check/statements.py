"""Finds the statement at a line of a rule file, even one that does not parse."""

from __future__ import annotations

import re
from typing import NamedTuple

_LEXEME = re.compile(
    r'#script(?s:.*?)#end\s*\.|\.\s*\[[^]\n]*\]|"(?:[^"\\\n]|\\.)*"|%\*(?s:.*?)\*%|%.*|\.\.|[0-9]\.[0-9]|\.|".*|\S'
)
_HEAD = re.compile(r"(?:^|[{;])\s*(?:#const\s+|proposition\s*\(\s*)?(-?[a-z_][\w']*)", re.MULTILINE)


class Span(NamedTuple):
    """Offsets in the text, and the lines that they are on."""

    start: int
    end: int
    first: int
    last: int


def spans_at(text: str, line: int) -> list[Span]:
    """The statements that touch a line. A string that is never closed ends its statement.

    A script is one statement, and the weight after a weak constraint is part of it.
    """
    found, start = [], None
    for lexeme in _LEXEME.finditer(text):
        token = lexeme[0]
        if token[0] == "%":
            continue
        start = lexeme.start() if start is None else start
        if (token[0] == "." and token != "..") or (token[0] in '"#' and token.rstrip()[-1] == "."):
            found.append((start, lexeme.end()))
            start = None
    found += [] if start is None else [(start, len(text))]
    begin = sum(len(each) + 1 for each in text.split("\n")[: line - 1])
    finish = (text + "\n").find("\n", begin)
    return [
        Span(start, end, text.count("\n", 0, start) + 1, text.count("\n", 0, end) + 1)
        for start, end in found
        if start <= finish and end > begin
    ]


def code(statement: str) -> str:
    """The statement without its comments."""
    return _LEXEME.sub(
        lambda found: "\n" * found[0].count("\n") if found[0][0] == "%" else found[0], statement
    )


def names(statement: str) -> tuple[set[str], set[str]]:
    """The names that a statement may define, and all that it holds."""
    text = code(statement)
    heads = "\n".join(part.partition(":-")[0] for part in re.split(r"\n(?=\S)", text))
    return set(_HEAD.findall(heads)) - {"proposition"}, set(re.findall(r"[a-z_][\w']*", text))
