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
