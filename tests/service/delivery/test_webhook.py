"""Speech to webhooks, from a real service."""

import signal
import time
from email.utils import formatdate

import pytest
from support import oat

from oat_asp.service.delivery.webhook import retry_after

ECHO = """
proposition(news(what)).
attachment("Self", now, 10).
told_of(speak(To, report, What, plain), News) :- news(News, What), To = ("Operator"; "Lead").
subordinate(Speech) :- told_of(Speech, _).
about(Speech, News) :- told_of(Speech, News).
effect(Speech, "Self", now, 1, duty) :- told_of(Speech, _).
"""


def test_the_outbox_retries_in_order_under_one_id_across_a_kill(
    serve, receiver, write, tmp_path, monkeypatch
):
    monkeypatch.setenv("PAGER_TOKEN", "sesame")
    write("agent/agent.lp", ECHO)
    settings = f'[webhooks.Operator]\nurl = "{receiver.url}/secret"\ntoken_variable = "PAGER_TOKEN"'
    arguments = write("agent/settings.toml", settings).parent, "--store", tmp_path / "s.db"
    served = serve(*arguments)
    served.ok("/situations", [{"@type": "news", "what": "first"}])
    served.until(lambda: 'outcome="delivered"' in served.get("/metrics").text)
    receiver.status = 307
    for what in ("second", "third"):
        served.ok("/situations", [{"@type": "news", "what": what}])
    served.until(lambda: len(receiver.calls) >= 3)
    served.stop(signal.SIGKILL)
    assert "tried again" in served.log and "secret" not in served.log

    receiver.status = 200
    served = serve(*arguments)
    served.until(lambda: len(receiver.taken()) == 3)
    assert [(body["to"], body["content"]) for body in receiver.taken()] == [
        ("Operator", what) for what in ("first", "second", "third")
    ]
    ids = {
        (body["content"], body["delivery"], head["Idempotency-Key"]) for _, _, head, body in receiver.calls
    }
    assert len(ids) == len({id for _, id, _ in ids}) == 3
    assert {(path, head["Authorization"]) for _, path, head, _ in receiver.calls} == {
        ("/secret", "Bearer sesame")
    }


def test_a_rejected_message_is_kept_and_holds_up_neither_later_ones_nor_other_webhooks(
    serve, receiver, write
):
    write("echo.lp", ECHO)
    manifest = write("society.toml", '[members.Echo]\nagent = "echo.lp"')
    served = serve(manifest, *(f"--webhook={to}={receiver.url}" for to in ("Operator", "Lead")))
    receiver.status = lambda body: 400 if (body["to"], body["content"]) == ("Operator", "first") else 200
    for what in ("first", "second"):
        served.ok("/situations", [{"@type": "news", "what": what}])
    served.until(lambda: len(receiver.taken()) == 3)
    taken = [(body["to"], body["content"]) for body in receiver.taken()]
    assert taken == [("Lead", "first"), ("Lead", "second"), ("Operator", "second")]
    [kept] = served.until(lambda: (found := served.ok("/outbox")["waiting"])[1:] == [] and found)
    assert (kept["route"], kept["content"], kept["cause"]) == ("Operator", "first", "HTTP 400")
    assert 'oat_undelivered_messages{webhook="Operator"} 1.0' in served.get("/metrics").text
    assert 'oat_webhook_delay_seconds{webhook="Operator"} 0.0\n' not in served.get("/metrics").text


@pytest.mark.parametrize(("header", "seconds"), [("2.5", 2.5), (" 7 ", 7), ("soon", 0), ("-1", 0), (None, 0)])
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert retry_after(header) == seconds
    assert 80 < retry_after(formatdate(time.time() + 90, usegmt=True)) <= 90


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('"pager"', "starts with http"),
        ("3", "URL in quotes"),
        ("{}", "either url or url_variable"),
        ('{ url_variable = "OAT_UNSET" }', "OAT_UNSET, which is not set"),
    ],
)
def test_a_bad_webhook_is_a_fault_at_the_start(write, entry, cause):
    write("agent/agent.lp", ECHO)
    result = oat("serve", write("agent/settings.toml", f"[webhooks]\nOperator = {entry}").parent, "--port", 0)
    assert (result.exit_code, "settings.toml" in result.stderr, cause in result.stderr) == (1, True, True)
