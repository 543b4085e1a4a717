"""How many slips `oat check` finds in the shipped examples, and what its checks add to loading them.

Each trial swaps two letters in one lowercase name, or drops one argument, in one rule of an example.
Such a change may be harmless, as in a Because, so the share that is found is a lower bound.
"""

import random
import re
import shutil
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from oat_asp.shipped import EXAMPLES, example_names
from oat_asp.solver.client import Solver
from oat_asp.solver.source import read_sources
from oat_asp.tools.check.agents import check
from oat_asp.tools.check.report import review
from oat_asp.tools.check.statements import code, spans_at


def slips(text):
    """Each kind of slip, with its line and the text that has it."""
    for number, line in enumerate(code(text).split("\n"), 1):
        bare = re.sub(r'"[^"]*"', lambda found: " " * len(found[0]), line)
        if line.startswith(("#", "proposition")):
            continue
        for word in re.finditer(r"\b[a-z]\w{3,}(\()?", bare):
            before, at = bare[: word.start()], word.start() + 1
            outermost = before.count("(") == before.count(")")
            if line[at] != line[at + 1] and word[0] != "none":
                kind = "predicate" if outermost else "constant or function"
                yield kind, number, line[:at] + line[at + 1] + line[at] + line[at + 2 :]
            if outermost and (last := re.match(r"[^()]*(, \w+)\)", bare[word.end() :])) and word[1]:
                yield "arity", number, line[: word.end() + last.start(1)] + line[word.end() + last.end(1) :]


def trial(file, number, line):
    text = file.read_text()
    lines = text.split("\n")
    file.write_text("\n".join([*lines[: number - 1], line, *lines[number:]]))
    findings = check(str(file.parent))
    file.write_text(text)
    span = spans_at(text, number)[0]
    here = any(each.file == str(file) and span.first <= (each.line or 0) <= span.last for each in findings)
    return findings, here


def cost(name):
    """The time of the checks over that of compiling, each the least of three."""
    compiling, checking = [], []
    for n in range(3):
        started = time.perf_counter()
        solver = Solver(read_sources(EXAMPLES / name, f"% {n}"))
        compiled = time.perf_counter()
        review(solver)
        compiling.append(compiled - started)
        checking.append(time.perf_counter() - compiled)
    return min(checking), min(compiling)


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--trials", default=40, help="For each example.")
@click.option("--seed", default=0)
@click.option("--verbose", is_flag=True, help="Show each trial that was not found once, in its own rule.")
def main(names, trials, seed, verbose):
    counts = Counter()
    for name in names or example_names():
        checking, compiling = cost(name)
        print(f"{name}: the checks take {checking * 1000:.1f} ms, {checking / compiling:.2f} of compiling")
        with tempfile.TemporaryDirectory() as folder:
            copy = shutil.copytree(EXAMPLES / name, Path(folder) / name)
            every = [(file, *slip) for file in sorted(copy.glob("*.lp")) for slip in slips(file.read_text())]
            for file, kind, number, line in random.Random(seed).sample(every, min(trials, len(every))):
                findings, here = trial(file, number, line)
                outcomes = {"tried": True, "found": findings, "in its rule": here, "once": len(findings) == 1}
                counts.update((kind, outcome) for outcome, holds in outcomes.items() if holds)
                if verbose and not (here and len(findings) == 1):
                    print(f"  {file.name}:{number}: {line.strip()}")
                    print("".join(f"      {each.line}: {each.cause}\n" for each in findings), end="")
    for kind in sorted({kind for kind, _ in counts}):
        print(kind, {outcome: counts[kind, outcome] for outcome in ("tried", "found", "in its rule", "once")})


if __name__ == "__main__":
    main()
