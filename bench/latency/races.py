"""The engines side by side on each task, with every choice checked by the scorer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from importlib.util import find_spec
from statistics import fmean
from typing import Any

from attrs import evolve, frozen

from bench.latency import ours, peers, tasks
from bench.latency.clock import interleave, percentile
from bench.latency.peers import Choice
from bench.latency.scorer import BundleScorer, best_candidate
from bench.latency.tasks import Bundles, Pick

OURS, PLAIN = "oat-asp", "plain clingo"
SIZES = (10, 100, 1000)


@frozen
class Engine:
    name: str
    start: Callable[[Any], peers.Decider]
    module: str
    bundles: bool = True


ENGINES = [
    Engine(OURS, ours.oat, "oat_asp"),
    Engine("oat-asp, no fast paths", ours.oat_plain, "oat_asp"),
    Engine(PLAIN, peers.plain_clingo, "clingo"),
    Engine("CLIPS", peers.clips, "clips"),
    Engine("Soar", peers.soar, "soar_sml", bundles=False),
    Engine("agentspeak", peers.agentspeak, "agentspeak", bundles=False),
]


def courses() -> Iterator[tuple[str, Pick | Bundles, str]]:
    """Each race's workload, task and kind of input."""
    for size in SIZES:
        yield "new", tasks.pick(size, size), "new"
    for sensors in (10, 1000):
        yield "new", tasks.pick(100, sensors), "new"
    for size in SIZES[1:]:
        yield "drift", tasks.pick(size, size), "drift"
    yield "recurring", tasks.pick(100, 10), "recurring"
    for guarded in (False, True):
        for size in SIZES:
            yield "guardrails" if guarded else "bundles", tasks.bundles(size, guarded), "new"


def race(workload: str, task: Pick | Bundles, kind: str, cpu: bool, seconds: float) -> dict[str, Any]:
    """Each engine's figures. The first two cycles, and the first sight of a recurring one, are a warm-up."""
    able = [each for each in ENGINES if find_spec(each.module) and (each.bundles or isinstance(task, Pick))]
    deciders = {each.name: each.start(task) for each in able}
    warm_up = 8 if kind == "recurring" else 2
    inputs = tasks.situations(
        kind, task.sensors, warm_up + min(400, 30_000 // max(task.sensors, task.candidates))
    )
    for decide in deciders.values():
        for readings in inputs[:warm_up]:
            decide(readings)
    inputs = inputs[warm_up:]
    judge = _judge(task)
    figures = {}
    between = ours.forgetter(task) if kind == "drift" else lambda: None
    for name, laps in interleave(deciders, inputs, cpu, seconds, between=between).items():
        for readings, choice in zip(inputs, laps.results, strict=False):
            if not judge(readings.levels, choice):
                raise AssertionError(
                    f"{name} chose {choice} wrongly on {workload}, at levels {readings.levels}"
                )
        kept = [
            ms
            for ms, choice in zip(laps.ms, laps.results, strict=True)
            if kind == "recurring" or not choice.reused
        ]
        figures[name] = {
            "cycles": len(kept),
            "p50": percentile(kept, 50),
            "p99": percentile(kept, 99),
            "proved": fmean(choice.proved for choice in laps.results),
            "reused": fmean(choice.reused for choice in laps.results),
        }
    found = {
        "workload": workload,
        "candidates": task.candidates,
        "percepts": task.sensors,
        "engines": figures,
    }
    if isinstance(task, Bundles) and task.penalty:
        free = evolve(task, penalty=0)
        best = [[BundleScorer(each, r.levels).best_score() for each in (task, free)] for r in inputs[:30]]
        found["binding"] = fmean(guarded != unguarded for guarded, unguarded in best)
    return found


def _judge(task: Pick | Bundles) -> Callable[[tuple[int, ...], Choice], bool]:
    """A choice must be the best. One that is not claimed as proved need only break no rule."""

    @cache
    def judge(levels: tuple[int, ...], choice: Choice) -> bool:
        if isinstance(task, Pick):
            return choice.actions == (best_candidate(task, levels),)
        scorer = BundleScorer(task, levels)
        score = scorer.score(choice.actions)
        return score is not None and (not choice.proved or score == scorer.best_score())

    return judge
