from oat_asp.cycle import retention
from oat_asp.cycle.agent import loop_of
from tests.support import types

PORTER = """
memory(2).
proposition(guest(name)).
proposition(knock(name)).
standing(guest).
attachment("Self", now, 1).
candidate(admit(Name)) :- knock(_, Name), guest(_, Name), not past(knock(_, Name), _).
effect(A, "Self", now, 1, welcome) :- candidate(A).
"""


def test_with_no_store_old_cycles_are_forgotten_but_not_what_stands(agent_of, monkeypatch):
    monkeypatch.setattr(retention, "RECENT", 20)
    monkeypatch.setattr(retention, "_SWEEP_EVERY", 10)
    agent = agent_of(PORTER)
    agent.step({"@type": "guest", "name": "ida"})
    for n in range(200):
        agent.step({"@type": "knock", "name": f"stranger{n}"})
    assert len(list(loop_of(agent).stream.cycles())) <= 32
    assert types(agent.step({"@type": "knock", "name": "ida"})) == ["admit"]
