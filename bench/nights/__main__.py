"""Plays seeded nights with storms, flaps, silences, duplicates, lost resolves, receiver outages and restarts.

    python -m bench.nights [--nights 1000] [--first 0] [--show]

It exits 1 if a critical outage was not told within a minute, an all clear came while one still fired, or a
message came over and over.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import click

from .judge import judge
from .play import Shift
from .world import make_night

FAILURES = ("not told", "false all clears", "said over and over")


@click.command()
@click.option("--nights", default=1000)
@click.option("--first", default=0, help="The first night's seed.")
@click.option("--agent", default="oncall", help="A copy of oncall, to try other weights.")
@click.option("--show", is_flag=True, help="Print each message that was received.")
def main(nights: int, first: int, agent: str, show: bool) -> None:
    total: Counter[str] = Counter()
    for seed in range(first, first + nights):
        night = make_night(seed)
        with tempfile.TemporaryDirectory() as folder:
            log = Shift(night, seed, agent, Path(folder, "oncall.db")).play()
        tally, failures = judge(night, log)
        total += tally + Counter(f"nights with {feature}" for feature in night.features)
        for message in log.received if show else ():
            print(f"{message.time:7.0f} s  {message.person} ({message.type}): {message.words}")
        for failure in failures:
            print(f"night {seed}: {failure}", flush=True)
    for name in sorted({*total, *FAILURES}):
        print(f"{total[name]:8,}  {name.replace('_', ' ')}")
    sys.exit(any(total[name] for name in FAILURES))


main()
