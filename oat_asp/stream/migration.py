"""Reads what an earlier release stored under `_oat_` names that have since changed.

A store keeps its library rules and records as they were written. Both are renamed as they are read, so
the rest of the package knows only today's names.
"""

from __future__ import annotations

import re

# Each name that Python reads from the rules or gives to them, as released and as it is now.
# A name on the left must never be used again.
RENAMED = {
    "_oat_faculty": "_oat_extension",
}

_INTERNAL_NAME = re.compile(r"\b_oat_\w+")


def migrate_rules(text: str) -> str:
    """The text of a stored library file, with today's names on the same lines."""
    return _INTERNAL_NAME.sub(lambda found: RENAMED.get(found[0], found[0]), text)
