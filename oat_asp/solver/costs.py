"""Measures for `oat bench`: each rule's grounding time, and the process's peak memory."""

from __future__ import annotations

import resource
from collections import defaultdict
from itertools import pairwise
from time import perf_counter

from oat_asp.asp.syntax import Place, Rule
from oat_asp.solver.exchange import Answer, Consult, Problem
from oat_asp.solver.graph import Graph
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.solve import CycleSolve
from oat_asp.solver.stage import Block, block


def profile(program: Program, problem: Problem, consult: Consult) -> tuple[Answer, dict[Place, float]]:
    """A cycle's answer by clingo alone, and the seconds spent grounding at each file and line."""
    spent: dict[Rule, float] = {}
    answer = CycleSolve(program, problem, consult, _RuleByRule(spent, problem.fast)).complete()
    return answer, by_place(spent)


def by_place(spent: dict[Rule, float]) -> dict[Place, float]:
    places: dict[Place, float] = defaultdict(float)
    for rule, seconds in spent.items():
        places[rule.place] += seconds
    return dict(places)


class _RuleByRule(Grounding):
    """Grounds the facts, then each group of rules on its own, in an order that leaves the result the same.

    Each call to clingo has a fixed cost, which is taken to be that of the quickest call among its neighbours.
    """

    def __init__(self, spent: dict[Rule, float], prune: bool) -> None:
        super().__init__(prune=prune)
        self.spent = spent

    def ground(self, chosen: Block, facts: str = "", check_only: bool = False) -> None:
        steps = {each.rule: each for each in chosen.steps if not each.rule.is_fact}
        super().ground(block(each for each in chosen.steps if each.rule.is_fact), facts)
        groups = Graph([rule for rule in steps if rule.head]).components()
        groups += [[rule] for rule in steps if not rule.head]
        laps = [perf_counter()]
        for group in groups:
            super().ground(block(map(steps.__getitem__, group)))
            laps.append(perf_counter())
        super().ground(block(()), "#true.")
        times = [end - start for start, end in pairwise([*laps, perf_counter()])]
        for n, group in enumerate(groups):
            own = times[n] - min(times[max(n - 3, 0) : n + 4])
            self.spent.update({rule: self.spent.get(rule, 0) + own / len(group) for rule in group})


def peak_memory(_: Program) -> int:
    """In the unit of `getrusage`."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
