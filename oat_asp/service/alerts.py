"""The body of an Alertmanager webhook, as `alert` percepts. Addresses in it are never read."""

from __future__ import annotations

import json
from typing import Any

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import kind_of
from oat_asp.notation.limits import checked_text
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.runtime.idempotency import digest


def read_alerts(body: object) -> Situation:
    if not isinstance(body, dict) or not isinstance(body.get("alerts"), list):
        raise Fault('an Alertmanager webhook is an object with an array of "alerts"')
    alerts = []
    for number, alert in enumerate(body["alerts"], 1):
        try:
            alerts.append(_alert(alert, body))
        except Fault as fault:
            raise Fault(f"alert {number}: {fault.cause}") from None
    return Situation(tuple(alerts))


def _alert(alert: object, body: dict[str, Any]) -> Proposition:
    if not isinstance(alert, dict):
        raise Fault(f"expected an object, but found {kind_of(alert)}")
    labels, notes = _texts(alert, "labels"), _texts(alert, "annotations")
    if not labels:
        raise Fault('it has no "labels"')
    status, fingerprint = alert.get("status") or body.get("status"), alert.get("fingerprint")
    if status not in ("firing", "resolved"):
        raise Fault(f'its "status" must be "firing" or "resolved", not {kind_of(status)}')
    if not isinstance(fingerprint, str | None):
        raise Fault(f'its "fingerprint" must be a string, not {kind_of(fingerprint)}')
    roles = {
        "name": labels.get("alertname") or ", ".join(f"{k}={v}" for k, v in sorted(labels.items())),
        "status": status,
        "severity": labels.get("severity"),
        "summary": notes.get("summary") or notes.get("description") or notes.get("message"),
        "fingerprint": fingerprint or digest(json.dumps(labels, sort_keys=True))[:16],
        "instance": labels.get("instance"),
    }
    return Proposition("alert", tuple((role, checked_text(text)) for role, text in roles.items() if text))


def _texts(alert: dict[str, Any], key: str) -> dict[str, str]:
    texts = alert.get(key)
    if texts is None:
        return {}
    if not isinstance(texts, dict) or not all(isinstance(each, str) for each in texts.values()):
        raise Fault(f'its "{key}" must be an object of strings')
    return texts
