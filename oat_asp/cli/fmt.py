"""`oat fmt`."""

from __future__ import annotations

import sys

import click

from oat_asp.notation.inputs import STANDARD_INPUT, read_lines
from oat_asp.notation.printer import format_file


@click.command("fmt")
@click.argument("file")
def command(file: str) -> None:
    """Print a file of the notation in canonical form. Only its syntax is checked."""
    sys.stdout.write(format_file("".join(read_lines(file)), STANDARD_INPUT if file == "-" else file))
