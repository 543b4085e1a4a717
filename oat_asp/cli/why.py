"""`oat why`."""

from __future__ import annotations

from pathlib import Path

import click

from oat_asp.cli.options import format_option, full_option, member_option, store_argument
from oat_asp.cli.stores import open_one, tell
from oat_asp.tools.explain.account import DEPTH, LIMIT, why


@click.command("why")
@store_argument
@click.argument("id")
@format_option()
@member_option
@full_option
@click.option("--depth", type=click.IntRange(0), default=DEPTH, show_default=True, help="Most levels shown.")
@click.option("--limit", type=click.IntRange(1), default=LIMIT, show_default=True, help="Most steps shown.")
def command(store: Path, id: str, form: str, member: str | None, full: bool, depth: int, limit: int) -> None:
    """Say why in plain sentences, then show the chain, the scores and the vetoes.

    ID is an id as `oat run` prints it, such as S3.a1. A cycle's number, or `last`, asks about its decision.
    """
    with open_one(store, member) as stream:
        tell(why(stream, id, depth, limit, full), form)
