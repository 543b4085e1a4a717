"""oat-asp as an engine: the public `Agent.step`, from percepts to decision, with default settings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from bench.latency.peers import PROGRAMS, Choice, Decider
from bench.latency.tasks import Bundles, Pick, Readings, as_facts
from oat_asp import Agent
from oat_asp.cycle.agent import loop_of
from oat_asp.cycle.decision import record_of
from oat_asp.solver import costs


def agent_for(task: Pick | Bundles, **settings: Any) -> Agent:
    rules = "oat_pick.lp" if isinstance(task, Pick) else "oat_bundles.lp"
    return Agent(PROGRAMS / rules, facts=as_facts(task), **settings)


def oat(task: Pick | Bundles, **settings: Any) -> Decider:
    agent = agent_for(task, **settings)

    def decide(readings: Readings) -> Choice:
        decision = agent.step(readings.percepts)
        numbers = [action.get("arg1") for action in (decision.primary, *decision.subordinates)]
        return Choice(
            tuple(n for n in numbers if isinstance(n, int)), decision.optimal, record_of(decision).reused
        )

    return decide


def forgetter(task: Pick | Bundles) -> Callable[[], object]:
    """Drops the searches that agents with these rules could reuse when a change misses the best options."""
    return partial(loop_of(agent_for(task)).solver.call, costs.forget)


def oat_plain(task: Pick | Bundles) -> Decider:
    return oat(task, fast=False)
