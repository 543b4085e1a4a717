"""Users' text, made safe to show on a terminal."""

from __future__ import annotations

import re

# Controls, line and paragraph separators, direction marks, invisible spaces and lone surrogates.
# Joiners are left alone, because emoji and several scripts need them.
HIDDEN = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2060\u2066-\u2069\ufeff\ud800-\udfff]"
)
_SHORT = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
_EXCERPT = 40


def printable(text: str) -> str:
    """The text on one line, with each character that could steer a terminal written as an escape."""
    if text.isprintable():
        return text
    return HIDDEN.sub(lambda found: _SHORT.get(found[0]) or f"\\u{ord(found[0]):04x}", text)


def excerpt(text: str) -> str:
    """The start of the text, fit for an error message."""
    return printable(text if len(text) <= _EXCERPT else text[:_EXCERPT] + "...")
