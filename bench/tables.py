"""Times loading a CSV table as facts, against stock clingo's load of the same facts. See docs/data.md."""

import random
import tempfile
from concurrent.futures import ProcessPoolExecutor
from operator import truediv
from pathlib import Path
from statistics import median
from time import perf_counter

import click
import clingo

from oat_asp import Agent

RULES = """
#include "oat/data.lp".
table("parts.csv", part(text(code), bin, decimal(price, 2))).
proposition(order(text(code))).
attachment("Self", now, 1).
candidate(fetch(Bin)) :- order(_, Code), part(Code, Bin, _).
effect(fetch(Bin), "Self", now, 1, sold) :- order(_, Code), part(Code, Bin, _).
"""


def trial(rows, seed):
    """Seconds for stock clingo, for loading, for that and the first cycle, and for a later cycle."""
    chance = random.Random(seed)
    parts = [(f"P{n:07}", f"bin{chance.randrange(500)}", chance.randrange(10**5)) for n in range(rows)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        lines = (f"{code},{place},{cents / 100:.2f}\n" for code, place, cents in parts)
        (folder / "parts.csv").write_text("Code,Bin,Price\n" + "".join(lines))
        (folder / "facts.txt").write_text("".join('part("{}",{},{}).\n'.format(*part) for part in parts))
        (folder / "agent.lp").write_text(RULES)
        Agent("crossing").close()  # Starts the solver process, as importing clingo is not timed either.

        started = perf_counter()
        control = clingo.Control()
        control.load(str(folder / "facts.txt"))
        control.ground([("base", [])])
        stock = perf_counter() - started

        started = perf_counter()
        with Agent(folder) as agent:
            marks = [perf_counter()]
            for code, place, _ in parts[:101]:
                assert agent.step([{"@type": "order", "code": code}]).primary["arg1"] == place
                marks.append(perf_counter())
    return stock, marks[0] - started, marks[1] - started, (marks[-1] - marks[1]) / 100


@click.command()
@click.option("--rows", default=100_000)
@click.option("--rounds", default=9)
def main(rows, rounds):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        stock, load, first, later = zip(*fresh.map(trial, [rows] * rounds, range(rounds)), strict=True)
    print(f"stock clingo     {median(stock):5.2f} s")
    for label, times in (("load", load), ("and first cycle", first)):
        print(f"{label:16} {median(times):5.2f} s, {median(map(truediv, times, stock)):.1f} times")
    print(f"each later cycle {1000 * median(later):5.2f} ms")


if __name__ == "__main__":
    main()
