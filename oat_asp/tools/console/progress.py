"""A progress bar on standard error, for long files on a terminal."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import click

from oat_asp.notation.inputs import count_situations
from oat_asp.tools.console.output import write_line

_LONG = 500


@contextmanager
def progress(paths: Sequence[str]) -> Iterator[tuple[Callable[[], None], Callable[[str], None]]]:
    """Gives a function that counts a cycle, and one that prints a line clear of the bar."""
    total = sum(count_situations(path) or 0 for path in paths) if sys.stderr.isatty() else 0
    if total < _LONG:
        yield lambda: None, write_line
        return

    def write(text: str) -> None:
        if sys.stdout.isatty():
            click.echo("\r\033[K", err=True, nl=False)
        write_line(text)

    steps = max(total // 200, 1)
    with click.progressbar(
        length=total, label="cycles", show_pos=True, file=sys.stderr, update_min_steps=steps
    ) as bar:
        yield lambda: bar.update(1), write
