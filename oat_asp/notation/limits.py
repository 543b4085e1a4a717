"""What input may hold. Every reader checks against these, so each form refuses the same things."""

from __future__ import annotations

import re
from decimal import Decimal, InvalidOperation

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import MAX_DEPTH

MAX_LINE = 4_000_000
MAX_FORM_TOKENS = 50_000
MAX_PROPOSITIONS = 100_000
MAX_COLUMNS = 10_000
MAX_DIGITS = 400
MAX_EXPONENT = 308

TOO_DEEP = f"values are nested more than {MAX_DEPTH} deep"
TOO_MANY = f"a situation holds more than {MAX_PROPOSITIONS:,} propositions"

_TOO_LARGE = f"numbers must be smaller than 1e{MAX_EXPONENT} and have at most {MAX_DIGITS} digits"
_CEILING: int = 10**MAX_EXPONENT
_FORBIDDEN = re.compile(r"[\x00\ud800-\udfff]")


def checked_text(text: str) -> str:
    """The text, unless it holds what neither the solver nor the store can carry."""
    if not text.isprintable() and (found := _FORBIDDEN.search(text)):
        what = "a NUL character" if found[0] == "\0" else "a lone surrogate, which is half of a character"
        raise Fault(f'the text "{excerpt(text)}" holds {what}')
    return text


def checked_integer(number: int) -> int:
    """The integer, unless it is out of range."""
    if not -_CEILING < number < _CEILING:
        raise Fault(_TOO_LARGE)
    return number


def checked_decimal(number: Decimal) -> Decimal:
    """The decimal, unless it is not finite or is out of range."""
    if not number.is_finite():
        raise Fault(f"{number} is not a number that an agent can use; leave the role out instead")
    if not -MAX_DIGITS <= number.adjusted() < MAX_EXPONENT:
        raise Fault(_TOO_LARGE)
    return number


def read_number(digits: str) -> int | Decimal:
    """The number spelt by digits with an optional sign, point and exponent."""
    if len(digits) > MAX_DIGITS:
        raise Fault(_TOO_LARGE)
    if digits.lstrip("+-").isdigit():
        return checked_integer(int(digits))
    try:
        return checked_decimal(Decimal(digits))
    except InvalidOperation:
        raise Fault(_TOO_LARGE) from None
