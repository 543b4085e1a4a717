"""`oat prune`."""

from __future__ import annotations

from contextlib import closing
from pathlib import Path

import click

from oat_asp.cli.options import store_argument
from oat_asp.cli.stores import member_stores
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.notation.times import read_time
from oat_asp.runtime.local import outbox_of
from oat_asp.runtime.society.message_log import open_folder
from oat_asp.service.delivery.ledger import OUTBOX
from oat_asp.service.session_index import SessionIndex
from oat_asp.stream.database import open_database
from oat_asp.tools.console.output import write_line
from oat_asp.tools.pruning import Pruned, prune_agent, prune_society


@click.command("prune")
@store_argument
@click.option("--before", metavar="TIME", required=True, help="A date, or seconds on the agent's clock.")
@click.option(
    "--archive",
    metavar="FILE",
    type=click.Path(path_type=Path),
    required=True,
    help="Where old cycles go; a folder for a society. The last archive may be given again.",
)
def command(store: Path, before: str, archive: Path) -> None:
    """Move old cycles to an archive, which `oat why` and `oat stream` read like any store.

    What stands, what that rests on and what the rules can still see are kept. The agent must be stopped.
    """
    try:
        time, _ = read_time(before)
    except Fault as fault:
        raise click.BadParameter(fault.cause, param_hint="--before") from None
    if (store / "sessions.index").exists():
        _prune_sessions(store, time, archive)
    elif store.is_dir():
        for pruned in prune_society(member_stores(store), store, time, archive, _undelivered(store)):
            _tell(pruned)
    else:
        _tell(prune_agent(store, time, archive, _undelivered(store)))


def _prune_sessions(store: Path, before: float, archive: Path) -> None:
    """Each session's archive has the same place in its folder as the stream has in the store."""
    if archive.resolve().is_relative_to(store.resolve()):
        raise Fault("the archive cannot go inside the store", str(archive))
    with closing(SessionIndex(store)):
        for file in sorted(store.glob("*/*.db")):
            folder = open_folder(open_folder(archive) / file.parent.name)
            _tell(prune_agent(file, before, folder / file.name, _undelivered(file)))


def _undelivered(store: Path) -> int | None:
    """How far the slowest webhook has come, if there is one."""
    if not (outbox := outbox_of(store)).exists():
        return None
    with closing(open_database(outbox, OUTBOX)) as database:
        [(least,)] = database.execute("SELECT min(major) FROM progress")
    return None if least is None else max(int(least), 1)


def _tell(pruned: Pruned) -> None:
    kept = f", and kept {pruned.kept:,} old ones that are still needed" if pruned.kept else ""
    write_line(printable(f"{pruned.file}: moved {pruned.moved:,} {pruned.things} to the archive{kept}"))
