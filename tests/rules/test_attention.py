import pytest
from support import types

from oat_asp import Ref

LOOKOUT = """#include "oat/attention.lp".
proposition(sighting(object, number(meters))). proposition(errand(place)). standing(errand).
attachment("Self", near, 10).
risky(S) :- sighting(S, _, Meters), Meters < 10.
active_goal(G) :- errand(G, _).
worth_watching(Object, S) :- sighting(S, Object, Meters), Meters < 30.
effect(focus(Object), "Self", near, 30 - Meters, watch) :- sighting(_, Object, Meters), Meters < 30.
"""
CURIOUS = """effect(Speech, "Self", near, 1, curiosity) :- focus_question(Speech, _).
effect(Speech, "Self", near, 1, candour) :- focus_answer(Speech, _).
"""


def sightings(**meters):
    return [{"@type": "sighting", "object": name, "meters": far} for name, far in meters.items()]


def lifted(decision):
    return [each["object"] for each in decision.propositions if each.type == "sighting"]


@pytest.mark.parametrize(
    ("more", "expected"),
    [
        ("", ["tree", "bench", "shop", "bike", "car"]),
        ("lift_budget(4).", ["tree", "shop", "bike", "car"]),
        ("lift_budget(3).", ["shop", "bike", "car"]),
        ("lift_budget(2).", ["bike", "car"]),
        ("lift_budget(1).", ["car"]),
        ("lift_budget(1). salience_weight(relevance, 500).", ["shop"]),
        ("lift_budget(1). salience(S, 999, tired) :- sighting(S, bench, _).", ["bench"]),
    ],
)
def test_risk_attention_and_relevance_decide_what_is_lifted(agent_of, more, expected):
    agent = agent_of(LOOKOUT + more + "salience(E, 1000, own) :- errand(E, _).")
    agent.step([{"@type": "errand", "place": "shop"}])
    agent.step(sightings(bike=20))
    assert lifted(agent.step(sightings(tree=90, bench=80, shop=70, bike=50, car=5))) == expected


def test_focus_at_t_is_attention_at_the_next_cycle(agent_of):
    agent = agent_of(LOOKOUT)
    first = agent.step(sightings(bike=20, car=12))
    (focus,) = first.subordinates
    assert (focus.type, focus["target"]) == ("focus", "car")
    assert "attention" not in [each.type for each in first.propositions]
    found = {each.type: each for each in agent.step().propositions}
    assert (found["attention"]["target"], found["attention"].get("because")) == ("car", Ref(focus.id))
    assert found["next"].roles == (("from", Ref("S1")), ("to", Ref("S2")))
    assert "attention" not in [each.type for each in agent.step().propositions]


def test_the_agent_asks_itself_why_and_answers_from_the_stream(agent_of):
    agent = agent_of(LOOKOUT + CURIOUS)
    steps = [agent.step(sightings(car=12)), agent.step(), agent.step(), agent.step()]
    assert [[(each["to"], each["utterance"]) for each in step.speech] for step in steps] == [
        [],
        [("Self", "Why did I focus on car?")],
        [("Self", "I focused on car because of sighting (object car, meters 12).")],
        [],
    ]


def test_it_answers_another_but_not_when_that_is_worth_nothing(agent_of):
    asked = "(:speech_act :speaker :User :type :question :content (:why_focus :target :car))"
    for rules, expected in ((CURIOUS.split("\n")[1], ["silence", "speak"]), ("", ["silence"])):
        agent = agent_of(LOOKOUT + rules)
        agent.step(sightings(car=12))
        assert types(agent.step(asked)) == expected
