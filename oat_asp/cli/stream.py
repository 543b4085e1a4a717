"""`oat stream`."""

from __future__ import annotations

import json

import click

from oat_asp.cli.views import FORMATS, View
from oat_asp.notation.jsonform import to_json
from oat_asp.stream.store import Stream


@click.command("stream")
@click.argument("file")
@click.option("--format", "form", type=click.Choice(FORMATS), default="oat", help="How to print it.")
@click.option("--from", "first", type=click.IntRange(1), default=1, metavar="CYCLE", help="The first cycle.")
@click.option("--to", "last", type=click.IntRange(1), metavar="CYCLE", help="The last cycle.")
def command(file: str, form: str, first: int, last: int | None) -> None:
    """Print a stored stream. In JSON, each proposition takes one line."""
    view = View(form)
    with Stream(file) as stream:
        for cycle in stream.cycles(first, last):
            if form == "json":
                view.write("\n".join(json.dumps(to_json(each)) for each in cycle.propositions))
            else:
                view.show(cycle)
    view.finish()
