"""Long lists of facts, which are read without clingo's syntax tree, mean what they mean in short ones."""

import pytest
from support import oat

from oat_asp import Fault
from oat_asp.asp.terms import show
from oat_asp.solver.reader import read_rules
from oat_asp.solver.source import Source

ROADS = "".join(f'road(t{n}, "Exit {n}", km({n})).\n' for n in range(1200))
RULES = """proposition(at(town)). attachment("Self", now, 1).
candidate(take(Exit)) :- at(_, Town), road(Town, Exit, _).
effect(take(Exit), "Self", now, Km, far) :- at(_, Town), road(Town, Exit, km(Km)).
"""


def facts_in(text):
    rules = read_rules([Source("a.lp", "a.lp", text)])[0]
    tables = [rule.table for rule in rules if rule.table]
    found = {(str(rule), rule.line) for rule in rules if not rule.table}
    return found | {(f"{show(atom)}.", line) for each in tables for atom, line in each.lines.items()}, tables


@pytest.mark.parametrize(
    "text",
    [
        'road(a, "x). road(b, c, d). %", (1, -2)). road( a , b , f(c, "\\"") ) .',
        "near :-\n  road(a, b, c).\nfar :- not\nroad(a, b, c).",
        "-road(a, b, c). road(1..2, b, c). road(a; b, c, d). road(1 + 1, b, f(g(h))). road(0x10, a, ()).",
        "% road(a, b, c).\n%* road(d, e, f). *% road(2147483647, not_a, a').",
        "#program observe. road(a, b, c). #show road(a, b, c).",
    ],
)
def test_other_statements_among_them_are_read_as_usual(text):
    found, tables = facts_in(f"{text}\n{ROADS}")
    assert len(tables) == 1
    assert {each for each in found if "Exit" not in each[0]} == facts_in(text)[0]
    assert ('road(t7,"Exit 7",km(7)).', text.count("\n") + 9) in found


@pytest.mark.parametrize("fast", [True, False])
def test_they_decide_and_are_blamed_at_their_own_lines(agent_of, fast):
    agent = agent_of(RULES + ROADS, fast=fast)
    assert agent.step({"@type": "at", "town": "t900"}).score == 900
    effects = "".join(f'effect(a({n}), "Self", now, {n}, x).\n' for n in range(1002))
    with pytest.raises(Fault, match="agent.lp:1003: .*out of range"):
        agent_of('attachment("Self", now, 1).\n' + effects, fast=fast).step()


def test_a_constant_applies_to_them(agent_of):
    assert agent_of(f"#const t5 = home. {RULES}{ROADS}").step({"@type": "at", "town": "home"}).score == 5


def test_a_mistake_among_them_has_its_line(write):
    output = oat("check", write("a.lp", f"{RULES}{ROADS}road(a b).\n{ROADS}")).output
    assert "a.lp:1204: error: syntax error" in output
