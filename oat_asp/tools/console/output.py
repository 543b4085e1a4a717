"""Results go to standard output, and all else to standard error."""

from __future__ import annotations

import sys

import click

from oat_asp.notation.safe import printable

FORMATS = ("text", "oat", "json")


def write_line(text: str) -> None:
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def warn(text: str) -> None:
    click.echo(printable(text), err=True)
