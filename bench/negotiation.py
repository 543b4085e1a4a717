"""Runs two `bargain` agents on each row of a table of scenarios.

    python bench/negotiation.py SCENARIOS.csv
    python bench/negotiation.py --random 300 --units 9 --worth 10

A row has count_N, a_N and b_N for each good N, and walk_away; human_a and human_b are optional. Each row
gives one JSON line, {"a": [units that A gets], "acts": N}, with "a": null for no deal. A summary goes to
standard error. Each agent is told its own values only. Rows are shared among the cores, and printed in order.
"""

import json
import os
import random
import re
import sys
from concurrent.futures import ProcessPoolExecutor
from decimal import Decimal
from functools import cache
from multiprocessing import get_context
from typing import NamedTuple

import click
from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_situations, situation_from_json
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, members
from oat_asp.runtime.society.manifest import read_manifest
from oat_asp.runtime.society.society import Society

MAX_SPLITS = 5_000_000

# Each briefing replaces the last, and is a new matter to bargain over.
BRIEFING = """
memory(1).
proposition(briefing(topic, number(walk_away), set(stock))).
proposition(stock(good, number(count), number(worth))).
standing(briefing, topic).
matter(Id) :- briefing(Id, _, _, _).
walk_away(Points) :- briefing(_, _, Points, _).
good(Good, Count) :- briefing(_, _, _, Stock), member(Stock, stock(Good, Count, _)).
worth(Good, Worth) :- briefing(_, _, _, Stock), member(Stock, stock(Good, _, Worth)).
"""


class Scenario(NamedTuple):
    counts: list
    a: list
    b: list
    walk_away: int
    human: tuple | None = None
    scale: int = 1

    def points(self, units):
        """What each side gets when A takes these units."""
        a = sum(n * worth for n, worth in zip(units, self.a, strict=True))
        return a, sum((count - n) * worth for n, count, worth in zip(units, self.counts, self.b, strict=True))

    def frontier(self):
        """The points of every Pareto-optimal split, exactly, or None if there are too many to list."""
        front = [(0, 0)]
        for count, a, b in zip(self.counts, self.a, self.b, strict=True):
            if len(front) * (count + 1) > MAX_SPLITS:
                return None
            reached = {(x + n * a, y + (count - n) * b) for x, y in front for n in range(count + 1)}
            front = []
            for x, y in sorted(reached, reverse=True):
                if not front or y > front[-1][1]:
                    front.append((x, y))
        return front


def read_scenarios(path):
    """Points with decimals are scaled to whole numbers, which changes no preference."""
    for situation in read_situations(path):
        for row in situation.propositions:
            try:
                yield situation.line, scenario_of(dict(row.roles))
            except Fault as fault:
                raise fault.at(path, situation.line) from None


def scenario_of(row):
    def number(column):
        if not isinstance(row.get(column), int | Decimal):
            raise Fault(f"this row needs a number in the column {column}")
        return row[column]

    goods = range(
        1,
        max((int(m[1]) for key in row if (m := re.fullmatch(r"(?:count|a|b)_?(\d\d?)", key))), default=1) + 1,
    )
    counts, a, b = ([number(f"{prefix}_{n}") for n in goods] for prefix in ("count", "a", "b"))
    if any(count != int(count) for count in counts):
        raise Fault("a count must be a whole number")
    if min(*counts, *a, *b) < 0:
        raise Fault("counts and values cannot be negative")
    floor = number("walk_away")
    scale = 10 ** max(0, *(-Decimal(each).normalize().as_tuple().exponent for each in (*a, *b, floor)))
    human = tuple(row.get(column) for column in ("human_a", "human_b"))
    human = (
        tuple(each * scale for each in human) if all(isinstance(h, int | Decimal) for h in human) else None
    )
    a, b = ([int(each * scale) for each in side] for side in (a, b))
    return Scenario([int(count) for count in counts], a, b, int(floor * scale), human, scale)


