"""Gives the on-call agent its sensor."""

from oat_asp import Agent

from .watch import Watch


def setup(agent: Agent) -> None:
    watch = Watch()
    watch.restore(agent.history("row"), agent.history("reporting"))
    agent.add_sensor(watch)
