"""Alertmanager's notifications, as percepts and through a service."""

import asyncio
import json

import pytest

from oat_asp.errors import Fault
from oat_asp.service import alerts
from oat_asp.service.alerts import read_alerts
from oat_asp.service.batching import AlertBatches
from oat_asp.service.errors import HTTPError


def notification(status="firing", link="", **labels):
    labels = {"alertname": "QueueStalled", "instance": "mail-2", "severity": "critical"} | labels
    alert = {"labels": labels, "annotations": {"description": "No mail for 9 minutes"}, "generatorURL": link}
    return {"version": "4", "status": status, "externalURL": link, "alerts": [alert]}


def test_an_alert_takes_the_bodys_status_and_a_fingerprint_of_its_labels():
    [firing], [resolved], [other] = map(
        read_alerts, (notification(), notification("resolved"), notification(job="x"))
    )
    assert (firing["status"], resolved["status"]) == ("firing", "resolved")
    assert (firing["name"], firing["summary"]) == ("QueueStalled", "No mail for 9 minutes")
    assert firing["fingerprint"] == resolved["fingerprint"] != other["fingerprint"]


def test_an_alert_keeps_its_labels_annotations_and_times():
    body = notification(namespace="prod") | {"commonAnnotations": {"runbook_url": "wiki/mail"}}
    body["alerts"][0] |= {"startsAt": "2025-03-03T02:00:00.123456789-05:00", "endsAt": "0001-01-01T00:00:00Z"}
    [alert] = read_alerts(body)
    assert alert["labels"] == [{"@type": "label", "name": "namespace", "value": "prod"}]
    assert [each["name"] for each in alert["annotations"]] == ["description", "runbook_url"]
    assert (alert["runbook"], alert["starts_at"], "ends_at" in alert) == (
        "wiki/mail",
        "2025-03-03T07:00:00.123Z",
        False,
    )


@pytest.mark.parametrize(
    ("body", "instance"),
    [
        (notification(instance="a\0b\ud800"), "a\ufffdb\ufffd"),
        (notification(instance=7), "7"),
        (notification("pending"), "mail-2"),
        (notification(instance="x" * 10**6), "x" * 299 + "…"),
    ],
    ids=["unstorable", "number", "status", "long"],
)
def test_an_odd_alert_still_fires(body, instance):
    [alert] = read_alerts(body)
    assert (alert["status"], alert["instance"]) == ("firing", instance)


def test_what_cannot_be_used_is_counted_and_a_flood_hides_no_other_alert(monkeypatch):
    monkeypatch.setattr(alerts, "MOST_ALERTS", 3)
    flood = [notification(instance=n)["alerts"][0] for n in range(5)]
    body = {"alerts": [3, {}, *flood, *notification(alertname="Other")["alerts"]], "truncatedAlerts": 40}
    *taken, lost = read_alerts(body)
    assert [each["name"] for each in taken] == ["QueueStalled", "Other", "QueueStalled"]
    assert (lost.type, lost["count"]) == ("alerts_lost", 45)
    with pytest.raises(Fault, match="array of"):
        read_alerts([])


def test_notifications_that_wait_share_a_cycle_unless_they_disagree():
    async def cycle(situation):
        return [(each["instance"], each["status"]) for each in situation.propositions]

    async def storm():
        batches = AlertBatches(cycle, 2)
        states = [("a", "firing"), ("b", "firing"), ("a", "firing"), ("a", "resolved"), ("a", "firing")]
        added = (batches.add(read_alerts(notification(status, instance=name))) for name, status in states)
        return await asyncio.gather(*added, return_exceptions=True)

    *cycles, refused = asyncio.run(storm())
    assert cycles == [[("a", "firing"), ("b", "firing")]] * 3 + [[("a", "resolved")]]
    assert isinstance(refused, HTTPError)


def test_oncall_pages_once_tells_of_a_cut_and_calls_no_address_in_an_alert(serve, receiver):
    served = serve("oncall", "--webhook", f"Operator={receiver.url}/page")
    assert "Lead has no route" in served.log
    for status in ("firing", "firing", "resolved"):
        served.ok("/alertmanager", notification(status, f"{receiver.url}/from-the-alert", job="a\0"))
    served.ok("/alertmanager", {"alerts": [], "truncatedAlerts": 12})
    served.until(lambda: len(receiver.taken()) == 3)
    assert [body["type"] for body in receiver.taken()] == ["warning", "all_clear", "warning"]
    assert "QueueStalled" in receiver.taken()[0]["utterance"]
    assert "12 in all" in json.dumps(receiver.taken()[2]) and "12 alerts" in served.log
    assert {path for _, path, _, _ in receiver.calls} == {"/page"}
