"""The outbox and the agent that perceives it, on the test's own clock."""

from contextlib import ExitStack, closing

import pytest

from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.situation import Situation
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.service.delivery.ledger import Parcel
from oat_asp.service.delivery.outbox import Outbox
from oat_asp.service.delivery.routes import Route
from oat_asp.service.delivery.transport import Attempt

DOWN = Attempt.answered(503)


class Served:
    """`oncall` with routes of these names, each of which starts with its hearer's."""

    def __init__(self, store, *names):
        self.opened, self.now = ExitStack(), 0
        self.runtime = self.opened.enter_context(AgentRuntime("oncall", store, live=False))
        self.routes = {name: Route(name, None, name.partition("/")[0], None) for name in names}
        self.outbox = self.opened.enter_context(closing(Outbox(self.runtime, list(self.routes.values()))))

    def perceive(self, *percepts):
        return [
            said["utterance"]
            for said in self.runtime.cycle("Self", situation_from_json(list(percepts))).speech
        ]

    def send(self, name, attempt=None, seconds=60):
        """The words that are tried in that time, if each try ends so."""
        tried, end = [], self.now + seconds
        while (parcel := self.outbox.next(self.routes[name], self.now)) is not None and self.now < end:
            if isinstance(parcel, Parcel):
                tried.append(parcel.body["utterance"])
                self.outbox.record(self.routes[name], parcel, attempt or Attempt(), self.now, self.now)
            else:
                self.now += parcel + 1e-6
        self.outbox.inform()
        return tried


@pytest.fixture
def serve(tmp_path):
    running = []

    def serve(*names):
        running and running.pop().opened.close()
        running.append(Served(str(tmp_path / "s.db"), *names))
        return running[0]

    yield serve
    running[0].opened.close()


def alert(name="Disk", status="firing"):
    return {"@type": "alert", "name": name, "status": status, "severity": "critical"}


ACK = {"@type": "speech_act", "speaker": "Operator", "type": "acknowledgment"}
PAGE = "Please look now: Disk is firing."


@pytest.mark.parametrize("attempt", [DOWN, Attempt.answered(400), Attempt("ConnectError")])
def test_a_page_that_fails_goes_to_the_lead_and_is_kept_across_a_restart(serve, attempt):
    served = serve("Operator", "Lead")
    served.perceive(alert())
    served.send("Operator", attempt)
    assert served.send("Lead") == [f"I could not reach Operator with this: {PAGE}"]
    assert serve("Operator", "Lead").send("Operator") == [PAGE]


def test_one_lost_try_wakes_nobody_else(serve):
    served = serve("Operator", "Lead")
    served.perceive(alert())
    served.send("Operator", DOWN, seconds=1)
    served.perceive()
    assert (served.send("Operator"), served.send("Lead")) == ([PAGE], [])


def test_a_bare_acknowledgment_leaves_out_a_page_that_still_waits(serve):
    served = serve("Operator", "Lead")
    served.perceive(alert())
    served.send("Operator")
    served.perceive(alert("Mail"))
    assert served.perceive(ACK) == ["Acknowledged for 240 min: Disk."]
    served.send("Operator")
    assert served.perceive(ACK) == ["Acknowledged for 240 min: Mail."]


def test_any_one_of_a_hearers_own_routes_reaches_them(serve):
    served = serve("Operator", "Operator/sms", "Lead", "*")
    served.perceive(alert())
    served.send("*")
    assert served.outbox.report("Self", "S1.a2", "Operator").status == "queued"
    served.send("Operator", DOWN)
    served.send("Operator/sms")
    assert served.perceive(ACK) == ["Acknowledged for 240 min: Disk."] and served.send("Lead") == []


def test_what_a_wrong_route_refused_goes_by_the_route_that_replaces_it(serve):
    served = serve("Operator", "Lead")
    served.perceive(alert())
    served.send("Operator", Attempt.answered(400))
    assert serve("Operator/slack", "Lead").send("Operator/slack") == [PAGE]


def test_an_escalation_with_no_route_comes_back_to_the_operator(serve):
    served = serve("Operator")
    served.perceive(alert())
    served.send("Operator")
    for _ in range(2):
        served.runtime.cycle("Self", Situation(time=served.runtime.now + 900))
    served.send("Operator")
    assert served.outbox.unrouted == {"Lead"}
    said = [message.utterance for _, message in served.runtime.transcript((0, 0)) if message.to == "Operator"]
    assert sum(words.startswith("I could not reach Lead") for words in said) == 1


def test_an_all_clear_that_still_waits_is_taken_back_when_the_alert_returns(serve):
    served = serve("Operator", "Lead")
    served.perceive(alert())
    served.send("Operator")
    served.perceive(alert(status="resolved"))
    served.send("Operator", DOWN)
    served.perceive(alert())
    assert served.send("Operator") == ["Please look now: Once again, Disk is firing."]


def test_a_receiver_is_left_alone_for_as_long_as_it_asks(serve):
    served = serve("Operator")
    served.perceive(alert())
    assert len(served.send("Operator", Attempt.answered(429, 2.5), seconds=6)) == 3
    assert len(served.send("Operator", Attempt.answered(429, 300), seconds=290)) == 1


def test_news_that_waits_is_not_said_again(serve):
    served = serve("Operator", "Lead")
    grave, mild = alert() | {"fingerprint": "1"}, alert() | {"fingerprint": "2", "severity": "warning"}
    served.perceive(grave)
    assert "eased" in served.perceive(grave | {"status": "resolved"}, mild)[0]
    assert served.perceive() == []
