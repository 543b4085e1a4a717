"""oat/digests.lp, in an agent that reports late parcels."""

import pytest

RULES = """
#include "oat/digests.lp".
proposition(late(text(carrier), text(order), text(depot))).
phrase(delay, plain, "{arg1} is late").
attachment("Clerk", now, 1).
digest_item(speech("Clerk", report, plain), Late, Carrier, delay(Order)) :- late(Late, Carrier, Order, _).
digest_label(Late, Depot) :- late(Late, _, _, Depot).
effect(silence(Late, "Clerk"), "Clerk", now, -10, unaware) :- late(Late, _, _, _).
effect(Speech, "Clerk", now, -5, interruption) :- subordinate(Speech).
"""


@pytest.fixture
def told(agent_of):
    def told(*parcels):
        late = [
            {"@type": "late", "carrier": c, "order": f"o{n}", "depot": d} for n, (c, d) in enumerate(parcels)
        ]
        decision = agent_of(RULES).step(late)
        return sorted((said["utterance"], len(said["about"])) for said in decision.speech), decision.score

    return told


def test_a_few_things_are_each_said_alone(told):
    assert told(("Swift", "York"), ("Swift", "York")) == ([("o0 is late", 1), ("o1 is late", 1)], -10)


def test_one_message_ends_the_silence_on_all_of_a_kind_and_leaves_a_newcomer_its_own(told):
    said, score = told(*[("Swift", "York")] * 200, ("Snail", "Hull"))
    assert said == [("200 × Swift, all with York. The first: o0 is late", 200), ("o200 is late", 1)]
    assert score == -10


def test_many_kinds_group_by_the_labels_that_they_share(told):
    said, _ = told(*((f"C{n}", "York" if n < 4 else "Hull") for n in range(9)))
    assert [(words.partition(":")[0], count) for words, count in said] == [
        ("4 in all, with York", 4),
        ("5 in all, with Hull", 5),
    ]


def test_a_digest_of_long_lines_still_names_each(agent_of):
    late = [
        {"@type": "late", "carrier": f"C{n}", "order": f"o{n}:" + "x" * 900, "depot": "York"}
        for n in range(12)
    ]
    [digest] = agent_of(RULES).step(late).speech
    assert all(f"o{n}:" in digest["utterance"] for n in range(12)) and len(digest["utterance"]) < 4100
