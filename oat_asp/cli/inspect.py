"""`oat inspect`."""

from __future__ import annotations

from pathlib import Path

import click

from oat_asp.cli.options import from_option, store_argument, to_option
from oat_asp.cli.stores import open_all
from oat_asp.errors import Fault, failing_as
from oat_asp.notation.safe import printable
from oat_asp.solver.client import start_worker
from oat_asp.tools.console.output import write_line
from oat_asp.tools.explain.formatting import counted
from oat_asp.tools.inspector.collector import SECONDS, Inspector
from oat_asp.tools.inspector.html import page

_MARK = b'<meta name="generator" content="oat inspect">'


@click.command("inspect")
@store_argument
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, allow_dash=True),
    help="The page's file, or - for standard output.  [default: the store's name with .html]",
)
@from_option
@to_option
@click.option(
    "--seconds",
    type=click.IntRange(0, 86400),
    default=SECONDS,
    show_default=True,
    help="How long to spend finding each cycle's rules and rivals, speech first.",
)
def command(store: Path, output: Path | None, first: int | None, last: int | None, seconds: int) -> None:
    """Write one HTML page that shows a store, and that works offline.

    STORE is an agent's file or a society's folder. Without --from, the page has all speech, and the
    latest 2,000 cycles whole.
    """
    start_worker()
    with open_all(store) as streams:
        length = max(stream.length for stream in streams.values())
        if first and first > min(last or length, length):
            raise Fault(f"no cycle is in that range; the store has cycles 1 to {length}", str(store))
        target = output or store.parent / f"{store.resolve().stem}.html"
        if str(target) != "-":
            _check(target, chosen=output is not None)
        data = Inspector(streams, store.resolve().name).whole(first, last, seconds)
    if str(target) == "-":
        write_line(page(data))
    else:
        with failing_as("cannot write the page", target):
            target.write_text(page(data), encoding="utf-8")
        write_line(printable(str(target)))
    if not first and (start := max(member["first"] for member in data["members"])) > 1:
        click.echo(
            f"Before cycle {start:,} the page has only speech; --from and --to choose other cycles.", err=True
        )
    if data["untraced"]:
        lacking = counted(data["untraced"], "cycle has its chain", "cycles have their chains")
        click.echo(f"{lacking} without rules and rivals; raise --seconds, or narrow the range.", err=True)


def _check(target: Path, chosen: bool) -> None:
    """Only an earlier page is replaced, or an HTML file that the user named."""
    if not target.is_file() or (chosen and target.suffix.lower() in (".html", ".htm")):
        return
    with failing_as("cannot write the page", target), target.open("rb") as file:
        start = file.read(400)
    if start and _MARK not in start:
        raise Fault(
            "this file is not an inspector's page, so it was left alone; name another with -o", str(target)
        )
