"""Turns, needs, claims and courtesies."""

import pytest

BUSY = """
proposition(order(item)). standing(order). proposition(meeting).
lacks(colour, Item, "Operator", Order) :- order(Order, Item).
load("Operator", 60) :- meeting(_).
"""
FORECAST = """
proposition(forecast(sky)). proposition(outside(sky)). proposition(weather(sky)).
message("Operator", assertion, weather(Sky), Forecast) :- forecast(Forecast, Sky).
contradicts(Sight, weather(dry)) :- outside(Sight, wet).
confirms(Sight, weather(dry)) :- outside(Sight, dry).
phrase(weather, plain, "It will be {sky}.").
"""


def test_a_typed_act_is_interpreted_and_classed(talker):
    agent = talker(
        "dialogue/turns",
        """proposition(classed(class)).
        classed(class_of(Act), Class) :- heard(_, Act, _, Type, _), speech_class(Type, Class).""",
    )
    found = []
    for type in ("warning", "request", "promise", "thanks", "declaration"):
        agent.hear(type, ":this")
        assert [each["type"] for each in agent.lifted("interpretation")] == [type]
        found += [each["class"] for each in agent.lifted("classed")]
    assert found == ["assertive", "directive", "commissive", "expressive", "declaration"]


def test_a_question_is_unanswered_until_the_reply_which_then_rests_on_that(talker):
    agent = talker(
        "dialogue/turns",
        """proposition(clock). memory(2).
        message(Asker, answer, noon, Reading) :- to_answer(Reading, _, Asker, question, time), clock(_).""",
    )
    agent.hear("question", ":time")
    assert not agent.standing("unanswered")
    agent.wait(6)
    assert [each["speech_act"] for each in agent.standing("unanswered")] == [{"@id": "S1.sa"}]
    agent.step("(:clock)")
    reply = agent.speech[-1][1]
    assert reply["in_response_to"] == {"@id": "S1.sa"}
    assert agent.about(reply) == ["interpretation", "unanswered"]
    assert not agent.standing()


def test_a_need_waits_for_a_busy_hearer_and_becomes_a_question_many_cycles_later(talker):
    agent = talker("dialogue", BUSY)
    assert agent.step("(:order :item :van) (:meeting)") == []
    (need,) = agent.lifted("need")
    assert [agent.step("(:meeting)") for _ in range(8)] == [[]] * 8
    assert agent.step() == ["What is the colour for van?"]
    assert agent.speech[-1][1]["about"] == [{"@id": need.id}]
    agent.reply("answer", "(:answer :value :red)")
    assert [each["value"] for each in agent.standing("learned")] == ["red"]
    assert not agent.standing("need")


def test_weights_alone_make_it_a_question_at_once(talker):
    agent = talker("dialogue", BUSY, near=20)
    assert agent.step("(:order :item :van) (:meeting)") == ["What is the colour for van?"]


def test_a_claim_that_proves_false_is_corrected_once_even_beyond_memory(talker):
    agent = talker("dialogue", FORECAST + "memory(2).")
    assert agent.step("(:forecast :sky :dry)") == ["It will be dry."]
    agent.wait(5)
    assert agent.step("(:outside :sky :wet)") == ['I said "It will be dry", and I was wrong.']
    assert agent.about(agent.speech[-1][1]) == ["contradiction"]
    assert agent.step("(:outside :sky :wet)") == []
    assert not agent.standing()


def test_weights_alone_remove_the_correction(talker):
    agent = talker("dialogue", FORECAST, near=10, far=15)
    assert agent.step("(:forecast :sky :dry)")
    assert agent.step("(:outside :sky :wet)") + agent.wait(2) == []
    assert agent.standing("contradiction")


@pytest.mark.parametrize(("own_weight", "speaks"), [(100, False), (20, True)])
def test_a_doubtful_assertion_is_weighed_against_credibility(talker, own_weight, speaks):
    agent = talker("dialogue", FORECAST + f'doubt(weather(dry), 50). attachment("Self", far, {own_weight}).')
    assert bool(agent.step("(:forecast :sky :dry)")) == speaks


@pytest.mark.parametrize(("sky", "level"), [("wet", 30), ("dry", 55)])
def test_anothers_assertion_moves_trust_when_it_is_tested(talker, sky, level):
    agent = talker("dialogue", FORECAST + "memory(2).")
    agent.hear("assertion", "(:weather :sky :dry)")
    agent.wait(5)
    assert [each["speaker"] for each in agent.standing("claim")] == ["Operator"]
    agent.step(f"(:outside :sky :{sky})")
    agent.wait(1)
    assert [each["level"] for each in agent.standing("reputation")] == [level]
    assert not agent.standing("claim")


def test_a_greeting_is_returned_but_a_returned_one_is_not(talker):
    agent = talker("dialogue", 'phrase(hello, plain, "Good day.").')
    assert agent.hear("greeting") == ["Good day."]
    assert agent.reply("greeting") == []
    assert agent.hear("thanks") == ["You're welcome."]


def test_weights_alone_remove_the_courtesy(talker):
    assert talker("dialogue", "", far=10).hear("greeting") == []
