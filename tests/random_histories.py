"""Random small agents with memory, and a brute-force judge of their properties.

The judge plays every run on a fresh `Agent`, and tests each property in Python. It shares nothing with
`oat verify`: no monitor, no rewinding and no merging of states.
"""

import json
import random
from itertools import product
from typing import NamedTuple

from support import oat

from oat_asp import Agent

WAITS = (1, 5)
CONDITIONS = [
    "p(_, 1)",
    "p(_, 2)",
    "p(_, _)",
    "past(p(_, 2), 1)",
    "past(p(_, 1), 2)",
    "past(p(_, 1), _)",
    "did(_, a)",
    "recent(a)",
    "recent(b)",
    "twice",
    "rose",
    "latch(_)",
    "stale",
    "failed",
]
HELPERS = {
    "recent": "recent(A) :- did(Id, A), age(Id, Seconds), Seconds < 3.",
    "twice": "twice :- #count { Id : did(Id, a) } > 1.",
    "rose": "rose :- past(p(One, 1), _), past(p(Two, 2), _), One < Two.",
    "stale": "stale :- latch(Id), age(Id, Seconds), Seconds > 5.",
    "latch": "proposition(latch). standing(latch). latch(set(I)) :- p(I, 2), not p(_, 1).\n"
    "#program act. ended(Id) :- latch(Id), p(_, 1). #program base.",
    "failed": "failed :- action_result(_, Id, failed, _), did(Id, a).",
}


class Seen(NamedTuple):
    time: int
    value: int | None
    action: str


def since(run, action):
    return [run[-1].time - each.time for each in run[:-1] if each.action == action]


# Each property as clingo, and as a test of a run's last cycle.
PROPERTIES = [
    ("do(a), p(_, 1)", lambda run: run[-1].action == "a" and run[-1].value == 1),
    (
        "do(b), did(_, a), did(_, b)",
        lambda run: run[-1].action == "b" and since(run, "a") and since(run, "b"),
    ),
    (
        "do(a), did(I, a), age(I, S), S > 5",
        lambda run: run[-1].action == "a" and max([0, *since(run, "a")]) > 5,
    ),
    (
        "do(b), did(I, b), age(I, S), S < 3",
        lambda run: run[-1].action == "b" and min([9, *since(run, "b")]) < 3,
    ),
    (
        "past(p(_, 2), 2), not did(_, a), not do(a)",
        lambda run: len(run) > 2 and run[-3].value == 2 and all(each.action != "a" for each in run),
    ),
    (
        "do(b), #count { I : past(p(I, _), _) } = 2",
        lambda run: run[-1].action == "b" and sum(each.value is not None for each in run[:-1]) == 2,
    ),
    ("do(b)", lambda run: run[-1].action == "b"),
]


def random_rules(seed):
    rng = random.Random(seed)

    def body():
        return ", ".join(
            rng.choice(["", "", "not "]) + each for each in rng.sample(CONDITIONS, rng.randint(1, 3))
        )

    effects = [
        f'effect({x}, "Self", now, {rng.randint(1, 9)}, {n}) :- {body()}.' for n, x in enumerate("aabb")
    ]
    text = "\n".join(effects)
    for name, rules in HELPERS.items():
        text += f"\n{rules}" * (name in text)
    head = f'proposition(p(number(v))). attachment("Self", now, 1). memory({rng.choice([1, 2, 100])}).'
    return f"{head} candidate(a; b).\n{text}\n"


def by_brute_force(file, cycles):
    """For each property, the length of the shortest run that breaks it, or None."""
    outcomes = (False, True) if "failed" in file.read_text() else (False,)
    steps = list(product(WAITS, (None, 1, 2), outcomes))
    shortest = [None] * len(PROPERTIES)
    for plan in product([each for each in steps if each[0] == 1], *[steps] * (cycles - 1)):
        for run in prefixes(file, plan):
            for n, (_, is_broken) in enumerate(PROPERTIES):
                if is_broken(run):
                    shortest[n] = min(shortest[n] or cycles, len(run))
    return shortest


def prefixes(file, plan):
    with Agent(file) as agent:
        run, time = [], 0
        for wait, value, fails in plan:
            time += wait
            agent.add_effector("a", lambda _, fails=fails: 1 / 0 if fails else None)
            decision = agent.step([{"@type": "p", "v": value}] * (value is not None), time=time)
            run.append(Seen(time, value, decision.primary.type))
            yield run


def by_verify(file, body, cycles):
    file.with_suffix(".verify").write_text(f"may_perceive(p(1..2)). may_wait(1; 5). violated(it) :- {body}.")
    bounds = "--search", "exhaustive", "--cycles", cycles, "--percepts", 1
    result = oat("verify", file, *bounds, "--format", "json")
    verdict = json.loads(result.stdout)
    assert verdict["search"] == "exhaustive"
    assert not verdict["counterexample"] or verdict["counterexample"]["kind"] == "violated"
    return verdict["counterexample"] and verdict["counts"]["depth"] + 1


def both_verdicts(seed, folder, cycles):
    """Pairs of the shortest violations that brute force and `oat verify` find."""
    file = folder / "agent.lp"
    file.write_text(random_rules(seed))
    found = [by_verify(file, body, cycles) for body, _ in PROPERTIES]
    return list(zip(by_brute_force(file, cycles), found, strict=True))
