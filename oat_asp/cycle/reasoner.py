"""An agent's rules and memory, with no sensors and no effectors. Replay and explanation use it alone."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter

from attrs import evolve

from oat_asp.cycle.chain_intersection import ChainIntersection
from oat_asp.cycle.lifting import lift
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.sensing import Sensing, sense
from oat_asp.cycle.settings import Settings
from oat_asp.notation.situation import Situation
from oat_asp.solver.client import Solver
from oat_asp.solver.exchange import Consult, Problem
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream


class Reasoner:
    """The state after the stream's cycle `after`, by default its last.

    `fallback_reason` says why the last cycle left the fast paths, if it did.
    """

    def __init__(
        self,
        solver: Solver,
        stream: Stream,
        settings: Settings,
        after: int | None = None,
        warn: Callable[[str], None] = lambda text: None,
    ) -> None:
        self.solver, self.settings = solver, settings
        self.fallback_reason = ""
        self.memory = Memory(solver.outline, stream, stream.length if after is None else after, warn)

    def build_problem(self, cycle: Cycle, seen: Situation | None = None) -> tuple[Problem, Consult, Sensing]:
        """What the solver needs for a cycle whose percepts have been admitted."""
        settings = self.settings
        sensing = sense(cycle, self.memory, seen, everything=not settings.fast)
        problem = Problem(sensing.atoms, settings.budget, settings.deadline, settings.options, settings.fast)
        return (
            problem,
            lambda chains: ChainIntersection(chains, cycle, self.memory, sensing.slots).facts(),
            sensing,
        )

    def solve(self, cycle: Cycle, seen: Situation | None = None, opened: float | None = None) -> None:
        """Runs the rules, and lifts what they made into the cycle. Memory is left as it was.

        A deadline counts from `opened`. A tenth of it is kept back for Act and the record.
        """
        started = perf_counter()
        problem, consult, sensing = self.build_problem(cycle, seen)
        sensed = perf_counter()
        if problem.deadline is not None:
            problem = evolve(
                problem, deadline=max(0.9 * problem.deadline - (sensed - (opened or started)), 0)
            )
        answer, recalled = self.solver.solve(problem, consult)
        cycle.reused, self.fallback_reason = recalled or answer.reused, answer.fallback_reason
        solved = perf_counter()
        lift(cycle, answer, sensing, self.memory, self.solver.outline)
        cycle.revision = self.solver.revision
        timings = {"sense": sensed - started, "rules": solved - sensed, "lift": perf_counter() - solved}
        timings |= {} if recalled else answer.timings
        cycle.timings = {name: round(seconds, 6) for name, seconds in timings.items()}
