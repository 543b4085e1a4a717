"""Results go to standard output, and all else to standard error."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import click

from oat_asp.notation.safe import printable


def write_line(text: str) -> None:
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def write_lines(lines: Iterable[str]) -> None:
    """Writes lines that may hold a user's text, safely for a terminal."""
    for line in lines:
        write_line(printable(line))
