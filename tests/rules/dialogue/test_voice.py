"""Manner, follow-up, escalation and attachment templates. Each pattern is also changed by weights alone."""

import pytest

LEAK = """
proposition(leak(place)). standing(leak).
message(Person, warning, leaking(Place), Leak) :- leak(Leak, Place), hearer(Person).
manner(warning, gentle, 60, 0). manner(warning, blunt, 100, 20).
hearer("Operator").
"""
NEED = """
proposition(order(item)). standing(order).
lacks(colour, Item, "Operator", Order) :- order(Order, Item).
"""
ESCALATING = (
    NEED
    + """
lacks(colour, Item, "Lead", Order) :- order(Order, Item).
need_growth(colour, Item, 10) :- order(_, Item).
manner(question, polite, 70, 0). manner(question, firm, 90, 20). manner(question, urgent, 100, 45).
attachment("Lead", near, 90). attachment("Lead", far, 0). load("Lead", 130).
"""
)


def manners(agent):
    return {action["to"]: action["manner"] for _, action in agent.speech}


def test_the_manner_differs_by_hearer_because_the_attachments_do(talker):
    lead = 'hearer("Lead"). attachment("Lead", near, 10). attachment("Lead", far, 90).'
    agent = talker("dialogue", LEAK + lead, near=90, far=40)
    agent.step("(:leak :place :cellar)")
    assert manners(agent) == {"Operator": "gentle", "Lead": "blunt"}
    assert agent.wait(3) == []


def test_the_same_weights_give_the_same_manner(talker):
    lead = 'hearer("Lead"). attachment("Lead", near, 10). attachment("Lead", far, 90).'
    agent = talker("dialogue", LEAK + lead, near=10, far=90)
    agent.step("(:leak :place :cellar)")
    assert manners(agent) == {"Operator": "blunt", "Lead": "blunt"}


def test_a_template_gives_a_new_entity_its_attachment_and_it_lasts(talker):
    agent = talker(
        "dialogue",
        LEAK
        + """
        proposition(visitor(name, kind)).
        meets(Name, Kind) :- visitor(_, Name, Kind).
        hearer(Name) :- encounter(_, Name, _).
        attachment_template(guest, near, 90). attachment_template(guest, far, 40).
        attachment_template(plumber, near, 10). attachment_template(plumber, far, 90).
        """,
        far=0,
    )
    agent.step("(:visitor :name :V#1 :kind :guest) (:visitor :name :V#2 :kind :plumber)")
    agent.wait(2)
    agent.step("(:leak :place :cellar)")
    assert manners(agent) == {"V#1": "gentle", "V#2": "blunt"}


@pytest.mark.parametrize(
    ("facts", "weight"),
    [
        ("", 20),
        ("meets(bob, guest).", 30),
        ("meets(bob, (guest; friend)).", 70),
        ("meets(bob, friend). attachment(bob, near, 5).", 5),
        ("meets(bob, friend). individual(bob). attachment(Who, near, 6) :- speech_act(_, Who, _, _, _).", 6),
    ],
)
def test_the_weight_is_the_stated_one_then_the_best_kinds_then_a_strangers(talker, facts, weight):
    agent = talker(
        "attachments",
        """attachment_template(stranger, near, 20; guest, near, 30; friend, near, 70).
        candidate(wave). effect(wave, Who, near, 1, seen) :- speech_act(_, Who, _, _, _)."""
        + facts,
    )
    agent.hear("greeting", speaker="bob")
    assert agent.decision.score == weight


def test_an_ignored_question_is_followed_up_after_ever_longer_pauses(talker):
    agent = talker("dialogue", NEED + "memory(2).", near=80)
    agent.step("(:order :item :van)")
    agent.wait(40, every=30)
    times = [time for time, _ in agent.speech]
    pauses = [later - earlier for earlier, later in zip(times, times[1:], strict=False)]
    assert len(pauses) >= 3 and pauses == sorted(set(pauses))
    agent.reply("answer", "(:answer :value :red)")
    assert agent.wait(3, every=10_000) == []


def test_weights_alone_remove_the_follow_up(talker):
    agent = talker("dialogue", NEED + 'attachment("Self", far, 50).', near=80)
    assert agent.step("(:order :item :van)") == ["What is the colour for van?"]
    assert agent.wait(8, every=50_000_000) == []


def test_a_need_escalates_in_manner_and_then_to_a_second_person(talker):
    agent = talker("dialogue", ESCALATING, near=80)
    agent.step("(:order :item :van)")
    agent.wait(24, every=60)
    to_operator = [action["manner"] for _, action in agent.speech if action["to"] == "Operator"]
    assert list(dict.fromkeys(to_operator)) == ["polite", "firm", "urgent"]
    first_firm = next(time for time, action in agent.speech if action["manner"] == "firm")
    assert next(time for time, action in agent.speech if action["to"] == "Lead") > first_firm


def test_weights_alone_remove_the_escalation(talker):
    agent = talker("dialogue", ESCALATING + 'attachment("Self", far, 20).', near=80)
    agent.step("(:order :item :van)")
    agent.wait(24, every=60)
    assert len(agent.speech) > 1
    assert {(action["to"], action["manner"]) for _, action in agent.speech} == {("Operator", "polite")}


def test_an_agent_with_no_weights_of_its_own_asks_what_was_meant(agent_of):
    agent = agent_of('#include "oat/dialogue.lp".')
    decision = agent.step({"@type": "speech_act", "speaker": "Ann", "utterance": "wug blorp"})
    assert [each["type"] for each in decision.speech] == ["question"] and decision.score == 1000
