"""Templates: terms in which an interval or a list of values stands for each of its members."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from oat_asp.asp.terms import Op, Term, arguments, match
from oat_asp.solver.properties.bounds import ONE_OF


def values_of(hole: Op) -> Sequence[Term]:
    if hole.operator == ONE_OF:
        return hole.arguments
    low, high = hole.arguments
    assert type(low) is int and type(high) is int
    return range(low, high + 1)


def size(template: Term) -> int:
    return len(values_of(template)) if type(template) is Op else prod(map(size, arguments(template)))


def instances(template: Term) -> Iterator[Term]:
    if type(template) is Op:
        yield from values_of(template)
    elif type(template) is tuple:
        yield from ((template[0], *each) for each in product(*map(instances, template[1:])))
    else:
        yield template


def allows(template: Term, term: Term) -> bool:
    def agree(part: Term, value: Term) -> bool:
        if type(part) is not Op:
            return part == value
        return (part.operator == ONE_OF or type(value) is int) and value in values_of(part)

    return match(template, term, agree)
