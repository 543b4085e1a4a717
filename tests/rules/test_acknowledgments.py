"""oat/acknowledgments.lp and oat/delivery.lp, in an agent that chases leaks."""

import pytest

RULES = """
#include "oat/acknowledgments.lp".
proposition(leak(text(pump), text(hall))).
standing(leak).
responder("Ann"; "Bob").
attachment(("Ann"; "Bob"), now, 1).
hold_lasts(acknowledged, 10).
open_matter(Leak, Pump, Pump) :- leak(Leak, Pump, _).
matter_place(Leak, Hall) :- leak(Leak, _, Hall).
call(speak("Ann", warning, Pump, plain), Leak) :- leak(Leak, Pump, _), not on_hold(Leak), not told(Leak).
told(Leak) :-
    leak(Leak, _, _), did(Call, speak(_, warning, _, _)), refers(Call, about, Leak), not lapsed(Leak, _, 0).
speech_offer(Speech, Leak) :- call(Speech, Leak).
effect(Speech, "Ann", now, 5, aware) :- call(Speech, _).
forward(Message, "Bob") :- undelivered(Message, "Ann", _).
ended(Leak) :- dismissed(Leak, _).
"""


def leak(pump, hall="east"):
    return {"@type": "leak", "pump": pump, "hall": hall}


def said(agent, words, speaker="Ann", **roles):
    act = {"@type": "speech_act", "speaker": speaker, "utterance": words, **roles}
    return [each["utterance"] for each in agent.step(act).speech]


@pytest.fixture
def agent(agent_of):
    agent = agent_of(RULES)
    agent.step([leak("Pump1"), leak("Pump2", "west"), leak("Pump3", "west")])
    return agent


@pytest.mark.parametrize(
    ("words", "covered"),
    [
        ("ack", "3 in all: Pump1, Pump2 and Pump3"),
        ("looking at Pump2", "Pump2"),
        ("I'll take Pump2", "Pump2"),
        ("got it, thanks", "3 in all: Pump1, Pump2 and Pump3"),
        ("pump2 ack", "Pump2"),
        ("ack Pump1 and Pump3", "2 in all: Pump1 and Pump3"),
        ("ack west", "2 in all: Pump2 and Pump3"),
    ],
)
def test_an_acknowledgment_covers_what_it_names_and_says_so(agent, words, covered):
    assert said(agent, words) == [f"Acknowledged for 10 min: {covered}."]


@pytest.mark.parametrize("words", ["ack Pump9", "ack Pump1 in west", "ack Pump1 and Pump9"])
def test_a_name_that_fits_nothing_covers_nothing(agent, words):
    assert said(agent, words) == [f"No open incident is called {words[4:].replace(' in ', ' on ')}."]


def test_a_bare_word_covers_only_what_has_reached_its_speaker(agent):
    assert said(agent, "ack", "Bob")[0].startswith("That changes nothing: no message")
    [page] = agent.step(leak("Pump4")).speech
    report = {"@type": "speech_delivery", "message": {"@id": page.id}, "hearer": "Ann", "status": "failing"}
    [forwarded] = agent.step(report).speech
    assert (forwarded["to"], forwarded["utterance"]) == (
        "Bob",
        "I could not reach Ann with this: Warning: Pump4.",
    )
    assert said(agent, "ack") == ["Acknowledged for 10 min: 3 in all: Pump1, Pump2 and Pump3."]
    assert said(agent, "ack", "Bob") == ["Acknowledged for 10 min: Pump4."]


def test_speech_whose_effector_failed_is_undelivered(agent_of):
    agent = agent_of(RULES)
    agent.add_effector("speak", lambda speech: 1 / (speech["to"] == "Bob"))
    agent.step(leak("Pump1"))
    assert [each["to"] for _ in range(3) for each in agent.step().speech] == ["Bob"]


def test_a_hold_lapses(agent):
    said(agent, "ack Pump1")
    assert agent.step(time=590).speech == []
    assert [each["utterance"] for each in agent.step(time=610).speech] == ["Warning: Pump1."]


def test_a_bare_resolve_must_leave_no_doubt(agent):
    assert said(agent, "resolve") == ["More than one is open. Please name the one to resolve."]
    said(agent, "resolve west")
    assert said(agent, "resolve") == ["Closed on your word: Pump1."]
    assert said(agent, "status") == ["Nothing is open."]
