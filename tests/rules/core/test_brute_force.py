"""Decide against an independent scorer, and exports against stock clingo."""

from fractions import Fraction

import pytest
from random_agents import RandomAgent
from support import oat, stock_choice

from oat_asp.asp.terms import show
from oat_asp.cycle.decision import record_of


@pytest.mark.parametrize("first", range(0, 150, 50))
def test_decide_equals_brute_force(agent_of, first):
    for seed in range(first, first + 50):
        random = RandomAgent(seed)
        agent = agent_of(random.rules(), fast=seed % 4 != 0)
        decision = agent.step()
        agent.close()
        terms = [show(entry.term) for entry in record_of(decision).entries if entry.kind == "action"]
        chosen = (Fraction(decision.score), terms[0], terms[1:]) if terms else None
        assert chosen == random.best(), f"seed {seed}\n{random.rules()}"
        assert decision.optimal
        assert decision.blocked == (chosen is None)
        assert decision.vetoes or not decision.blocked


def test_stock_clingo_solves_an_export_to_the_best_bundle(write):
    empty = write("empty.jsonl", "[]\n")
    for seed in range(1000, 1060):
        random = RandomAgent(seed)
        best = random.best()
        expected = best and {f"primary({best[1]})", *(f"do({each})" for each in (best[1], *best[2]))}
        exported = oat("export", write("agent.lp", random.rules()), empty).stdout
        assert stock_choice(exported) == expected, f"seed {seed}\n{random.rules()}"
