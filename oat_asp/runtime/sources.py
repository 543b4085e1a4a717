"""The situations that an agent is given in files, or on standard input."""

from __future__ import annotations

import os
import select
import stat
import sys
from collections.abc import Iterator, Sequence

from attrs import evolve

from oat_asp.notation.inputs import read_lines, read_situations
from oat_asp.notation.situation import Situation
from oat_asp.notation.survey import survey
from oat_asp.runtime.arrivals import arrivals
from oat_asp.runtime.clock import Clock


def situation_names(paths: Sequence[str]) -> set[str]:
    """The situation names in notation files, which generated names must avoid."""
    files = [path for path in paths if path.lower().endswith(".oat") and os.path.isfile(path)]
    return {name for path in files for name in survey(read_lines(path), path).last_lines}


def is_live(path: str) -> bool:
    """Whether this is standard input that something is still writing."""
    if path != "-":
        return False
    try:
        descriptor = sys.stdin.fileno()
    except (OSError, ValueError):
        return False
    watch = select.poll()
    watch.register(descriptor, select.POLLHUP)
    return not stat.S_ISREG(os.fstat(descriptor).st_mode) and not watch.poll(0)


def situations(paths: Sequence[str], tick: float | None = None) -> Iterator[Situation]:
    """Every situation in turn. One from a live source that has no time takes the clock's.

    With a `tick`, a live source that stays quiet for that many seconds gives an empty situation.
    """
    for path in paths:
        if not is_live(path):
            yield from read_situations(path)
            continue
        clock, given = Clock(), read_situations(path)
        for arrival in arrivals(given, tick) if tick else given:
            situation = arrival or Situation()
            if situation.time is None:
                situation = evolve(situation, time=clock.now)
            else:
                clock.set(situation.time)
            yield situation
