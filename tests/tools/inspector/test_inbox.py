"""What waits for a person. tests/service/test_live.py answers it in a browser."""

import pytest

from oat_asp.notation.inputs import situation_from_json
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.society.messages import Speech
from oat_asp.tools.inspector.inbox import Inbox

WATCH = """proposition(leak(room)). proposition(dried(room)). proposition(flood(room)).
proposition(smoke). standing(flood).
attachment("Ann", now, 1).
flood(flood(Room), Room) :- leak(_, Room).
ended(Flood) :- flood(Flood, Room), dried(_, Room).
alarm(speak("Ann", warning, Room, plain), Flood) :- flood(Flood, Room), leak(_, Room).
alarm(speak("Ann", question, smoke, plain), Smoke) :- smoke(Smoke).
subordinate(Speech) :- alarm(Speech, _). about(Speech, Ground) :- alarm(Speech, Ground).
effect(Speech, "Ann", now, 1, safety) :- alarm(Speech, _).
"""


@pytest.fixture
def watch(write):
    """Shows the agent a percept, or lets Ann speak, and gives the words of her cards."""
    with AgentRuntime(write("watch.lp", WATCH), None) as runtime:
        inbox = Inbox(runtime)

        def watch(kind, **roles):
            if isinstance(kind, Speech):
                runtime.speak("Ann", kind)
            else:
                runtime.cycle("Self", situation_from_json([{"@type": kind, **roles}]))
            assert inbox.of("Bob")["cards"] == []
            cards = inbox.of(None)["cards"]
            assert cards == Inbox(runtime).of("Ann")["cards"]
            return {card["id"]: card["words"] for card in cards}

        yield watch


def test_a_warning_waits_until_it_is_replaced_or_acknowledged_or_its_matter_ends(watch):
    watch("leak", room="hall")
    watch("leak", room="attic")
    waiting = watch("leak", room="hall")
    assert list(waiting.values()) == ["Warning: hall.", "Warning: attic."]
    hall, attic = waiting
    assert watch(Speech("Self", "assertion", in_response_to=hall)) == waiting
    assert list(watch(Speech("Self", "acknowledgment", in_response_to=hall))) == [attic]
    assert watch("dried", room="attic") == {}


def test_a_question_about_nothing_that_stands_waits_for_a_reply(watch):
    [question] = watch("smoke")
    assert list(watch("dried", room="hall")) == [question]
    assert watch(Speech("Self", "answer", in_response_to=question)) == {}


def test_a_warning_that_someone_has_taken_on_in_words_waits_no_more():
    with AgentRuntime("oncall", None) as runtime:
        for name in ("DiskFull", "CertOld"):
            alert = {
                "@type": "alert",
                "name": name,
                "status": "firing",
                "severity": "critical",
                "fingerprint": name,
            }
            runtime.cycle("Self", situation_from_json([alert]))
        runtime.say("Lead", "ack DiskFull")
        waiting = Inbox(runtime).of("Operator")
        assert ["CertOld" in card["words"] for card in waiting["cards"]] == [True]
        assert all(each["to"] == "Operator" for each in waiting["recent"]) and len(waiting["recent"]) >= 2
        runtime.cycle("Self", situation_from_json([alert | {"status": "resolved"}]))
        assert Inbox(runtime).of("Operator")["cards"] == []
