"""`oat bench`."""

from __future__ import annotations

import json
from collections.abc import Iterable
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from oat_asp.cli.options import format_option, input_paths, no_fast_option, seconds_option
from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault, failing_as
from oat_asp.notation.situation import Situation
from oat_asp.runtime.society.manifest import find_manifest
from oat_asp.runtime.sources import situation_names, situations
from oat_asp.tools.bench.measure import measure
from oat_asp.tools.bench.report import lines, ratios, read_saved
from oat_asp.tools.console.output import write_lines


@click.command("bench")
@click.argument("agent")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1)
@format_option()
@click.option(
    "--cycles", type=click.IntRange(1), default=200, help="Repeat a short input to time this many (200)."
)
@click.option(
    "--rules", type=click.IntRange(0), default=8, help="How many of the costliest rules to name (8)."
)
@click.option("--with-store", is_flag=True, help="Include the cost of a store, in a temporary folder.")
@click.option("--with-effectors", is_flag=True, help="Run the agent's effectors too, in every pass.")
@click.option("--save", metavar="FILE", help="Write the report here as JSON.")
@click.option("--compare", metavar="FILE", help="Show each time as a ratio to a saved run.")
@seconds_option("deadline", "Time for each cycle.")
@no_fast_option
def command(
    agent: str,
    inputs: tuple[str, ...],
    form: str,
    cycles: int,
    rules: int,
    with_store: bool,
    with_effectors: bool,
    save: str | None,
    compare: str | None,
    **settings: float | None,
) -> None:
    """Time an agent's cycles, phase by phase, and name its costliest rules.

    AGENT and INPUT are as for `oat run`. Sensors run, but effectors don't, so a benchmark acts on nothing.
    """
    if find_manifest(agent):
        raise Fault("this is a society; time one member's rules on a file of its input", agent)
    paths = input_paths(find_agent(agent), inputs)
    saved = read_saved(compare) if compare else None
    reserved = situation_names(paths)
    piped = None if all(Path(path).is_file() and path != "-" for path in paths) else list(situations(paths))
    passes = count()

    def start() -> Loop:
        store = Path(folder, f"{next(passes)}.db") if with_store else None
        loop = loop_of(Agent(agent, store, facts="", **settings))
        loop.reserved = reserved
        if not with_effectors:
            loop.effectors.clear()
        return loop

    def given() -> Iterable[Situation]:
        return situations(paths) if piped is None else piped

    with TemporaryDirectory(prefix="oat-bench-") as folder:
        report = measure(start, given, cycles, rules)
    shown = report | {"ratios": ratios(report, saved)} if saved else report
    write_lines([json.dumps(shown)] if form == "json" else lines(shown))
    if save:
        with failing_as("cannot save the run", save):
            Path(save).write_text(json.dumps(report, indent=1) + "\n", encoding="utf-8")
