"""Numbers, in digits or in words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Decimal

from text_to_num import text2num

MAX_WORDS = 12
_LIMIT = 10**9
_DIGITS = r"-?(?:\d{1,9}|\d{1,3}(?:[, ]\d{3}){1,2})(?:\.\d{1,15})?"
_SCALED = re.compile(rf"({_DIGITS})(?:(k)| (hundred|thousand|million))?")


def read_number(words: Sequence[str]) -> int | Decimal | None:
    """The number that all of these words spell, if it is below a billion in size; or else None."""
    text = " ".join(words)
    if found := _SCALED.fullmatch(text):
        number = Decimal(re.sub("[, ]", "", found[1]))
        if scale := "thousand" if found[2] else found[3]:
            number *= text2num(scale, "en")
        is_whole = "." not in text or bool(scale) and number == int(number)
        return None if abs(number) >= _LIMIT else int(number) if is_whole else number
    # The library reads the letter "o" as zero, and drops a leading zero.
    if not re.fullmatch(r"zero|(?!o\b|zero|nought|and\b)[a-z ]+", text):
        return None
    try:
        spelt: int = text2num(text, "en")
    except ValueError:
        return None
    return spelt if spelt < _LIMIT else None


def is_doubtful(words: Sequence[str]) -> bool:
    """Whether a number may be a code, as "007" may, or two numbers, as "2 100" may."""
    return bool(re.search(r"^0\d|\d \d", " ".join(words)))
