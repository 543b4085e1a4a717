"""`oat set-aside`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import click
from attrs import evolve

from oat_asp.cli.options import format_option, store_argument
from oat_asp.cli.stores import member_stores, open_all
from oat_asp.notation.printer import to_text
from oat_asp.runtime.retrying import choose
from oat_asp.stream.set_aside import SetAsideInput, all_set_aside
from oat_asp.stream.store import Stream
from oat_asp.tools.console.output import warn, write_line, write_lines


@click.command("set-aside")
@store_argument
@format_option()
@click.option("--all", "closed", is_flag=True, help="Include what has been retried or discarded.")
@click.option(
    "--discard", metavar="NUMBER", multiple=True, help="Give this one up. The agent must be stopped."
)
def command(store: Path, form: str, closed: bool, discard: tuple[str, ...]) -> None:
    """List the input that made a cycle fault, and was set aside.

    STORE is an agent's file or a society's folder, where a NUMBER may be MEMBER:NUMBER. Once the rules are
    mended, `oat run AGENT --store STORE --retry NUMBER` runs one again, and `--retry all` runs them all.
    """
    files = member_stores(store)
    with open_all(store) as streams:
        records = {member: all_set_aside(stream) for member, stream in streams.items()}
    for member, record in [each for wanted in discard for each in choose(records, wanted)]:
        with Stream(files[member], write=True) as stream:
            stream.put_notes(evolve(record, state="discarded").notes())
    if discard:
        return
    shown = [(name, one) for name, own in records.items() for one in own if closed or one.state == "waiting"]
    for member, record in shown:
        if form == "json":
            write_line(json.dumps({"member": member, **record.to_json()}))
        else:
            write_lines(_lines(f"{member}:" * store.is_dir(), record))
    if not shown and form == "text":
        warn("Nothing is set aside.")


def _lines(prefix: str, record: SetAsideInput) -> Iterator[str]:
    when = datetime.fromtimestamp(record.time).astimezone().isoformat(timespec="seconds")
    about = [when, record.sender and f"from {record.sender}", record.ids and "hidden from the rules"]
    yield f"{prefix}{record.number}  {', '.join(map(str, filter(None, about)))}, {record.state}"
    yield f"  {record.reason}"
    given = map(to_text, record.situation.propositions) if record.situation else str(record.text).splitlines()
    yield from (f"  {line}" for line in given)
