"""`oat inspect`."""

from __future__ import annotations

from contextlib import ExitStack
from pathlib import Path

import click

from oat_asp.cli.asking import member_stores, range_options
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.solver.client import start_worker
from oat_asp.stream.store import Stream
from oat_asp.tools.console.output import write_line
from oat_asp.tools.explain.formatting import counted
from oat_asp.tools.inspector.collector import SECONDS, Inspector
from oat_asp.tools.inspector.html import page

_MARK = b'<meta name="generator" content="oat inspect">'


@click.command("inspect")
@click.argument("store", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, allow_dash=True),
    help="The page's file, or - for standard output.  [default: the store's name with .html]",
)
@range_options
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
    with ExitStack() as stack:
        streams = {name: stack.enter_context(Stream(file)) for name, file in member_stores(store).items()}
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
        try:
            target.write_text(page(data), encoding="utf-8")
        except OSError as error:
            raise Fault(f"cannot write the page: {error.strerror}", str(target)) from None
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
    try:
        with target.open("rb") as file:
            start = file.read(400)
    except OSError as error:
        raise Fault(f"cannot write the page: {error.strerror}", str(target)) from None
    if start and _MARK not in start:
        raise Fault(
            "this file is not an inspector's page, so it was left alone; name another with -o", str(target)
        )
