"""Interleaved timing. A lap is in wall-clock time or in CPU time, the solver process's included."""

from __future__ import annotations

import os
import resource
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

from attrs import define, field

from oat_asp.solver.client import worker_pid


@define
class Laps:
    """One contender's milliseconds, with what it returned, for the inputs in order."""

    ms: list[float] = field(factory=list)
    results: list[Any] = field(factory=list)


def percentile(values: Sequence[float], rank: int) -> float:
    return sorted(values)[ceil(len(values) * rank / 100) - 1]


def lap(call: Callable[[Any], Any], argument: Any, cpu: bool) -> tuple[float, Any]:
    """CPU time needs Linux. A lap in which the solver process was replaced is taken from the wall clock."""
    worker = worker_pid()
    used = _cpu(worker) if cpu else 0.0
    started = time.perf_counter()
    result = call(argument)
    seconds = time.perf_counter() - started
    return 1000 * (_cpu(worker) - used if cpu and worker == worker_pid() else seconds), result


def _cpu(worker: int) -> float:
    # Linux numbers a process's CPU clock after its id.
    return time.process_time() + time.clock_gettime(~worker << 3 | 2)


def command_ms(command: list[str], cpu: bool) -> tuple[float, str]:
    """A command's time, with its child processes', and its output. Bytecode is cached."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    clock = (lambda: sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])) if cpu else time.perf_counter
    started = clock()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout
    return 1000 * (clock() - started), output


def interleave(
    contenders: Mapping[str, Callable[[Any], Any]],
    inputs: Sequence[Any],
    cpu: bool,
    seconds: float,
    rounds: int = 10,
) -> dict[str, Laps]:
    """Gives every contender the same inputs in order, in turns, so that all meet the same load.

    One that is too slow for its `seconds` gets through fewer inputs: one a round, or one in three rounds.
    """
    laps = {name: Laps() for name in contenders}
    for turn in range(rounds):
        for name, call in contenders.items():
            own = laps[name]
            if turn % 3 and own.ms and own.ms[-1] > 500 * seconds:
                continue
            end = time.perf_counter() + seconds / rounds
            for argument in inputs[len(own.ms) : len(own.ms) + ceil(len(inputs) / rounds)]:
                ms, result = lap(call, argument, cpu)
                own.ms.append(ms)
                own.results.append(result)
                if time.perf_counter() > end:
                    break
    return laps
