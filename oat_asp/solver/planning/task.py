"""A STRIPS planning task over numbered steps and fluents, and what a search makes of it."""

from __future__ import annotations

from typing import NamedTuple

from attrs import field, frozen


class PlanStep(NamedTuple):
    """A step that a plan may take. `chance` is how often in a hundred it is expected to work."""

    needs: frozenset[int]
    adds: frozenset[int]
    deletes: frozenset[int]
    cost: int = 0
    chance: int = 100


@frozen
class PlanningTask:
    """A plan may have at most `longest` steps."""

    steps: dict[int, PlanStep]
    believed: frozenset[int]
    desired: frozenset[int]
    unknown: frozenset[int] = field(factory=frozenset)
    longest: int = 1000


@frozen
class PlanResult:
    """How a search ended: found, uncertain (it needs the `assumed` fluents), impossible or too_hard."""

    status: str
    steps: tuple[int, ...] = ()
    assumed: tuple[int, ...] = ()
