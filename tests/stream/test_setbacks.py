import pytest

from tests.support import oat, types

NURSE = """
memory(2).
proposition(patient(name)).
standing(patient).
attachment("Self", now, 1).
seen(Name) :- did(Id, visit(Name)), age(Id, Seconds), Seconds < 600.
candidate(visit(Name)) :- patient(_, Name), not seen(Name).
effect(A, "Self", now, 1, care) :- candidate(A).
"""
START, YEAR = 1_700_000_000, 365 * 86400


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("minutes", "wrong", "visits"),
    [
        ([0, 4, None, 8, 12, 16, 20, 24, 28, 32], 10 * YEAR, [0, None, 20, 32]),
        ([0, 4, None, None, 8, 12, 16, 20], 5 * 3600, [0, None, 20]),
        ([None, 0, 4, 8, 12, 16], 10 * YEAR, [None, 12]),
        ([0, 4, None, 8, 12, 16], -START, [0, 12]),
        ([0, 4, None, 8, 12, 16], -10 * YEAR, [0, 12]),
    ],
)
def test_follow_up_goes_on_after_a_wrong_time(agent_of, tmp_path, minutes, wrong, visits, restarts):
    store, done = tmp_path / "ward.db", []
    agent = agent_of(NURSE, store)
    for n, minute in enumerate(minutes):
        percepts = [] if n else {"@type": "patient", "name": "lou"}
        decision = agent.step(percepts, START + (wrong if minute is None else 60 * minute))
        done += [minute] * (types(decision) == ["visit"])
        if restarts:
            agent.close()
            agent = agent_of(NURSE, store)
    assert done == visits
    assert "every decision is the same" in oat("replay", store).stdout
