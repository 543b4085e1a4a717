"""The words, texts and patterns in one statement of a scenario."""

from __future__ import annotations

import re
from difflib import get_close_matches

from oat_asp.errors import Fault
from oat_asp.notation.limits import TOO_DEEP
from oat_asp.notation.parser import parse_value
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import MAX_DEPTH, Proposition, SetOf, Symbol, Value

TEXT = r'"(?:[^"\\\n]|\\.)*"'
_TOKEN = re.compile(rf'{TEXT}|\(\s*:|[^\s()\[\],:"]+\(?|\S')
_NAME = re.compile(r"[^\W\d][\w#.\-]*\(?")
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_ANOTHER_SPELLING = {"s": "second", "sec": "second", "min": "minute", "h": "hour"}


def hint(word: str, known: list[str]) -> str:
    close = get_close_matches(word[:100].lower(), known, 1)
    return f"did you mean {close[0]}?" if close else f"expected one of {', '.join(known)}"


class Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._left = list(_TOKEN.finditer(text))[::-1]

    @property
    def next(self) -> str:
        return self._left[-1][0] if self._left else ""

    def take(self, *words: str) -> bool:
        """Passes the next token if it is one of these."""
        return self.next in words and bool(self._left.pop())

    def expected(self, what: str) -> Fault:
        found = excerpt(self._text[self._left[-1].start() :]) if self._left else "the end of the line"
        return Fault(f"expected {what}, but found {found}")

    def end(self) -> None:
        if self._left:
            raise self.expected("the end of the line")

    def name(self, what: str) -> str:
        if self.next.startswith('"'):
            return self.text()
        self.take(":")
        if not _NAME.fullmatch(self.next) or self.next.endswith("("):
            raise self.expected(what)
        return self._left.pop()[0]

    def text(self) -> str:
        if len(self.next) < 2 or not self.next.startswith('"'):
            raise self.expected("text in double quotes")
        return str(parse_value(self._left.pop()[0]))

    def count(self) -> int:
        if not re.fullmatch("[0-9]{1,9}", self.next):
            raise self.expected("a whole number")
        return int(self._left.pop()[0])

    def seconds(self, amount: int) -> int:
        """That many of the unit that comes next."""
        unit = _ANOTHER_SPELLING.get(self.next, self.next.removesuffix("s"))
        if unit not in _SECONDS:
            raise self.expected("a unit: seconds, minutes, hours, days or weeks")
        self._left.pop()
        return amount * _SECONDS[unit]

    def value(self, depth: int = 0) -> Value:
        """A value as `oat run` prints it, or in the notation. Arguments by position are arg1, arg2..."""
        if depth > MAX_DEPTH:
            raise Fault(TOO_DEEP)
        self.take(":")
        token = self.next
        if token.startswith("(") and token.endswith(":"):
            return self._notation()
        if token.startswith('"'):
            return self.text()
        if self.take("["):
            return SetOf(tuple(value for _, value in self._arguments("]", depth)))
        if re.match(r"[+\-]?[0-9]|\.\w", token):
            return parse_value(self._left.pop()[0])
        if not _NAME.fullmatch(token):
            raise self.expected("a value, such as wait or risk(level: high)")
        self._left.pop()
        return Proposition(token[:-1], self._arguments(")", depth)) if token[-1] == "(" else Symbol(token)

    def _arguments(self, closing: str, depth: int) -> tuple[tuple[str, Value], ...]:
        found: list[tuple[str, Value]] = []
        while not self.take(closing):
            if found and not self.take(","):
                raise self.expected(f"a comma or {closing}")
            role = f"arg{len(found) + 1}"
            if len(self._left) > 1 and self._left[-2][0] == ":":
                role = self.name("a role")
                self.take(":")
            found.append((role, self.value(depth + 1)))
        return tuple(found)

    def _notation(self) -> Value:
        start, depth = self._left[-1].start(), 0
        while self._left:
            token = self._left.pop()
            depth += 0 if token[0][0] == '"' else token[0].count("(") - token[0].count(")")
            if not depth:
                return parse_value(self._text[start : token.end()])
        raise self.expected("a closing )")
