"""The smallest set of critics that rules out a demand."""

from __future__ import annotations

from itertools import combinations
from time import perf_counter

from oat_asp.asp.terms import Term
from oat_asp.solver.whynot.trial import Demand, Trial


def minimal_critics(trial: Trial, demand: Demand, until: float) -> tuple[list[Term], bool]:
    """Critics none of which can be spared, and whether it is proved that no fewer would do."""
    with trial.demanding(demand):
        needed = trial.critics
        for critic in reversed(trial.critics):
            others = [each for each in needed if each != critic]
            if not trial.is_possible(others):
                needed = others
        for size in range(1, len(needed)):
            for fewer in combinations(trial.critics, size):
                if perf_counter() > until:
                    return needed, False
                if not trial.is_possible(fewer):
                    return list(fewer), True
    return needed, True
