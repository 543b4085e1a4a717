"""What the two kinds of search share: their limits, and what they find."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from attrs import define, field, frozen

from oat_asp.tools.verify.steps import Step
from oat_asp.tools.verify.world import Breakage


@frozen
class Limits:
    """A run has up to so many `cycles` of so many `percepts`. A sample is of up to so many `runs`.

    `kind` is exhaustive, sampled, or auto for the first if it fits the `seconds` and else the second.
    """

    cycles: int
    percepts: int
    seconds: float
    runs: int
    seed: int
    kind: str = "auto"


class Counterexample(NamedTuple):
    steps: tuple[Step, ...]
    breakage: Breakage


@define
class Search:
    """Every run of up to `depth` cycles has been covered, through `states`, and `runs` were sampled.

    `progress` is told the share of the time or of the sample that is spent.
    """

    limits: Limits
    progress: Callable[[float], None] = lambda share: None
    depth: int = 0
    states: int = 1
    runs: int = 0
    is_sampled: bool = False
    found: Counterexample | None = None
    _started: float = field(factory=monotonic, init=False)

    def spent(self) -> float:
        """The share of the time that has passed."""
        share = (monotonic() - self._started) / self.limits.seconds
        self.progress(min(max(share, self.runs / self.limits.runs), 1))
        return share
