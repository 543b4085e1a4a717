"""The measures that have no peer: the deadline, the store, start-up and history."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean, median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from bench.latency import tasks
from bench.latency.clock import command_ms, interleave, lap, percentile
from bench.latency.peers import PROGRAMS
from oat_asp import Agent, Decision
from oat_asp.cycle.agent import loop_of
from oat_asp.notation.inputs import read_situations
from oat_asp.shipped import EXAMPLES

DEADLINE = 0.05


def deadline(cycles: int = 200) -> dict[str, Any]:
    """Always by the wall clock. Each bundle is checked against the limits that programs/hard.lp states."""
    inputs = tasks.situations(240, cycles + 1)
    with Agent(PROGRAMS / "hard.lp", deadline=DEADLINE) as agent:
        agent.step(inputs[0].percepts)
        laps = [lap(agent.step, readings.percepts, cpu=False) for readings in inputs[1:]]
    for readings, (_, decision) in zip(inputs[1:], laps, strict=True):
        loads = [action["arg1"] for action in decision.subordinates]
        rooms = [sum(100 + readings.levels[load + 60 * hold] for load in loads) for hold in (1, 2, 3)]
        if max(rooms) > 1500 or any(readings.levels[load] > 90 for load in loads):
            raise AssertionError(f"a vetoed bundle under the deadline: {loads}")
    times = [ms for ms, _ in laps]
    return {
        "p50": percentile(times, 50),
        "p99": percentile(times, 99),
        "proved": fmean(decision.optimal for _, decision in laps),
        "decided": fmean(not decision.blocked for _, decision in laps),
        "loads": fmean(len(decision.subordinates) for _, decision in laps),
    }


def stores(cpu: bool) -> Iterator[dict[str, Any]]:
    for name in ("assistant", "crossing", "oncall"):
        folder = EXAMPLES / name
        sample = next(file for suffix in ("oat", "jsonl", "csv") for file in folder.glob(f"sample.{suffix}"))
        yield _with_store(folder, sample, cpu)


def _with_store(folder: Path, sample: Path, cpu: bool) -> dict[str, Any]:
    """Passes over the agent's sample, each by a new agent. The first is a warm-up."""
    situations = list(islice(read_situations(str(sample)), 600))
    laps: dict[str, list[float]] = {"memory": [], "store": []}
    end = perf_counter() + 2
    with TemporaryDirectory() as stores:
        for turn in range(200):
            for mode, found in laps.items():
                with Agent(folder, Path(stores, f"{turn}.db") if mode == "store" else None) as agent:
                    loop_of(agent).effectors.clear()
                    found += [lap(agent.step, situation, cpu)[0] for situation in situations][: turn * 600]
            if turn > 2 and perf_counter() > end:
                break
    return {"agent": folder.name} | {mode: _typical(found, len(situations)) for mode, found in laps.items()}


def _typical(times: list[float], length: int) -> float:
    """The mean over the sample's cycles of each one's median over the passes."""
    return fmean(median(times[place::length]) for place in range(length))


def start_up(cpu: bool, rounds: int = 7) -> dict[str, float]:
    commands = {
        "imports": [sys.executable, "-c", "import clingo, lark, click, attrs"],
        "run": [str(Path(sys.executable).with_name("oat")), "run", "crossing"],
    }
    times = [[command_ms(command, cpu)[0] for command in commands.values()] for _ in range(rounds + 1)]
    return dict(zip(commands, map(median, zip(*times[1:], strict=True)), strict=True))


def historian(
    seed: int, window: int, store: Path | None = None, rules: str = "historian", levels: int = 1000
) -> tuple[Agent, Callable[[Any], Decision]]:
    """An agent, and a function that steps it on two new readings, each with a text never seen before."""
    facts = f"memory({window})." + f" pause({window})." * (rules == "sentry")
    agent, random = Agent(PROGRAMS / f"{rules}.lp", store, facts=facts), Random(seed)

    def step(_: object) -> Decision:
        readings = [(sensor, random.randrange(levels), f"{random.getrandbits(64):x}") for sensor in range(2)]
        return agent.step(
            [{"@type": "reading", "sensor": s, "level": v, "note": note} for s, v, note in readings]
        )

    return agent, step


def history(cpu: bool) -> dict[str, dict[str, float]]:
    """The median cycle by the length of the window: for rules that look things up, or count it all."""
    found = {}
    for rules, levels in (("sentry", 10**6), ("historian", 1000)):
        with ExitStack() as stack:
            steps = {}
            for window in (10, 100, 1000):
                agent, steps[str(window)] = historian(1, window, rules=rules, levels=levels)
                stack.enter_context(agent)
                for cycle in range(window + 5):
                    steps[str(window)](cycle)
            laps = interleave(steps, range(300), cpu, 1)
            found[rules] = {window: median(each.ms) for window, each in laps.items()}
    return found
