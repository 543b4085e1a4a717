"""`oat backup`."""

from __future__ import annotations

from pathlib import Path

import click

from oat_asp.cli.options import store_argument
from oat_asp.stream.backup import back_up


@click.command("backup")
@store_argument
@click.argument("copy", type=click.Path(path_type=Path))
def command(store: Path, copy: Path) -> None:
    """Copy a store whole, even while it is in use.

    STORE is an agent's file, which is copied with its outbox, or a society's folder. COPY must be new.
    To restore it, run the agent with --store COPY.
    """
    back_up(store, copy)
