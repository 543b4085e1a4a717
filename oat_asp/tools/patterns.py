"""Parses the patterns of `oat why-not` and of scenarios, with grammars/patterns.lark."""

from __future__ import annotations

import re
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any, ClassVar

from oat_asp.errors import Fault
from oat_asp.notation.limits import TOO_DEEP
from oat_asp.notation.parser import parse_value
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import MAX_DEPTH, Proposition, SetOf, Symbol, Value
from oat_asp.shipped import GRAMMARS

if TYPE_CHECKING:
    from lark import Lark

ANYTHING = Symbol("_")
TEXT = r'"(?:[^"\\\n]|\\.)*"'

# An error names the first of these tokens that could have come next.
_EXPECTED = {
    "CALL": "a value, such as wait or risk(level: high)",
    "COMMA": "a comma or a closing bracket",
    "CHUNK": "a closing )",
    "UNIT": "a unit: seconds, minutes, hours, days or weeks",
    "WORD": "a name",
    "COUNT": "a whole number",
    "NUMBER": "a number",
    "TEXT": "text in double quotes",
}


class PatternBuilder:
    """Builds a value for each rule of the grammar. Positional arguments get the roles arg1, arg2..."""

    starts: ClassVar[tuple[str, ...]] = ("pattern",)

    def symbol(self, parts: list[str]) -> Symbol:
        return ANYTHING if parts[0] in ("...", "…") else Symbol(str(parts[0]))

    def literal(self, parts: list[str]) -> Value:
        return parse_value(self.group(parts))

    text = notation = literal

    def group(self, parts: list[str]) -> str:
        return "".join(parts)

    def proposition(self, parts: list[Any]) -> Proposition:
        return Proposition(parts[0][:-1], parts[1] or ())

    def set(self, parts: list[Any]) -> SetOf:
        return SetOf(tuple(value for _, value in parts[0] or ()))

    def arguments(self, parts: list[Any]) -> tuple[tuple[str, Value], ...]:
        return tuple((str(role or f"arg{n}"), value) for n, (role, value) in enumerate(parts, 1))

    def argument(self, parts: list[Any]) -> list[Any]:
        return parts


@cache
def _parser(builder: type) -> Lark:
    from lark import Lark

    grammar = (GRAMMARS / "patterns.lark").read_text(encoding="utf-8")
    transformer = builder()
    return Lark(grammar, parser="lalr", start=list(transformer.starts), transformer=transformer)


def parse_pattern(text: str, start: str = "pattern", builder: type = PatternBuilder) -> Any:
    """What `builder` makes of the text, read as the rule `start`. Raises Fault if it does not fit."""
    from lark import UnexpectedInput

    brackets = re.findall(r"[()\[\]]", re.sub(TEXT, "", text))
    if max(accumulate(1 if each in "([" else -1 for each in brackets), default=0) > MAX_DEPTH:
        raise Fault(TOO_DEEP)
    parser = _parser(builder).parse_interactive(text, start)
    position = 0
    try:
        for token in parser.iter_parse():
            position = token.start_pos or 0
        position = len(text)
        return parser.feed_eof()  # type: ignore[no-untyped-call]
    except UnexpectedInput as error:
        rest = text[max(position, error.pos_in_stream or 0) :]
        possible = parser.accepts()  # type: ignore[no-untyped-call]
        wanted = next((words for name, words in _EXPECTED.items() if name in possible), "the end")
        raise Fault(f"expected {wanted}, but found {excerpt(rest) or 'the end'}") from None
