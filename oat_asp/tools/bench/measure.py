"""Runs an agent over its input, as often as needed, and sums up where the time went."""

from __future__ import annotations

import resource
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice
from math import ceil
from time import perf_counter
from typing import Any

from oat_asp.asp.syntax import Place
from oat_asp.cycle.decision import record_of
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.solver import costs
from oat_asp.solver.client import Solver
from oat_asp.solver.exchange import Answer, Consult, Problem
from oat_asp.solver.vocabulary import PHASES

FORMAT = 1
PERCENTILES = (50, 95, 99)
_PROFILED_CYCLES, _PROFILED_SECONDS = 500, 3


def percentile(values: Sequence[float], rank: int) -> float:
    """The nearest-rank percentile of sorted values."""
    return values[ceil(len(values) * rank / 100) - 1]


class Timings:
    """Seconds by row of the report. A phase has a value only for the cycles in which it ran."""

    def __init__(self) -> None:
        self.rows: dict[str, list[float]] = defaultdict(list)
        self.counts: Counter[str] = Counter()
        self.fallbacks: Counter[str] = Counter()

    def take(self, loop: Loop, situation: Situation) -> None:
        started = perf_counter()
        decision = loop.cycle(situation)
        whole = perf_counter() - started
        record = record_of(decision)
        parts = dict(record.timings)
        in_rules = parts.pop("rules")
        parts["outer"] = whole - in_rules - parts["sense"] - parts["lift"]
        if "decide" in parts:
            parts["exchange"] = in_rules - sum(parts[phase] for phase in PHASES)
        for name, seconds in (parts | {"cycle": whole}).items():
            self.rows[name].append(max(seconds, 0))
        self.counts.update(optimal=record.optimal, blocked=record.blocked)
        if loop.previous and loop.previous.fallback_reason:
            self.fallbacks[loop.previous.fallback_reason] += 1

    def summary(self) -> dict[str, dict[str, float]]:
        return {
            name: {"cycles": len(ordered)}
            | {f"p{n}": round(1000 * percentile(ordered, n), 4) for n in PERCENTILES}
            for name, values in self.rows.items()
            if (ordered := sorted(values))
        }


def measure(
    start: Callable[[], Loop], situations: Callable[[], Iterable[Situation]], cycles: int, rules: int
) -> dict[str, Any]:
    """The report of `oat bench`. Each pass over the input has a new agent.

    The first cycle compiles the rules, so it is timed apart. An input shorter than `cycles` is run once
    as a warm-up, and then until that many have been timed.
    """
    timings, first = Timings(), Timings()
    started = perf_counter()
    with closing(start()) as loop:
        load = perf_counter() - started
        for n, situation in enumerate(situations()):
            (timings if n else first).take(loop, situation)
    if not first.rows:
        raise Fault("the input holds no situation to time")
    if len(timings.rows["cycle"]) < cycles:
        timings = Timings()
    while len(timings.rows["cycle"]) < cycles:
        with closing(start()) as loop:
            for situation in situations():
                timings.take(loop, situation)
    timed = len(timings.rows["cycle"])
    peaks = (
        resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        loop.solver.call(costs.peak_memory),
    )
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    return {
        "format": FORMAT,
        "agent": str(loop.path),
        "revision": loop.solver.revision,
        "fast": loop.settings.fast,
        "store": loop.stream.path is not None,
        "cycles": timed,
        "optimal": timings.counts["optimal"] / timed,
        "blocked": timings.counts["blocked"] / timed,
        "load_ms": round(1000 * load, 1),
        "first_cycle_ms": round(1000 * first.rows["cycle"][0], 1),
        "peak_mb": {"agent": round(peaks[0] / megabyte, 1), "solver": round(peaks[1] / megabyte, 1)},
        "ms": timings.summary(),
        "detours": [{"reason": why, "share": n / timed} for why, n in timings.fallbacks.most_common(5)],
        "rules": list(islice(_costliest(start, situations()), rules)),
    }


class _Profiled(Solver):
    """Notes the seconds that each rule takes, on whichever path solves a cycle."""

    spent: Counter[Place]

    def solve(self, problem: Problem, consult: Consult) -> Answer:
        answer, places = self.call(costs.profile, problem, consult, extra=problem.budget + 60)
        self.spent.update(places)
        return answer

    def evaluate(self, feed: Callable[[], None], problem: Problem, consult: Consult) -> Answer:
        spent = self.evaluation.network.spent = {}
        answer = super().evaluate(feed, problem, consult)
        self.spent.update(costs.by_place(spent))
        return answer


def _costliest(start: Callable[[], Loop], situations: Iterable[Situation]) -> Iterator[dict[str, Any]]:
    """From a pass of its own, since timing each rule slows the cycle."""
    with closing(start()) as loop:
        solver = loop.solver = _Profiled(loop.solver.sources, loop.solver.seconds, loop.solver.megabytes)
        solver.spent = Counter()
        cycles, end = 0, perf_counter() + _PROFILED_SECONDS
        for situation in islice(situations, _PROFILED_CYCLES):
            loop.cycle(situation)
            cycles += 1
            if perf_counter() > end:
                break
    total = sum(solver.spent.values())
    for (file, line), seconds in sorted(solver.spent.items(), key=lambda each: -each[1]):
        if file and seconds:
            yield {
                "file": file,
                "line": line,
                "ms": round(1000 * seconds / cycles, 4),
                "share": round(seconds / total, 3),
            }
