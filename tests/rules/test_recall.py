import pytest

KEEPER = """#include "oat/recall.lp".
memory(2). attachment("Self", near, 1). subordinate_limit(9).
proposition(visit(who, mood)). proposition(storm). proposition(ask).
worth_recalling(%s, Ask) :- ask(Ask).
effect(recall(Cue), "Self", near, 1, curious) :- worth_recalling(Cue, _).
subordinate(remember(Id, Ago)) :- recalled(_, Id), past(visit(Id, _, _), Ago).
subordinate(remember(Id, storm)) :- recalled(_, Id), past(storm(Id), _).
subordinate(blank) :- forgotten(_).
effect(A, "Self", near, 1, told) :- subordinate(A), A = (remember(_, _); blank).
"""
HISTORY = [
    "(:visit :who :Courier :mood :calm)",
    "(:storm) (:visit :who :Neighbour :mood :angry)",
    "(:visit :who :Courier :mood :angry)",
    "(:visit :who :Neighbour :mood :calm)",
    "",
    "",
    "(:visit :who :Courier :mood :calm)",
]


def remembered(decision):
    return [(a["arg1"]["@id"], a["arg2"]) if a.roles else a.type for a in decision.subordinates]


@pytest.mark.parametrize(
    ("cue", "more", "present", "expected"),
    [
        ('entity("Courier")', "", "", [("S1.f1", 8), ("S3.f1", 6)]),
        ('entity("Courier")', "recall_limit(1).", "", [("S3.f1", 6)]),
        ("type(storm)", "", "", [("S2.f1", "storm"), ("S2.f2", 7)]),
        ("time(5, 4)", "", "", [("S3.f1", 6), ("S4.f1", 5)]),
        ('both(entity("Neighbour"), entity(calm))', "", "", [("S4.f1", 5)]),
        ("likeness", "recall_limit(1).", "(:visit :who :Courier :mood :angry)", [("S3.f1", 6)]),
        ("likeness", "recall_limit(1).", "(:storm)", [("S2.f1", "storm"), ("S2.f2", 7)]),
        ('entity("Stranger")', "", "", ["blank"]),
    ],
)
def test_recall_brings_back_episodes_with_their_identity(agent_of, cue, more, present, expected):
    agent = agent_of(KEEPER % cue + more)
    for situation in HISTORY:
        agent.step(situation)
    assert [each.type for each in agent.step("(:ask)" + present).subordinates] == ["recall"]
    assert remembered(agent.step()) == expected
    assert remembered(agent.step()) == []


def test_recall_reaches_what_was_stored_before_the_library_was_taken(agent_of, tmp_path):
    with agent_of("", tmp_path / "s.db") as agent:
        for situation in HISTORY:
            agent.step(situation)
    with agent_of(KEEPER % "type(storm)", tmp_path / "s.db") as agent:
        agent.step("(:ask)")
    assert ("S2.f1", "storm") in remembered(agent_of(KEEPER % "type(storm)", tmp_path / "s.db").step())


def test_an_unknown_cue_warns_and_input_cannot_forge_a_recollection(agent_of):
    agent = agent_of(KEEPER % "hunch")
    assert remembered(agent.step("(:recollection :by :me)")) == []
    agent.step("(:ask)")
    assert "the cues are" in agent.step().warnings[0]
