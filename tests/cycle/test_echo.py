"""Recurring input to an agent with no memory, against the plain path."""

import random

import pytest
from attrs import evolve

from oat_asp.cycle.agent import loop_of
from oat_asp.cycle.decision import record_of
from oat_asp.stream.store import Stream

RULES = """
proposition(gauge(name, decimal(level, 1), set(tags))). proposition(risk(cause, set(others))).
attachment("Self", near, 10).
risk(high(Id), Id, others(Id)) :- gauge(Id, _, Level, _), Level > 10.
member(others(Id), Other) :- gauge(Id, _, _, _), gauge(Other, _, _, _), Other != Id.
unlifted(Id) :- gauge(Id, quiet, _, _). unlifted(high(Id)) :- gauge(Id, hidden, _, _).
candidate(vent(Id, high(Id))) :- gauge(Id, _, _, _).
effect(vent(Id, Risk), "Self", near, Level, Risk) :- candidate(vent(Id, Risk)), gauge(Id, _, Level, _).
veto(stuck, vent(Id, high(Id))) :- gauge(Id, _, _, Tags), member(Tags, stuck).
subordinate(speak("Guest", warning, risk(Id, none), plain)) :- gauge(Id, loud, _, _).
about(speak("Guest", warning, risk(Id, none), plain), Id) :- gauge(Id, loud, _, _).
effect(Speech, "Self", near, 1, told) :- subordinate(Speech).
"""


def gauge(name, level, *tags, **more):
    return {"@type": "gauge", "name": name, "level": level, "tags": list(tags), **more}


INPUTS = [
    [],
    [gauge("tank", 1)],
    [gauge("tank", 1.0)],
    [gauge("tank", 2.5, "stuck"), gauge("pipe", 1.5, "old")],
    [gauge("quiet", 9), gauge("tank", 2)],
    [gauge("hidden", 9)],
    [gauge("loud", 3)],
    [gauge("tank", 3, note="\\u0000 7777777777777 S9")],
    [gauge("tank", 3, after={"@id": "f2"})],
    [gauge("tank", 3) | {"@id": "S5.x"}],
]


def comparable(cycle):
    return repr(evolve(cycle, timings={}, reused=False))


@pytest.mark.parametrize("acts", [False, True])
def test_echoes_equal_plain_cycles_when_returned_and_when_stored(agent_of, tmp_path, acts):
    stores = [tmp_path / "fast.db", tmp_path / "plain.db"]
    agents = [agent_of(RULES, stores[0]), agent_of(RULES, stores[1], fast=False)]
    for agent in agents if acts else ():
        agent.add_effector("speak", lambda action: None)
    rng, echoed = random.Random(1), 0
    for _ in range(70):
        percepts, time = rng.choice(INPUTS), rng.choice([None, 5.5, "2030-01-01T00:00:00"])
        fast, plain = (agent.step(percepts, time) for agent in agents)
        assert (comparable(record_of(fast)), fast.warnings) == (comparable(record_of(plain)), plain.warnings)
        echoed += record_of(fast).timings["rules"] == 0
    with Stream(stores[0]) as one, Stream(stores[1]) as other:
        assert list(map(comparable, one.cycles())) == list(map(comparable, other.cycles()))
    assert echoed > (3 if acts else 20)


def test_an_agent_that_remembers_never_echoes(agent_of):
    agent = agent_of(
        "attachment(a, b, 1). candidate(go). effect(go, a, b, 1, x) :- not did(_, go). memory(2)."
    )
    assert [agent.step([]).primary.type for _ in range(7)] == ["go", "silence", "silence"] * 2 + ["go"]
    assert not loop_of(agent).is_forgetful()
