"""Alertmanager's webhooks in, and the outbox's out."""

import signal

import pytest
from support import oat

from oat_asp.errors import Fault
from oat_asp.service.alerts import read_alerts

ECHO = """
proposition(news(what)).
attachment("Self", now, 10).
told_of(speak(To, report, What, plain), News) :- news(News, What), To = ("Operator"; "Lead").
subordinate(Speech) :- told_of(Speech, _).
about(Speech, News) :- told_of(Speech, News).
effect(Speech, "Self", now, 1, duty) :- told_of(Speech, _).
"""


def notification(status, link="", **labels):
    labels = {"alertname": "QueueStalled", "instance": "mail-2", "severity": "critical"} | labels
    alert = {"labels": labels, "annotations": {"description": "No mail for 9 minutes"}, "generatorURL": link}
    return {"version": "4", "status": status, "externalURL": link, "alerts": [alert]}


def test_an_alert_takes_the_bodys_status_and_a_fingerprint_of_its_labels():
    [firing], [resolved], [other] = (
        read_alerts(body).propositions
        for body in (notification("firing"), notification("resolved"), notification("firing", job="x"))
    )
    assert (firing["status"], resolved["status"]) == ("firing", "resolved")
    assert (firing["name"], firing["summary"]) == ("QueueStalled", "No mail for 9 minutes")
    assert firing["fingerprint"] == resolved["fingerprint"] != other["fingerprint"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ([], "array of"),
        ({"alerts": [3]}, "alert 1: expected an object"),
        ({"alerts": [{}]}, "no .labels"),
        (notification("pending"), "status"),
        (notification("firing", job=1), "object of strings"),
        (notification("firing", instance="\0"), "NUL"),
    ],
)
def test_a_bad_notification_names_its_fault(body, cause):
    with pytest.raises(Fault, match=cause):
        read_alerts(body)


def test_oncall_pages_once_and_calls_no_address_in_an_alert(serve, receiver):
    served = serve("oncall", "--webhook", f"Operator={receiver.url}/page")
    for status in ("firing", "firing", "resolved"):
        served.ok("/alertmanager", notification(status, f"{receiver.url}/from-the-alert"))
    served.until(lambda: len(receiver.taken()) == 2)
    assert [body["type"] for body in receiver.taken()] == ["warning", "all_clear"]
    assert "QueueStalled" in receiver.taken()[0]["utterance"]
    assert {path for _, path, _, _ in receiver.calls} == {"/page"}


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


def test_a_message_that_is_rejected_holds_up_neither_later_ones_nor_other_webhooks(serve, receiver, write):
    write("echo.lp", ECHO)
    manifest = write("society.toml", '[members.Echo]\nagent = "echo.lp"')
    served = serve(manifest, *(f"--webhook={to}={receiver.url}" for to in ("Operator", "Lead")))
    receiver.status = lambda body: 400 if (body["to"], body["content"]) == ("Operator", "first") else 200
    for what in ("first", "second"):
        served.ok("/situations", [{"@type": "news", "what": what}])
    served.until(lambda: len(receiver.taken()) == 3)
    taken = [(body["to"], body["content"]) for body in receiver.taken()]
    assert taken == [("Lead", "first"), ("Lead", "second"), ("Operator", "second")]
    assert "abandoned after 5 tries" in served.log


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
