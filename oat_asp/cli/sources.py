"""The situations that a command reads, from its INPUT arguments or an example's sample."""

from __future__ import annotations

import os
import select
import stat
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from queue import Empty, Queue
from threading import Thread

import click
from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_lines, read_situations
from oat_asp.notation.situation import Situation
from oat_asp.notation.survey import survey


def input_paths(agent: Path, given: Sequence[str]) -> list[str]:
    """The inputs that were named, or else the agent's own sample."""
    samples = [str(file) for suffix in ("oat", "jsonl", "csv") for file in agent.glob(f"sample.{suffix}")]
    if not given and not samples:
        raise click.UsageError("This agent has no sample. Give an INPUT file, or - for standard input.")
    for path in given:
        if path != "-" and not os.path.exists(path):
            raise Fault("there is no such file", path)
    return list(given) or samples[:1]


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
        lead = 0.0
        for situation in _ticking(tick) if tick else read_situations(path):
            now = time.time()
            if situation.time is None:
                situation = evolve(situation, time=round(now + lead, 3))
            else:
                lead = situation.time - now
            yield situation


def _ticking(tick: float) -> Iterator[Situation]:
    arrivals: Queue[Situation | Exception | None] = Queue(maxsize=100)

    def listen(_stdin: object) -> None:
        """Holds on to standard input, since closing it at exit under a blocked read aborts Python."""
        try:
            for situation in read_situations("-"):
                arrivals.put(situation)
            arrivals.put(None)
        except Exception as error:
            arrivals.put(error)

    Thread(target=listen, args=[sys.stdin], daemon=True).start()
    while True:
        try:
            arrival = arrivals.get(timeout=tick)
        except Empty:
            arrival = Situation()
        if arrival is None:
            return
        if isinstance(arrival, Exception):
            raise arrival
        yield arrival
