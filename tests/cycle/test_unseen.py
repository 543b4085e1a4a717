import pytest

SHELF = """
proposition(jar(label, {weight})).
proposition(eaten(label)).
standing(jar{key}).
attachment("Self", now, 1).
ended(Jar) :- jar(Jar, Label, _), eaten(_, Label).
candidate(count(N)) :- N = #count {{ Jar : jar(Jar, _, _) }}.
effect(A, "Self", now, 1, order) :- candidate(A).
"""
EXACT = SHELF.format(weight="decimal(kilos, 1)", key=", label")
WHOLE = SHELF.format(weight="number(kilos)", key=", label")
UNKEYED = SHELF.format(weight="decimal(kilos, 1)", key="")
EATEN = {"@type": "eaten", "label": "jam"}


def jar(kilos):
    return {"@type": "jar", "label": "jam", "kilos": kilos}


@pytest.mark.parametrize(
    ("steps", "jars"),
    [
        ([(EXACT, jar(1.5)), (WHOLE, jar(2))], 1),
        ([(EXACT, jar(1.5)), (WHOLE, [])], 1),
        ([(EXACT, jar(1.5)), (WHOLE, jar(2)), (WHOLE, EATEN)], 0),
        ([(UNKEYED, jar(1)), (UNKEYED, jar(2))], 1),
        ([(UNKEYED, jar(1)), (UNKEYED, jar(2)), (EXACT, EATEN)], 0),
    ],
)
def test_at_most_one_stands_under_a_key_whatever_the_rules_have_been(agent_of, tmp_path, steps, jars):
    for rules, percepts in [*steps, (EXACT, [])]:
        with agent_of(rules, tmp_path / "shelf.db") as agent:
            decision = agent.step(percepts)
    assert decision.primary["arg1"] == jars
