import pytest
from support import oat

TYPES = """
proposition(sale(shop, good, number(units))).
proposition(stock(shop, good, number(units))).
standing(stock, (shop, good)).
memory(0).
"""
RULES = """
#include "oat/beliefs.lp".
stock(opened(Shop, Good), Shop, Good, 10 - N) :- sale(_, Shop, Good, N), not was(stock(_, Shop, Good, _)).
stock(sold(Shop, Good), Shop, Good, Old - N) :- sale(_, Shop, Good, N), was(stock(_, Shop, Good, Old)).
proposition(shelf(shop, good, number(units))).
shelf(shown(Id), Shop, Good, N) :- latest(stock(Id, Shop, Good, N)).
"""


def sell(agent, *sales):
    step = agent.step([{"@type": "sale", "shop": s, "good": g, "units": n} for s, g, n in sales])
    return {(p["shop"], p["good"], p["units"]) for p in step.propositions if p.type == "shelf"}


@pytest.mark.parametrize("fast", [True, False])
def test_a_value_follows_from_its_old_one_under_a_key_of_two_roles(agent_of, tmp_path, fast):
    agent = agent_of(TYPES + RULES, tmp_path / "s.db", fast=fast)
    assert sell(agent, ("a", "tea", 1)) == {("a", "tea", 9)}
    assert sell(agent, ("a", "jam", 2), ("b", "tea", 3)) == {
        ("a", "tea", 9),
        ("a", "jam", 8),
        ("b", "tea", 7),
    }
    assert sell(agent, ("a", "tea", 0)) == sell(agent) == {("a", "tea", 9), ("a", "jam", 8), ("b", "tea", 7)}
    agent.close()
    agent = agent_of(TYPES + RULES, tmp_path / "s.db", fast=fast)
    assert sell(agent, ("a", "tea", 4)) == sell(agent) == {("a", "tea", 5), ("a", "jam", 8), ("b", "tea", 7)}


@pytest.mark.parametrize("old", ["stock(_, S, G, Old)", "past(stock(_, S, G, Old), 1)"])
@pytest.mark.parametrize(("value", "more"), [("Old - N", ""), ("New", ", New = Old - N")])
def test_check_points_to_the_library_from_both_traps(write, old, value, more):
    rule = f"stock(sold(I), S, G, {value}) :- sale(I, S, G, N), {old}{more}."
    result = oat("check", write("a.lp", TYPES + rule))
    assert "was(stock(_" in result.output and "oat/beliefs.lp" in result.output


def test_check_passes_the_documented_way(write):
    assert oat("check", write("a.lp", TYPES + RULES)).output == ""
