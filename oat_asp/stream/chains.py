"""Chains: a proposition and all that it reaches through references."""

from __future__ import annotations

from collections.abc import Iterator

from oat_asp.notation.values import Proposition, Ref, SetOf, Value

NOT_GROUNDS = ("in", "in_response_to")


def grounds(value: Value) -> Iterator[str]:
    """The ids that a value rests on directly, through sets, embedded propositions and undeclared roles."""
    if isinstance(value, Ref):
        if not value.dangling:
            yield value.id
    elif isinstance(value, SetOf):
        for item in value.items:
            yield from grounds(item)
    elif isinstance(value, Proposition):
        for role, inner in value.roles:
            if role not in NOT_GROUNDS:
                yield from grounds(inner)
