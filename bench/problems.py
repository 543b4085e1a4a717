"""Times `solve` on rotas against stock clingo under each of its strategies. See docs/problems.md."""

import random
import statistics
import tempfile
from pathlib import Path
from time import perf_counter

import click
import clingo

from oat_asp import Agent
from oat_asp.shipped import RULES

AGENT = """
#include "oat/problems.lp".
proposition(week).
attachment("Self", near, 1).
candidate(solve(rota)) :- week(_).
effect(solve(rota), "Self", near, 1, covered) :- week(_).
"""
SECONDS = 2


def instance(shifts, people, seed):
    """Everyone dislikes every shift by 0 to 9, and is away for one in ten."""
    chance = random.Random(seed)
    facts = [f"shift({s})" for s in range(1, shifts + 1)] + [f"person({p})" for p in range(people)]
    for person in range(people):
        for shift in range(1, shifts + 1):
            facts.append(f"dislikes({person},{shift},{chance.randrange(10)})")
            if chance.random() < 0.1:
                facts.append(f"away({person},{shift})")
    return facts


def stock(encoding, facts, strategy):
    """Seconds, best cost and whether it was proved."""
    started, costs = perf_counter(), [None]
    control = clingo.Control([f"--opt-strategy={strategy}", "--warn=none"])
    control.add("base", [], encoding + "".join(f"{fact}." for fact in facts))
    control.ground([("base", [])])
    with control.solve(on_model=lambda model: costs.append(model.cost[0]), async_=True) as search:
        if not search.wait(SECONDS):
            search.cancel()
        proved = search.get().exhausted
    return perf_counter() - started, costs[-1], proved


def ours(encoding, facts):
    """The same, for the whole cycle in which the problem is solved and its solution perceived."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "problems").mkdir()
        Path(folder, "problems", "rota.lp").write_text(encoding)
        Path(folder, "agent.lp").write_text(AGENT + "".join(f"given(rota, {fact}).\n" for fact in facts))
        with Agent(folder) as agent:
            agent.step([{"@type": "week"}])
            started = perf_counter()
            [solution] = (each for each in agent.step().propositions if each.type == "solution")
            return perf_counter() - started, solution["cost"], solution["status"] == "optimal"


@click.command()
@click.option("--encoding", type=Path, default=RULES / "examples/rota/problems/rota.lp")
@click.option("--seeds", default=5)
def main(encoding, seeds):
    text = encoding.read_text()
    print("| Shifts × people | Solver | Median ms | Proved | Costs |\n|---|---|---|---|---|")
    for shifts, people in ((12, 5), (28, 10), (60, 20)):
        cases = [instance(shifts, people, seed) for seed in range(seeds)]
        results = {"oat-asp": [ours(text, facts) for facts in cases]}
        for strategy in ("bb", "usc"):
            results[f"clingo, {strategy}"] = [stock(text, facts, strategy) for facts in cases]
        for name, runs in results.items():
            seconds, costs, proved = zip(*runs, strict=True)
            median = 1000 * statistics.median(seconds)
            print(f"| {shifts} × {people} | {name} | {median:.0f} | {sum(proved)} of {seeds} | {costs} |")


if __name__ == "__main__":
    main()
