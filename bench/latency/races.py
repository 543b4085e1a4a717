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
from bench.latency.tasks import Bundles, Pick, Readings

OURS, PLAIN = "oat-asp", "plain clingo"
SIZES = (10, 100, 1000)
_WARM_UP = 2

Judge = Callable[[tuple[int, ...], Choice], bool]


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


def courses() -> Iterator[tuple[str, Pick | Bundles]]:
    """Each race's workload and task."""
    for size in SIZES:
        yield "new", tasks.pick(size, size)
    yield "new", tasks.pick(100, 1000)
    for size in SIZES[1:]:
        yield "drift", tasks.pick(size, size, standing=True)
    for guarded in (False, True):
        for size in SIZES:
            yield "guardrails" if guarded else "bundles", tasks.bundles(size, guarded)


def race(workload: str, task: Pick | Bundles, cpu: bool, seconds: float) -> dict[str, Any]:
    """Each engine's figures. The first cycles are a warm-up. In `drift`, 1% of the readings change."""
    able = [each for each in ENGINES if find_spec(each.module) and (each.bundles or isinstance(task, Pick))]
    deciders = {each.name: each.start(task) for each in able}
    changes = max(task.sensors // 100, 1) if workload == "drift" else None
    count = min(400, (100_000 if changes else 40_000) // max(task.sensors, task.candidates))
    inputs = tasks.situations(task.sensors, _WARM_UP + count, changes)
    for decide in deciders.values():
        for readings in inputs[:_WARM_UP]:
            decide(readings)
    inputs, judge, figures = inputs[_WARM_UP:], _judge(task), {}
    for name, laps in interleave(deciders, inputs, cpu, seconds).items():
        _check(name, inputs, laps.results, judge)
        figures[name] = {
            "cycles": len(laps.ms),
            "p50": percentile(laps.ms, 50),
            "p99": percentile(laps.ms, 99),
            "proved": fmean(choice.proved for choice in laps.results),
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


def command_line(size: int, cpu: bool) -> dict[str, float]:
    """Picking one through `oat run`, beside plain clingo. Both are means, since a command has no median."""
    task = tasks.pick(size, size)
    inputs = tasks.situations(size, 60_000 // size)
    ms, choices = ours.through_oat_run(task, inputs, cpu)
    _check("oat run", inputs, choices, _judge(task))
    plain = interleave({PLAIN: peers.plain_clingo(task)}, inputs, cpu, 1)[PLAIN]
    return {"size": size, OURS: ms, PLAIN: fmean(plain.ms)}


def standing_state(cpu: bool, sizes: tuple[int, ...] = (1000, 10_000), cycles: int = 300) -> dict[str, float]:
    """The median cycle in which ten readings change, by the number of readings and of candidates."""
    runs, steps = {}, {}
    for size in sizes:
        task = tasks.pick(size, size, standing=True)
        inputs, decide = tasks.situations(size, _WARM_UP + cycles, 10), ours.oat(task)
        for readings in inputs[:_WARM_UP]:
            decide(readings)
        runs[str(size)] = inputs[_WARM_UP:], _judge(task)
        steps[str(size)] = lambda n, decide=decide, inputs=inputs: decide(inputs[_WARM_UP + n])
    found = interleave(steps, range(cycles), cpu, 2)
    for size_name, (inputs, judge) in runs.items():
        results = found[size_name].results
        _check(OURS, inputs[: len(results) : 30], results[::30], judge)
    return {name: percentile(laps.ms, 50) for name, laps in found.items()}


def _check(name: str, inputs: list[Readings], choices: list[Choice], judge: Judge) -> None:
    for readings, choice in zip(inputs, choices, strict=False):
        if not judge(readings.levels, choice):
            raise AssertionError(f"{name} chose {choice} wrongly, at levels {readings.levels}")


def _judge(task: Pick | Bundles) -> Judge:
    """A choice must be the best. One that is not claimed as proved need only break no rule."""

    @cache
    def judge(levels: tuple[int, ...], choice: Choice) -> bool:
        if isinstance(task, Pick):
            return choice.actions == (best_candidate(task, levels),)
        scorer = BundleScorer(task, levels)
        score = scorer.score(choice.actions)
        return score is not None and (not choice.proved or score == scorer.best_score())

    return judge