def random_scenarios(number, goods, units, worth, seed):
    """Counts and values are uniform from 0. Walking away is worth up to 60% of the poorer side's total."""
    chance = random.Random(seed)
    for line in range(1, number + 1):
        counts, a, b = ([chance.randint(0, most) for _ in range(goods)] for most in (units, worth, worth))
        poorer = min(sum(n * each for n, each in zip(counts, side, strict=True)) for side in (a, b))
        yield line, Scenario(counts, a, b, chance.randint(0, poorer * 6 // 10))


def traders():
    """The shipped society, with its fixed facts replaced by a briefing that it perceives."""
    manifest = read_manifest("bargain")
    first, second = manifest.members.values()
    sides = [evolve(first, facts=BRIEFING + "opens."), evolve(second, facts=BRIEFING)]
    return Society(evolve(manifest, members={side.name: side for side in sides}, quiet=1))


def negotiate(society, scenario):
    """The units that A gets, or None, and the number of speech acts."""
    for name, values in zip(society.residents, (scenario.a, scenario.b), strict=True):
        goods = enumerate(zip(scenario.counts, values, strict=True))
        stock = [
            {"@type": "stock", "good": f"g{n}", "count": count, "worth": worth} for n, (count, worth) in goods
        ]
        briefing = {"@type": "briefing", "topic": "supplies", "walk_away": scenario.walk_away, "stock": stock}
        society.perceive(name, situation_from_json([briefing]))
    said = [message for tick in society.run() for message in tick.messages]
    if not said or said[-1].type != "accept":
        return None, len(said)
    lots = members(said[-1].content.get("mine" if said[-1].sender == said[0].sender else "yours"))
    units = {lot["good"]: lot["units"] for lot in lots if isinstance(lot, Proposition)}
    return [units.get(f"g{n}", 0) for n in range(len(scenario.counts))], len(said)


own_traders = cache(traders)


def settle(row):
    """Negotiates a numbered row, between this process's own pair of traders."""
    line, scenario = row
    try:
        return negotiate(own_traders(), scenario)
    except Fault as fault:
        raise Fault(fault.cause, None, line) from None


def summarise(results):
    def share(part, whole):
        return f"{part} of {whole} ({100 * part / max(whole, 1):.1f}%)"

    agreed = optimal = possible = judged = below = points = humans = human_deals = human_optimal = 0
    for scenario, units, _ in results:
        front, floor = scenario.frontier(), scenario.walk_away
        got = (floor, floor) if units is None else scenario.points(units)
        agreed += units is not None
        below += min(got) < floor
        points += sum(got) / 2 / scenario.scale
        if front is not None:
            judged += 1
            possible += any(min(pair) >= floor for pair in front)
            optimal += units is not None and got in front
            humans += scenario.human is not None
            if scenario.human not in (None, (floor, floor)):
                human_deals += 1
                human_optimal += scenario.human in front
    acts = [acts for _, _, acts in results]
    yield f"agreed: {share(agreed, len(results))}"
    yield f"Pareto-optimal: {share(optimal, judged)}"
    if possible < judged:
        yield f"a deal was possible: {share(possible, judged)}"
        yield f"Pareto-optimal where possible: {share(optimal, possible)}"
    if judged < len(results):
        yield f"too large to judge for optimality: {len(results) - judged}"
    yield f"below walking away: {below}"
    yield f"points each: {points / len(results):.2f}"
    yield f"speech acts: mean {sum(acts) / len(acts):.1f}, most {max(acts)}"
    if humans:
        yield f"people agreed: {share(human_deals, humans)}"
        yield f"people's deals, Pareto-optimal: {share(human_optimal, human_deals)}"


@click.command(help=__doc__)
@click.argument("scenarios", required=False)
@click.option("--random", "number", type=click.IntRange(1), help="Make this many scenarios instead.")
@click.option("--goods", type=click.IntRange(1, 8), default=3)
@click.option("--units", type=click.IntRange(0), default=9, help="The most units of a random good.")
@click.option("--worth", type=click.IntRange(0), default=10, help="The most points for a random unit.")
@click.option("--seed", default=1)
def main(scenarios, number, goods, units, worth, seed):
    if (scenarios is None) == (number is None):
        raise click.UsageError("Give either SCENARIOS or --random.")
    results = []
    try:
        rows = list(
            read_scenarios(scenarios) if scenarios else random_scenarios(number, goods, units, worth, seed)
        )
        if not rows:
            raise Fault("there are no scenarios here", scenarios)
        with ProcessPoolExecutor(min(os.cpu_count(), len(rows) // 10 + 1), get_context("spawn")) as pool:
            for (_, scenario), (won, acts) in zip(rows, pool.map(settle, rows), strict=True):
                results.append((scenario, won, acts))
                print(json.dumps({"a": won, "acts": acts}), flush=True)
    except Fault as fault:
        sys.exit(printable(str(fault.at(scenarios, fault.line))))
    print("\n".join(summarise(results)), file=sys.stderr)


if __name__ == "__main__":
    main()
