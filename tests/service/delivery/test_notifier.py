"""Speech through Apprise, into mocks on loopback that check each service's required fields."""

import asyncio

import pytest
from support import oat

from bench.receivers import URLS, Receivers, redirected
from oat_asp.service.delivery.notifier import Notifier, as_text
from oat_asp.service.delivery.transport import Attempt


@pytest.fixture
def receivers():
    with Receivers() as receivers, redirected(receivers.server_port):
        yield receivers


def send(url, words):
    message = {"service": "oncall", "sender": "Self", "to": "Ann", "type": "warning", "manner": "urgent"}
    return asyncio.run(Notifier(url).send(message | {"utterance": words}))


@pytest.mark.parametrize("service", URLS)
def test_each_service_takes_a_page_whose_mentions_stay_text(receivers, service):
    assert send(URLS[service], "db-1 is full <!channel> <@U123> @everyone") == Attempt()
    assert len(receivers.heard(service, "db-1 is full", "channel", "everyone")) == 1
    receivers.down.add(service)
    assert send(URLS[service], "again") == Attempt("HTTP 503")
    receivers.retry_after = "12.5"
    assert send(URLS[service], "again") == Attempt("HTTP 503", wait=12.5)


def test_a_page_that_is_too_long_for_its_service_goes_in_parts(receivers):
    assert send(URLS["discord"], "word " * 500 + "end") == Attempt()
    assert len(receivers.heard("discord")) == 2 and receivers.heard("discord", "end")


def test_only_mentions_and_controls_are_changed():
    assert as_text("ann@example.org: 1 < 2\n") == "ann@example.org: 1 < 2\n"
    assert as_text("@bob\x1b <https://a|b>") == "@\u200bbob  <\u200bhttps://a|b>"


def test_a_url_that_cannot_be_used_is_a_fault_that_does_not_show_it():
    result = oat("serve", "crossing", "--port", 0, "--notify", "Passenger=nosuch://sesame")
    assert (result.exit_code, "Apprise cannot use" in result.stderr, "sesame" in result.stderr) == (
        1,
        True,
        False,
    )


def test_a_waiting_gate_reaches_its_approver(serve, receivers):
    served = serve("team", "--notify", f"Operator=json://127.0.0.1:{receivers.server_port}/phone")
    served.ok("/moves", {"name": "commission", "task": "migration"})
    served.until(lambda: receivers.heard("phone"))
    served.ok("/moves", {"name": "answer", "detail": "half an hour at most"})
    served.until(lambda: any(move["gate"] and move["waiting"] for move in served.ok("/moves")))
    proposal = [each for each in served.ok("/speech")["messages"] if each["to"] == "Operator"][-1]
    served.until(lambda: receivers.heard("phone", proposal["utterance"]))
