"""`oat examples`."""

from __future__ import annotations

import re
from pathlib import Path

import click

from oat_asp.shipped import EXAMPLES, RULES, example_names, library_names


@click.command("examples")
@click.option("--libraries", is_flag=True, help="List the rule libraries instead, each with its file.")
def command(libraries: bool) -> None:
    """List the shipped examples. `oat run NAME` runs one, and `oat new FOLDER --from NAME` copies it."""
    if libraries:
        width = max(map(len, library_names()))
        for name in library_names():
            click.echo(f"{name:{width}}  {RULES / name.removeprefix('oat/')}")
        return
    width = max(map(len, example_names()))
    for name in example_names():
        kind = "society" if (EXAMPLES / name / "society.toml").is_file() else "agent"
        click.echo(f"{name:{width}}  {kind:7}  {_summary(EXAMPLES / name)}")


def _summary(folder: Path) -> str:
    """The first sentence of its README, or else of its opening comment."""
    readme = folder / "README.md"
    if readme.is_file():
        text = readme.read_text("utf-8").split("\n\n")[1]
    else:
        text = (
            [*folder.glob("society.toml"), *sorted(folder.glob("*.lp"))][0].read_text("utf-8").lstrip("#% ")
        )
    return " ".join(re.split(r"(?<=\.)\s", text)[0].split())
