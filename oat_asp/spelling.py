"""Suggestions for a misspelt name."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import get_close_matches

_LONGEST = 100


def closest(name: str, known: Iterable[str]) -> str | None:
    """The known name that is most like one which is certainly wrong, whatever its case; None if none is."""
    spellings = {each.casefold(): each for each in known}
    found = get_close_matches(name[:_LONGEST].casefold(), spellings, 1)
    return spellings[found[0]] if found else None


def suggestion(name: str, known: Iterable[str], otherwise: str = "") -> str:
    """The end of an error message: "; did you mean X?", or else "; " and `otherwise`, or else nothing."""
    meant = closest(name, known)
    advice = f"did you mean {meant}?" if meant else otherwise
    return f"; {advice}" if advice else ""


def likely_typo(word: str, known: Iterable[str]) -> str | None:
    """The known word that this one, which may well be right, is one or two edits away from; or None.

    Stricter than `closest`. Words that differ only in their digits, or by "un", are distinct.
    """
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
