"""`oat verify`."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf

import click

from oat_asp.cli.options import format_option
from oat_asp.solver.client import start_worker
from oat_asp.tools.console.output import write_lines
from oat_asp.tools.verify.margins import margins
from oat_asp.tools.verify.report import lines_of, to_json
from oat_asp.tools.verify.search import Limits
from oat_asp.tools.verify.subject import read_subject
from oat_asp.tools.verify.verdict import verify

_CYCLES, _TICKS, _SECONDS = 8, 40, 45


@click.command("verify")
@click.argument("agent", default=".")
@click.option(
    "--cycles",
    type=click.IntRange(1, 1000),
    metavar="N",
    help=f"The longest run. The default is {_CYCLES}, or {_TICKS} for a society.",
)
@click.option("--percepts", type=click.IntRange(0, 20), default=2, metavar="M", help="The most in one cycle.")
@click.option(
    "--search",
    "kind",
    type=click.Choice(["auto", "exhaustive", "sampled"]),
    default="auto",
    help="Name one for the same verdict on any machine. auto samples if not all runs fit the time.",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0.1, 1e6),
    metavar="S",
    help=f"The time for a search. The default is {_SECONDS}, or no limit if --search names one.",
)
@click.option("--runs", type=click.IntRange(1), default=2000, metavar="N", help="The largest sample.")
@click.option("--seed", type=int, default=0, help="Another seed gives another sample.")
@click.option(
    "--weights", is_flag=True, help="If nothing breaks, say how far each attachment weight may move."
)
@format_option()
def command(
    agent: str,
    cycles: int | None,
    percepts: int,
    kind: str,
    seconds: float | None,
    runs: int,
    seed: int,
    weights: bool,
    form: str,
) -> None:
    """Search for input that breaks a property in a .verify file, faults a cycle or blocks one.

    If there is some, it prints a scenario that fails under oat test, and exits 1. AGENT is a rule file, a
    folder, a society or a shipped example's name. The default is this folder.
    """
    start_worker()
    subject = read_subject(agent)
    cycles = cycles or (_TICKS if subject.is_society else _CYCLES)
    limits = Limits(cycles, percepts, seconds or (_SECONDS if kind == "auto" else inf), runs, seed, kind)
    with _bar("searching") as progress:
        verdict = verify(subject, limits, progress)
    found = []
    if weights and verdict.passed:
        with _bar("moving weights") as progress:
            found = list(margins(subject, limits, progress))
    write_lines([json.dumps(to_json(verdict, found))] if form == "json" else lines_of(verdict, found))
    sys.exit(0 if verdict.passed else 1)


@contextmanager
def _bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that moves a progress bar to a share of its length."""
    with click.progressbar(length=100, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        yield lambda share: bar.update(more) if (more := int(100 * share) - bar.pos) > 0 else None
