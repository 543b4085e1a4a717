"""`oat new`."""

from __future__ import annotations

import shlex
from pathlib import Path

import click

from oat_asp.errors import Fault, failing_as
from oat_asp.notation.safe import printable
from oat_asp.shipped import EXAMPLES, example_names

_STARTER = "_new"


@click.command("new")
@click.argument("name")
@click.option("--from", "example", type=click.Choice(example_names()), help="Copy this shipped example.")
def command(name: str, example: str | None) -> None:
    """Make a working agent, with a sample and passing scenarios, in the new or empty folder NAME."""
    source, folder = EXAMPLES / (example or _STARTER), Path(name)
    files = [file for file in sorted(source.rglob("*")) if file.is_file() and file.suffix != ".pyc"]
    with failing_as("cannot write here", name):
        if folder.exists() and (not folder.is_dir() or any(folder.glob("[!.]*"))):
            raise Fault("this already exists; choose another name, or an empty folder", name)
        stem = folder.resolve().name.lstrip(".") or "agent"
        for file in files:
            is_renamed = example is None and file.stem == "agent"
            copy = folder / (stem + file.suffix if is_renamed else file.relative_to(source))
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(file.read_bytes())
            click.echo(printable(str(copy)))
    click.echo(printable("Try: oat run {0}, oat check {0}, oat test {0}".format(shlex.quote(name))), err=True)
