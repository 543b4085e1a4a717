"""Reads what an earlier release stored under names, or in shapes, that have since changed.

A store keeps its library rules and records as they were written. Both are migrated as they are read, so
the rest of the package knows only today's.
"""

from __future__ import annotations

import re

from msgspec.structs import replace

from oat_asp.notation.values import Proposition

# Each name that Python reads from the rules or gives to them, as released and as it is now.
# A name on the left must never be used again.
RENAMED = {
    "_oat_faculty": "_oat_extension",
}

# The roles of a released `turn` that are now grouped: each group's role, its type, and the roles in it.
_TURN_GROUPS = (
    ("made", "move_made", ("mover", "move", "detail", "act")),
    ("position", "move_counts", ("led", "followed")),
)

_INTERNAL_NAME = re.compile(r"\b_oat_\w+")


def migrate_rules(text: str) -> str:
    """The text of a stored library file, with today's names on the same lines."""
    return _INTERNAL_NAME.sub(lambda found: RENAMED.get(found[0], found[0]), text)


def migrate_derived(record: Proposition) -> Proposition:
    """A derived proposition with today's roles. It keeps the released ones, which its stored rules read."""
    if record.type != "turn" or "position" in record or not ("thread" in record and "led" in record):
        return record
    groups = (
        (role, Proposition(kind, tuple(each for each in record.roles if each[0] in inner)))
        for role, kind, inner in _TURN_GROUPS
    )
    return replace(record, roles=(*record.roles, *groups))
