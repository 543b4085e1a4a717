"""What a check reports."""

from __future__ import annotations

from typing import NamedTuple

from oat_asp.errors import Fault


class Finding(NamedTuple):
    """A `fault` would stop a cycle; anything else is a suspicion. `word` is where in the rule to look."""

    file: str
    line: int | None
    cause: str
    advice: str = ""
    fault: bool = False
    word: str = ""

    def as_fault(self) -> Fault:
        return Fault("; ".join(filter(None, (self.cause, self.advice))), self.file, self.line)


class Context(NamedTuple):
    """What a check knows besides the rules.

    `missing` are names that a statement which was left out may have defined, and `excused` may have read.
    `members` are those of the agent's society.
    """

    missing: frozenset[str] = frozenset()
    excused: frozenset[str] = frozenset()
    members: tuple[str, ...] = ()
