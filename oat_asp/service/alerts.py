"""The body of an Alertmanager webhook, as `alert` percepts. Addresses in it are never read.

Alertmanager does not retry what was refused, so each usable alert is taken; `alerts_lost` counts the rest.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, SetOf, Value
from oat_asp.runtime.idempotency import digest

MOST_ALERTS = 5000
MOST_LABELS = 100
LONGEST_LABEL, LONGEST_SUMMARY, LONGEST_ANNOTATION = 300, 1000, 10_000

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")
_LATEST = datetime(8999, 1, 1, tzinfo=UTC)
_SEVERITY = ("severity", "Severity", "priority", "Priority")
_SUMMARY = ("summary", "description", "message", "title")
_RUNBOOK = ("runbook_url", "runbook", "runbookURL", "playbook_url", "playbook")


def read_alerts(body: object) -> list[Proposition]:
    """An `alert` for each usable alert, and an `alerts_lost` for any others. Raises Fault."""
    if not isinstance(body, dict) or not isinstance(body.get("alerts"), list):
        raise Fault('an Alertmanager webhook is an object with an array of "alerts"')
    usable = [alert for each in body["alerts"] if isinstance(each, dict) and (alert := _alert(each, body))]
    cut = body.get("truncatedAlerts")
    losses = {
        "Alertmanager cut the group short at max_alerts": min(cut, 10**9) if type(cut) is int else 0,
        "they had no labels and no text": len(body["alerts"]) - len(usable),
        f"one notification may hold {MOST_ALERTS:,}": len(usable) - MOST_ALERTS,
    }
    losses = {cause: count for cause, count in losses.items() if count > 0}
    group = _listed(_texts(body.get("groupLabels")))
    lost = _proposition("alerts_lost", group=group, count=sum(losses.values()), cause="; ".join(losses))
    return [*_most_varied(usable), *[lost] * bool(losses)]


def _most_varied(alerts: list[Proposition]) -> list[Proposition]:
    """As many as may be taken, from each name and severity in turn, so that a flood hides no other alert."""
    if len(alerts) <= MOST_ALERTS:
        return alerts
    seen: Counter[object] = Counter()

    def turn(alert: Proposition) -> int:
        seen[kind := (alert.get("name"), alert.get("severity"), alert.get("status"))] += 1
        return seen[kind]

    return sorted(alerts, key=turn)[:MOST_ALERTS]


def _alert(alert: dict[str, Any], body: dict[str, Any]) -> Proposition | None:
    labels = _texts(alert.get("labels"))
    notes = _texts(body.get("commonAnnotations")) | _texts(alert.get("annotations"))
    summary = next(filter(None, map(notes.get, _SUMMARY)), "")
    name = labels.get("alertname") or _listed(labels) or summary
    if not labels and not _texts(alert.get("annotations")):
        return None
    # Only a plain word that it is over ends an alert.
    resolved = _text(alert.get("status") or body.get("status")).lower() == "resolved"
    identity = json.dumps(labels or notes, sort_keys=True)
    severity = next((key for key in _SEVERITY if key in labels), "severity")
    others = {key: text for key, text in labels.items() if key not in ("alertname", "instance", severity)}
    return _proposition(
        "alert",
        name=_cut(name or _listed(notes), LONGEST_LABEL),
        status="resolved" if resolved else "firing",
        severity=_cut(labels.get(severity, ""), LONGEST_LABEL),
        summary=_cut(summary, LONGEST_SUMMARY),
        fingerprint=_cut(_text(alert.get("fingerprint")), LONGEST_LABEL) or digest(identity)[:16],
        instance=_cut(labels.get("instance", ""), LONGEST_LABEL),
        labels=_pairs("label", others, LONGEST_LABEL),
        annotations=_pairs("annotation", notes, LONGEST_ANNOTATION),
        runbook=_cut(next(filter(None, map((labels | notes).get, _RUNBOOK)), ""), LONGEST_SUMMARY),
        starts_at=_moment(alert.get("startsAt")),
        ends_at=_moment(alert.get("endsAt")),
    )


def _proposition(kind: str, **roles: Value | None) -> Proposition:
    return Proposition(kind, tuple((role, value) for role, value in roles.items() if value))


def _pairs(kind: str, texts: Mapping[str, str], longest: int) -> SetOf | None:
    def pairs() -> Iterator[Proposition]:
        for name, text in sorted(texts.items())[:MOST_LABELS]:
            yield _proposition(kind, name=_cut(name, LONGEST_LABEL), value=_cut(text, longest))

    return SetOf(tuple(pairs())) if texts else None


def _texts(given: object) -> dict[str, str]:
    """Labels or annotations. As in Prometheus, an empty one is no different from none."""
    pairs = given.items() if isinstance(given, dict) else ()
    return {_text(name): text for name, value in pairs if (text := _text(value))}


def _text(value: object) -> str:
    text = (
        ""
        if value is None
        else json.dumps(value, default=str)
        if isinstance(value, dict | list)
        else str(value)
    )
    return _UNSTORABLE.sub("\ufffd", text)


def _cut(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def _listed(labels: Mapping[str, str]) -> str:
    return _cut(", ".join(f"{name}={text}" for name, text in sorted(labels.items())), LONGEST_LABEL)


def _moment(value: object) -> str | None:
    """An RFC 3339 time in UTC. Go writes the year 1 for no time, and rules compare none past `_LATEST`."""
    try:
        moment = datetime.fromisoformat(str(value))
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        return None
    moment = min(moment, _LATEST)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z") if moment.year > 1 else None
