"""Chains: a proposition and all that it reaches through references."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from oat_asp.notation.values import Proposition, Ref, SetOf, Value

NOT_GROUNDS = ("in", "in_response_to")

Link = TypeVar("Link", bound=Hashable)


def walk(start: Iterable[Link], onward: Callable[[Link], Iterable[Link] | None]) -> Iterator[Link]:
    """Yields each link of a chain once, nearest first. `onward` gives None for a link that is not there."""
    waiting = list(dict.fromkeys(start))
    seen = set(waiting)
    for link in waiting:
        if (further := onward(link)) is not None:
            yield link
            fresh = [each for each in dict.fromkeys(further) if each not in seen]
            seen.update(fresh)
            waiting += fresh


def chain(start: Iterable[str], get: Callable[[str], Proposition | None]) -> Iterator[str]:
    """These ids and all that they rest on. `get` looks up a proposition."""
    return walk(start, lambda id: grounds(found) if (found := get(id)) else None)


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
