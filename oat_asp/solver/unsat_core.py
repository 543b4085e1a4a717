"""Finds a smallest unsatisfiable core: constraints that cannot all be met."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import combinations
from time import perf_counter
from typing import TypeVar

Constraint = TypeVar("Constraint")


def smallest_core(
    constraints: Sequence[Constraint], is_satisfiable: Callable[[Sequence[Constraint]], bool], until: float
) -> tuple[list[Constraint], bool]:
    """Constraints none of which can be spared, and whether it was proved in time that no fewer would do."""
    needed = list(constraints)
    for constraint in reversed(constraints):
        others = [each for each in needed if each != constraint]
        if not is_satisfiable(others):
            needed = others
    for size in range(1, len(needed)):
        for fewer in combinations(constraints, size):
            if perf_counter() > until:
                return needed, False
            if not is_satisfiable(fewer):
                return list(fewer), True
    return needed, True
