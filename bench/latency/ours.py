"""oat-asp as an engine: the public `Agent.step` or `oat run`, with default settings."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from bench.latency.clock import command_ms
from bench.latency.peers import PROGRAMS, Choice, Decider
from bench.latency.tasks import Bundles, Pick, Readings, as_facts
from oat_asp import Agent


def oat(task: Pick | Bundles, **settings: Any) -> Decider:
    """Readings that stand are given only when they change."""
    stands = isinstance(task, Pick) and task.standing
    facts = as_facts(task) + "\nstanding(reading, sensor)." * stands
    rules = "oat_pick.lp" if isinstance(task, Pick) else "oat_bundles.lp"
    agent = Agent(PROGRAMS / rules, facts=facts, **settings)

    def decide(readings: Readings) -> Choice:
        decision = agent.step(readings.news if stands else readings.percepts)
        numbers = [action.get("arg1") for action in (decision.primary, *decision.subordinates)]
        return Choice(tuple(n for n in numbers if isinstance(n, int)), decision.optimal)

    return decide


def oat_plain(task: Pick | Bundles) -> Decider:
    return oat(task, fast=False)


def through_oat_run(task: Pick, inputs: list[Readings], cpu: bool) -> tuple[float, list[Choice]]:
    """The milliseconds that each further line of JSON adds to `oat run`, and the choices that it printed."""
    with TemporaryDirectory() as folder:
        rules, times = Path(folder, "agent.lp"), []
        rules.write_text((PROGRAMS / "oat_pick.lp").read_text() + as_facts(task))
        for count in (2, len(inputs)):
            lines = Path(folder, f"{count}.jsonl")
            lines.write_text("".join(f"{json.dumps(each.percepts)}\n" for each in inputs[:count]))
            command = [
                str(Path(sys.executable).with_name("oat")),
                "run",
                str(rules),
                str(lines),
                "--format",
                "json",
            ]
            runs = [command_ms(command, cpu) for _ in range(2)]
            times.append(min(ms for ms, _ in runs))
    choices = [Choice((json.loads(line)["primary"]["arg1"],)) for line in runs[0][1].splitlines()]
    return (times[1] - times[0]) / (len(inputs) - 2), choices
