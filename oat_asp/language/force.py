"""What an utterance does, found by grammars/english.lark without knowing what it is about."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator, Sequence
from functools import cache

import lark
from attrs import frozen

from oat_asp.language.tokens import Token, as_line, lists
from oat_asp.shipped import GRAMMARS

FORCES = (
    *("request", "question", "assertion", "promise", "accept", "decline", "thanks", "apology", "greeting"),
    *("farewell", "counter", "withdraw", "revoke"),
)
MOVES = (
    *("report", "satisfy", "refine", "reject", "counter", "escalate"),
    *("replan", "reframe", "backtrack", "withdraw", "proceed", "inform"),
)


@frozen
class ForceMatch:
    """A construction that shows a force. `start` and `end` count tokens, and `clause_end` ends its clause."""

    rule: str
    salience: int
    start: int
    end: int
    clause_end: int

    @property
    def force(self) -> str:
        return self.rule.split("_")[0]

    @property
    def move(self) -> str:
        """The protocol move that the words make, which is the force itself unless they show a finer one."""
        kind = self.rule.split("_")[1]
        return kind if kind in MOVES else self.force


def find_forces(tokens: Sequence[Token]) -> list[ForceMatch]:
    """Every force that the utterance shows, the most salient first. A mere fragment shows none."""
    line = as_line(tokens)
    clauses = [node for node in _parser().parse(line).children if isinstance(node, lark.Tree)]
    findings = [finding for clause in clauses for finding in _findings(clause, line)]
    return sorted(findings, key=lambda finding: -finding.salience)


def find_urgency(tokens: Sequence[Token]) -> tuple[str, set[int]]:
    """`low`, `normal` or `high` by the speaker's own words, and the places of the words that speak of it."""
    line = " " + as_line(tokens).replace(" ? ", " . ").replace(" , ", " . ")
    levels, places = [], set[int]()
    for level, marks in lists()["urgency"].items():
        for found in re.finditer(f" ({'|'.join(map(re.escape, marks))})(?= )", line):
            start = line.count(" ", 0, found.start())
            places.update(range(start, start + len(found[1].removesuffix(" .").split())))
            levels.append(level)
    return (levels[0] if levels else "normal"), places


def _findings(clause: lark.Tree[lark.Token], line: str) -> Iterator[ForceMatch]:
    def index(position: int | None) -> int:
        return line.count(" ", 0, position)

    found = [node for node in clause.children if isinstance(node, lark.Tree)]
    words = list(clause.scan_values(lambda value: True))
    for node in found:
        # A clause is a plain statement only for want of anything else in it.
        if node.data == "assertion_plain" and node is not found[-1]:
            continue
        (cue,) = node.scan_values(lambda value: True)
        span = index(cue.start_pos), index(cue.end_pos), index(words[-1].end_pos)
        yield ForceMatch(str(node.data), _salience()[node.data], *span)


@cache
def _parser() -> lark.Lark:
    order = itertools.count(0, -1)

    def earlier_wins(terminal: lark.lexer.TerminalDef) -> None:
        terminal.priority = next(order)

    grammar = (GRAMMARS / "english.lark").read_text(encoding="utf-8")
    return lark.Lark(grammar, parser="lalr", edit_terminals=earlier_wins)


@cache
def _salience() -> dict[str, int]:
    return {str(rule.origin.name): rule.options.priority or 0 for rule in _parser().rules}
