"""What a check reports."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple


class Finding(NamedTuple):
    """A `fault` would stop a cycle; anything else is a suspicion. `word` is where in the rule to look."""

    file: str
    line: int | None
    cause: str
    advice: str = ""
    fault: bool = False
    word: str = ""


class Context(NamedTuple):
    """What a check knows besides the rules.

    `missing` are names that a statement which was left out may have defined, and `excused` may have read.
    `members` are those of the agent's society.
    """

    missing: frozenset[str] = frozenset()
    excused: frozenset[str] = frozenset()
    members: tuple[str, ...] = ()


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one is a slip for. Words that differ only in their digits are distinct."""
    allowed = 0 if len(word) < 3 else 1 if len(word) < 8 else 2
    scored = [
        (_edits(word.lower(), other.lower(), allowed), other)
        for other in known
        if other != word and abs(len(other) - len(word)) <= allowed and max(len(word), len(other)) < 60
        if _letters(other) != _letters(word)
        and (max(len(other), len(word)) > 3 or sorted(other.lower()) == sorted(word.lower()))
        if f"un{word}" != other and f"un{other}" != word
    ]
    edits, best = min(scored, default=(allowed + 1, ""))
    return best if edits <= allowed else None


def _letters(word: str) -> str:
    return "".join(letter for letter in word if not letter.isdigit())


def _edits(one: str, other: str, most: int) -> int:
    """How many letters must be added, dropped, changed or swapped; or `most` + 1 if it is more."""
    same = next((n for n, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), None)
    if same is None:
        return abs(len(one) - len(other))
    if not most:
        return 1
    one, other = one[same:], other[same:]
    rests = [(one[1:], other), (one, other[1:]), (one[1:], other[1:])]
    if one[:2] == other[1::-1]:
        rests.append((one[2:], other[2:]))
    return 1 + min(_edits(a, b, most - 1) for a, b in rests)
