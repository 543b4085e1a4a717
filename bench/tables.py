"""Times loading a CSV table as facts, against stock clingo's load of the same facts. See docs/data.md."""

import random
import tempfile
from pathlib import Path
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


@click.command()
@click.option("--rows", default=100_000)
def main(rows):
    chance = random.Random(0)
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
    print(f"stock clingo    {stock:6.2f} s")
    for label, mark in (("load", marks[0]), ("and first cycle", marks[1])):
        print(f"{label:15} {mark - started:6.2f} s, {(mark - started) / stock:.1f} times")
    print(f"each later cycle {10 * (marks[-1] - marks[1]):5.2f} ms")


if __name__ == "__main__":
    main()
