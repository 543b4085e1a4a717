"""`oat export`."""

from __future__ import annotations

from contextlib import closing

import click

from oat_asp.cli.options import input_paths
from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.observe import observe
from oat_asp.cycle.orient import orient
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault
from oat_asp.runtime.sources import situations
from oat_asp.solver.export import export
from oat_asp.tools.console.output import write_line


@click.command("export")
@click.argument("agent")
@click.argument("file", metavar="[INPUT]", required=False)
def command(agent: str, file: str | None) -> None:
    """Print the first cycle as one program that stock clingo solves to the same choice."""
    paths = input_paths(find_agent(agent), [file] if file else [])
    situation = next(situations(paths), None)
    if situation is None:
        raise Fault("this input holds no situation", paths[0])
    with closing(loop_of(Agent(agent))) as loop:
        cycle, seen = observe(situation, loop.memory, loop.plugins, loop.extensions_for)
        orientation = orient(cycle, loop.memory, loop.settings, seen)
        write_line(loop.solver.call(export, orientation.problem, orientation.consult))
