"""The measures that have no peer: the deadline, the shipped agents, the store, start-up and history."""

from __future__ import annotations

import os
import resource
import subprocess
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
from bench.latency.clock import interleave, lap, percentile
from bench.latency.peers import PROGRAMS
from oat_asp import Agent, Decision
from oat_asp.cycle.agent import loop_of
from oat_asp.cycle.decision import record_of
from oat_asp.notation.inputs import read_situations
from oat_asp.shipped import EXAMPLES, example_names
from oat_asp.solver import costs

DEADLINE = 0.05


def deadline(cycles: int = 200) -> dict[str, Any]:
    """Always by the wall clock. Each bundle is checked against the limits that programs/hard.lp states."""
    inputs = tasks.situations("new", 240, cycles + 1)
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


def shipped_agents(cpu: bool) -> Iterator[dict[str, Any]]:
    for folder in (EXAMPLES / name for name in example_names()):
        samples = [file for suffix in ("oat", "jsonl", "csv") for file in folder.glob(f"sample.{suffix}")]
        if samples and not (folder / "society.toml").exists():
            yield _shipped(folder, samples[0], cpu)


def _shipped(folder: Path, sample: Path, cpu: bool) -> dict[str, Any]:
    """Passes over the agent's sample, each by new agents that have no earlier pass's choices to reuse."""
    situations = list(islice(read_situations(str(sample)), 600))
    modes = {"memory": {}, "store": {}, "plain": {"fast": False}}
    laps: dict[str, list[tuple[float, bool]]] = {mode: [] for mode in modes}
    end = perf_counter() + 4
    with TemporaryDirectory() as stores:
        for turn in range(200):
            for mode, settings in modes.items():
                store = Path(stores, f"{turn}.db") if mode == "store" else None
                with Agent(folder, store, **settings) as agent:
                    loop_of(agent).effectors.clear()
                    loop_of(agent).solver.call(costs.forget)
                    for situation in situations[:40] if mode == "plain" else situations:
                        ms, decision = lap(agent.step, situation, cpu)
                        laps[mode] += [(ms, record_of(decision).reused)] * bool(turn)
            if turn > 2 and perf_counter() > end:
                break
    return {
        "agent": folder.name,
        "cycles": len(laps["memory"]),
        "reused": fmean(reused for _, reused in laps["memory"]),
        "new": median(ms for ms, reused in laps["memory"] if not reused),
        **{
            mode: _typical([ms for ms, _ in found], len(situations))
            for mode, found in laps.items()
            if mode != "plain"
        },
        "plain": _typical([ms for ms, _ in laps["plain"]], len(situations[:40])),
    }


def _typical(times: list[float], length: int) -> float:
    """The mean over the sample's cycles of each one's median over the passes."""
    return fmean(median(times[place::length]) for place in range(length))


def start_up(cpu: bool, rounds: int = 15) -> dict[str, float]:
    """With bytecode cached, as after an install. CPU time covers each command's child processes."""
    commands = {
        "imports": [sys.executable, "-c", "import clingo, lark, click, attrs"],
        "run": [str(Path(sys.executable).with_name("oat")), "run", "crossing"],
    }
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    clock = (lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])) if cpu else perf_counter
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(rounds + 1):
        for name, command in commands.items():
            started = clock()
            subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=environment)
            times[name].append(1000 * (clock() - started))
    return {name: median(found[1:]) for name, found in times.items()}


def historian(seed: int, window: int, store: Path | None = None) -> tuple[Agent, Callable[[Any], Decision]]:
    """An agent, and a function that steps it on two new readings, each with a text never seen before."""
    agent, random = Agent(PROGRAMS / "historian.lp", store, facts=f"memory({window})."), Random(seed)

    def step(_: object) -> Decision:
        readings = [(sensor, random.randrange(1000), f"{random.getrandbits(64):x}") for sensor in range(2)]
        return agent.step(
            [{"@type": "reading", "sensor": s, "level": v, "note": note} for s, v, note in readings]
        )

    return agent, step


def history(cpu: bool) -> dict[str, float]:
    """The median cycle by the length of a full memory window, all of which the rules read."""
    with ExitStack() as stack:
        steps = {}
        for window in (10, 100, 1000):
            agent, steps[str(window)] = historian(1, window)
            stack.enter_context(agent)
            for cycle in range(window + 5):
                steps[str(window)](cycle)
        return {window: median(laps.ms) for window, laps in interleave(steps, range(300), cpu, 2).items()}
