"""The oncall agent on the Numenta Anomaly Benchmark: its score, its sensor's alone, and its speed.

usage: python bench/oncall.py NAB_FOLDER [--sweep]

The folder holds `windows.json`, which maps each file under `data/` to its labelled windows.
"""

from __future__ import annotations

import argparse
import importlib
import json
import math
import os
import random
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

import clingo
from attrs import frozen

from oat_asp.notation.inputs import read_situations
from oat_asp.shipped import EXAMPLES

sys.path.append(str(EXAMPLES.parent))
novelty = importlib.import_module("examples.oncall.novelty")

OAT = str(Path(sys.executable).with_name("oat"))
THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.8)
SOLVES_A_SERIES = 40
HOLD_OFF = 12
VARIANTS: dict[str, tuple[Any, ...]] = {
    "SPANS": ((1, 3, 9), (1, 4, 16), (1, 8, 32)),
    "HISTORY": (2000, 4000, 16000),
    "DAILY": (0, 0.2, 0.8),
    "RECORD": (1, 4),
    "LAG": (1, 8),
    "MATURE": (100, 500),
}


@frozen
class Series:
    """Readings with their times, and the labelled windows as ranges of rows."""

    path: Path
    readings: list[tuple[float, float]]
    windows: list[range]

    @property
    def probation(self) -> int:
        return min(len(self.readings) * 15 // 100, 750)

    @property
    def scored_windows(self) -> list[range]:
        return [window for window in self.windows if window[-1] >= self.probation]


@frozen
class Tally:
    points: float
    found: int
    windows: int
    false_alarms: int


def load(folder: Path) -> list[Series]:
    found = []
    for name, labels in json.loads((folder / "windows.json").read_text()).items():
        rows = list(read_situations(str(folder / "data" / name)))
        stamps = [str(row.stamp).replace("T", " ") for row in rows]
        windows = [range(stamps.index(first[:19]), stamps.index(last[:19]) + 1) for first, last in labels]
        readings = [(float(row.propositions[0]["value"]), row.time or 0.0) for row in rows]
        found.append(Series(folder / "data" / name, readings, windows))
    return found


def tally(series: Series, alarms: list[int]) -> Tally:
    """The benchmark's standard profile: up to 1 for a window found, -1 if missed, -0.11 a false alarm."""
    alarms = [row for row in alarms if row >= series.probation]
    points, found = 0.0, 0
    for window in series.scored_windows:
        first = next((row for row in alarms if row in window), None)
        found += first is not None
        points += (
            -1 if first is None else math.tanh(2.5 * (window.stop - first) / len(window)) / math.tanh(2.5)
        )
    stray = [row for row in alarms if not any(row in window for window in series.windows)]
    for row in stray:
        lateness = min(((row - w[-1]) / (len(w) - 1) for w in series.windows if w[-1] < row), default=9)
        points -= 0.11 * (math.tanh(2.5 * lateness) if lateness <= 3 else 1)
    return Tally(points, found, len(series.scored_windows), len(stray))


def score(tallies: list[Tally]) -> float:
    return 50 + 50 * sum(each.points for each in tallies) / sum(each.windows for each in tallies)


def report(label: str, tallies: list[Tally]) -> None:
    found, windows = sum(each.found for each in tallies), sum(each.windows for each in tallies)
    false_alarms = sum(each.false_alarms for each in tallies)
    print(f"{label:48} {score(tallies):5.1f}   {found}/{windows} found, {false_alarms} false alarms")


def surprises(series: Series) -> list[float]:
    sensor = novelty.Novelty(series.readings[0][0])
    return [sensor.surprise(*reading) for reading in series.readings]


def crossings(values: list[float], threshold: float, hold_off: int) -> list[int]:
    """The rows at or over the threshold, but for those within `hold_off` rows of another."""
    rows = [row for row, value in enumerate(values) if value >= threshold]
    return [row for row, before in zip(rows, [-math.inf, *rows], strict=False) if row - before > hold_off]


def run_agent(series: Series) -> tuple[list[int], float]:
    """The rows with a warning, and the processor seconds of the command and its solver process."""
    before = os.times()
    command = [OAT, "run", "oncall", str(series.path), "--format", "json"]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    after = os.times()
    spoken = ([action.get("type") for action in json.loads(line)["subordinates"]] for line in lines)
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return [row for row, types in enumerate(spoken) if "warning" in types], seconds


def fresh_solve(program: str) -> float:
    started = time.process_time()
    control = clingo.Control(["--warn=none"])
    control.add("base", [], program)
    control.ground([("base", [])])
    assert control.solve().satisfiable
    return time.process_time() - started


def measure(data: list[Series]) -> None:
    command = [OAT, "export", "oncall", str(data[0].path)]
    program = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    tallies, ours, theirs = [], 0.0, 0.0
    for series in data:
        alarms, seconds = run_agent(series)
        tallies.append(tally(series, alarms))
        ours += seconds
        theirs += len(series.readings) * statistics.median(
            fresh_solve(program) for _ in range(SOLVES_A_SERIES)
        )
    report("agent", tallies)
    sensed = [(series, surprises(series)) for series in data]
    for label, hold_off in (("every row", 0), (f"then {HOLD_OFF} calm rows", HOLD_OFF)):
        for threshold in THRESHOLDS:
            tallies = [tally(series, crossings(values, threshold, hold_off)) for series, values in sensed]
            report(f"sensor at {threshold} or more, {label}", tallies)
    rows = sum(len(series.readings) for series in data)
    print(f"{rows:,} rows: {1e6 * ours / rows:.0f} µs each, against {1e6 * theirs / rows:.0f} µs", end=" ")
    print(f"for a fresh solve, a ratio of {ours / theirs:.3f}")


def sweep(data: list[Series]) -> None:
    """Changes one constant of the sensor at a time, then picks constants and threshold on other series."""
    changes = [(name, value) for name, values in VARIANTS.items() for value in values]
    settings = []
    for name, value in [("SPANS", novelty.SPANS), *changes]:
        with patch.object(novelty, name, value):
            sensed = [(series, surprises(series)) for series in data]
        for threshold in THRESHOLDS:
            settings.append([tally(each, crossings(values, threshold, HOLD_OFF)) for each, values in sensed])
        print(
            f"{name} = {value}".ljust(24), *(f"{score(each):5.1f}" for each in settings[-len(THRESHOLDS) :])
        )
    chance, scores = random.Random(0), []
    for _ in range(100):
        order, held_out = chance.sample(range(len(data)), len(data)), []
        for fold in (order[start::5] for start in range(5)):
            rest = [n for n in order if n not in fold]
            best = max(settings, key=lambda tallies: sum(tallies[n].points for n in rest))
            held_out += [best[n] for n in fold]
        scores.append(score(held_out))
    print(f"five-fold cross-validation by series: {statistics.mean(scores):.1f}")
    resampled = [score(chance.choices(settings[1], k=len(data))) for _ in range(1000)]
    print(f"standard deviation over resampled series: {statistics.stdev(resampled):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sweep", action="store_true", help="vary the sensor's constants instead")
    arguments = parser.parse_args()
    (sweep if arguments.sweep else measure)(load(arguments.folder))
