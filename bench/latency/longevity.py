"""Time a cycle and resident memory as a store grows. A process of its own keeps the figures clean.

python -m bench.latency.longevity [CYCLES] [--cpu]
"""

from __future__ import annotations

import json
import sqlite3
from contextlib import closing
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

import click
import psutil

from bench.latency.clock import interleave, lap
from bench.latency.trials import historian

WINDOW = 20


def resident_mb() -> float:
    own = psutil.Process()
    return sum(each.memory_info().rss for each in (own, *own.children(recursive=True))) / 2**20


def longevity(cycles: int, cpu: bool) -> dict[str, Any]:
    """At the end the old agent takes turns with one that continues its store from a tenth of the way."""
    early, span = cycles // 10, cycles // 100
    curve = []
    with TemporaryDirectory() as folder:
        store, copy = Path(folder, "old.db"), Path(folder, "young.db")
        agent, old = historian(1, WINDOW, store)
        for reached in range(span, cycles + 1, span):
            times = [lap(old, None, cpu)[0] for _ in range(span)]
            curve.append({"cycles": reached, "ms": median(times), "mb": resident_mb()})
            if reached == early:
                with closing(sqlite3.connect(store)) as source, closing(sqlite3.connect(copy)) as target:
                    source.backup(target)
        other, young = historian(2, WINDOW, copy)
        with agent, other:
            laps = interleave({"early": young, "late": old}, range(2 * span), cpu, 20, rounds=40)
        size = store.stat().st_size
    return {
        "cycles": cycles,
        "curve": curve,
        "ms": {name: median(found.ms) for name, found in laps.items()},
        "mean_ms": {name: fmean(found.ms) for name, found in laps.items()},
        "mb": {"early": curve[9]["mb"], "late": max(point["mb"] for point in curve[10:])},
        "bytes_a_cycle": size / (cycles + len(laps["late"].ms)),
    }


@click.command()
@click.argument("cycles", type=click.IntRange(100), default=30_000)
@click.option("--cpu", is_flag=True, help="Use CPU time.")
def main(cycles: int, cpu: bool) -> None:
    click.echo(json.dumps(longevity(cycles // 100 * 100, cpu)))


if __name__ == "__main__":
    main()
