"""`oat commitments`."""

from __future__ import annotations

import json
from pathlib import Path

import click

from oat_asp.cli.options import format_option, store_argument
from oat_asp.cli.stores import open_all
from oat_asp.conversations.commitments import commitments


@click.command("commitments")
@store_argument
@format_option()
@click.option("--all", "settled", is_flag=True, help="Include those that are settled.")
@click.option("--overdue", is_flag=True, help="Only those whose deadline was missed.")
@click.option("--party", metavar="NAME", help="Only those that this party owes or is owed.")
def command(store: Path, form: str, settled: bool, overdue: bool, party: str | None) -> None:
    """Show who owes what to whom, and what is overdue, as of the last cycle.

    STORE is an agent's file or a society's folder. In JSON, each commitment takes one line.
    """
    with open_all(store) as streams:
        found = commitments(streams, settled=settled)
    shown = [one for one in found if one.breached or not overdue]
    if party:
        shown = [one for one in shown if party.casefold() in (one.debtor.casefold(), one.creditor.casefold())]
    for one in shown:
        click.echo(json.dumps(one.to_json()) if form == "json" else str(one))
    if not shown and form == "text":
        click.echo("No commitments." if settled or found else "No open commitments.", err=True)
