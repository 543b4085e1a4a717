"""`oat why-not`."""

from __future__ import annotations

from pathlib import Path

import click

from oat_asp.cli.options import format_option, full_option, member_option, store_argument
from oat_asp.cli.stores import open_one, tell
from oat_asp.tools.explain.absence import SEARCH_SECONDS, why_not


@click.command("why-not")
@store_argument
@click.argument("cycle")
@click.argument("action")
@format_option()
@member_option
@full_option
@click.option(
    "--seconds",
    type=click.IntRange(0, 3600),
    default=int(SEARCH_SECONDS),
    show_default=True,
    help="How long to look for the smallest change of weight or set of critics.",
)
def command(
    store: Path, cycle: str, action: str, form: str, member: str | None, full: bool, seconds: int
) -> None:
    """Say why an action was not done: never a candidate, vetoed, or outscored.

    CYCLE is a number, a situation's name or `last`. ACTION is a term, or part of one: cross, speak,
    'speak(Passenger, warning)', 'speak(to: Passenger)', 'go(_, fast)'.
    """
    with open_one(store, member) as stream:
        tell(why_not(stream, cycle, action, seconds=seconds, full=full), form)
