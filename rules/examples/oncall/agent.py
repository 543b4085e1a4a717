"""Gives the on-call agent its sensor."""

from oat_asp import Agent

from .novelty import HISTORY
from .watch import Watch


def setup(agent: Agent) -> None:
    agent.add_sensor(Watch(), warm_up=2 * HISTORY)
