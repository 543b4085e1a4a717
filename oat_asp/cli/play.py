"""`oat play`."""

from __future__ import annotations

import json
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import click
from attrs import asdict

from oat_asp.cli.lint_on_load import check_loop
from oat_asp.cli.options import format_option
from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.errors import Fault
from oat_asp.tools.console.output import warn


@click.command("play")
@click.argument("path", metavar="AGENT")
@click.argument("name", metavar="ENV")
@click.option("--episodes", type=click.IntRange(1), default=1, show_default=True)
@click.option(
    "--seed", type=click.IntRange(0), default=0, help="Episode i, from 0, is reset with this plus i."
)
@click.option(
    "--with", "arguments", multiple=True, metavar="KEY=VALUE", help="An argument of the environment."
)
@click.option("--store", type=Path, help="Keep the stream, and all that is learnt, in this file.")
@click.option("--plot", "picture", type=Path, help="Save the learning curve, as .png, .svg or .pdf.")
@format_option()
def command(
    path: str,
    name: str,
    episodes: int,
    seed: int,
    arguments: tuple[str, ...],
    store: Path | None,
    picture: Path | None,
    form: str,
) -> None:
    """Run an agent in a Gymnasium environment, such as `oat play learner FrozenLake-v1 --episodes 500`."""
    try:
        from oat_asp.tools.play.environment import make_environment
        from oat_asp.tools.play.episodes import EpisodeRunner
        from oat_asp.tools.play.report import plot, table
    except ModuleNotFoundError as error:
        raise Fault(f"oat play needs {error.name}; install oat-asp with the extra gym") from None
    if picture and (picture.suffix.lower() not in (".png", ".svg", ".pdf") or not picture.parent.is_dir()):
        raise Fault("the plot must be a .png, .svg or .pdf file in a folder that exists", str(picture))
    results = []
    with closing(make_environment(name, arguments)) as environment, Agent(path, store) as agent:
        check_loop(loop_of(agent))
        runner = EpisodeRunner(agent, environment, warn)
        hidden = not sys.stderr.isatty() or (form == "json" and sys.stdout.isatty())
        bar = partial(click.progressbar, label="episodes", show_pos=True, file=sys.stderr, hidden=hidden)
        with bar(range(episodes)) as numbers:
            for number in numbers:
                results.append(runner.play(seed + number))
                if form == "json":
                    click.echo(json.dumps({"episode": number} | asdict(results[-1])))
    if form == "text":
        click.echo("\n".join(table(results)))
    if picture:
        plot(results, f"{path} in {name}", picture)
