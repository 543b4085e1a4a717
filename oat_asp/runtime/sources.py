"""The situations that an agent is given in files, or through a pipe."""

from __future__ import annotations

import os
import select
import stat
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from oat_asp.notation.inputs import read_lines, read_situations
from oat_asp.notation.situation import Situation
from oat_asp.notation.survey import survey
from oat_asp.runtime.ordering import in_time_order


def situation_names(paths: Sequence[str]) -> set[str]:
    """The situation names in notation files, which generated names must avoid."""
    files = [path for path in paths if path.lower().endswith(".oat") and os.path.isfile(path)]
    return {name for path in files for name in survey(read_lines(path), path).last_lines}


def is_pipe(path: str) -> bool:
    """Whether this is a pipe, a socket or a terminal, whose input cannot be mended and read again."""
    try:
        return not stat.S_ISREG(os.stat(sys.stdin.fileno() if path == "-" else path).st_mode)
    except (OSError, ValueError, AttributeError):
        return False


def is_live(path: str) -> bool:
    """Whether this is standard input that something is still writing."""
    if path != "-" or not is_pipe(path):
        return False
    watch = select.poll()
    watch.register(sys.stdin.fileno(), select.POLLHUP)
    return not watch.poll(0)


def situations(paths: Sequence[str], warn: Callable[[str], None] = lambda _: None) -> Iterator[Situation]:
    """Every situation in turn: a file's in the order of time, and a pipe's as they come."""
    for path in paths:
        if path == "-" and not is_pipe(path):
            yield from _redirected(warn)
            continue
        yield from (
            read_situations(path) if is_pipe(path) else in_time_order(partial(read_situations, path), warn)
        )


def _redirected(warn: Callable[[str], None]) -> Iterator[Situation]:
    """Standard input that is a file. It is read from the start each time."""
    start = sys.stdin.buffer.tell() if sys.stdin else 0

    def read() -> Iterator[Situation]:
        if sys.stdin:
            sys.stdin.buffer.seek(start)
        yield from read_situations("-")

    return in_time_order(read, warn)
