"""What happens in one night: outages, what a model of Alertmanager sends of them, and what is down when."""

from __future__ import annotations

import random
from collections import defaultdict
from datetime import UTC, datetime

from attrs import Factory, define, frozen

DUSK = datetime(2025, 3, 3, 22, tzinfo=UTC).timestamp()
HOUR = 3600
LENGTH = 8 * HOUR
PEOPLE = ("Operator", "Lead")
NAMES = ("DiskFull", "ApiDown", "QueueStalled", "CertExpired", "ReplicaLag", "OutOfMemory", "PacketLoss")
CRITICAL = ("critical", "critical", "page", "P1", "sev1", "fatal", "emergency")

Span = tuple[float, float]


@frozen(eq=False)
class Outage:
    """Times are seconds after dusk. Alertmanager says nothing of it while it is `silenced`."""

    name: str
    host: str
    severity: str
    start: float
    end: float
    silenced: Span = (0, 0)
    resolve_is_lost: bool = False

    @property
    def is_critical(self) -> bool:
        return self.severity in CRITICAL

    @property
    def labels(self) -> tuple[str, str, str]:
        return self.name, self.host, self.severity


@frozen
class Notification:
    time: float
    firing: tuple[Outage, ...]
    resolved: tuple[Outage, ...]

    def body(self) -> dict:
        alerts = [_alert(each, "firing") for each in self.firing]
        return {"version": "4", "alerts": alerts + [_alert(each, "resolved") for each in self.resolved]}


@define
class Night:
    """`broken` holds each receiver's outages with the status that it answers, or None for no answer."""

    outages: list[Outage] = Factory(list)
    notifications: list[Notification] = Factory(list)
    broken: dict[str, list[tuple[Span, int | None]]] = Factory(dict)
    restarts: list[Span] = Factory(list)
    features: set[str] = Factory(set)


def make_night(seed: int) -> Night:
    chance, night = random.Random(seed), Night()
    stories = [_plain, _plain, _flap, _silence, _lost_resolve, _worsening, _twins]
    for name in chance.sample(NAMES, chance.randint(2, 4)):
        story = chance.choice(stories)
        night.features.add(story.__name__.strip("_"))
        night.outages += story(chance, name, chance.uniform(0, 5 * HOUR))
    if chance.random() < 0.2:
        night.features.add("storm")
        night.outages += _storm(chance, chance.choice(night.outages).start - chance.uniform(0, 300))
    _notify(chance, night)
    moments = [each.time for each in night.notifications]
    for person in PEOPLE:
        starts = [chance.choice(moments) - chance.uniform(0, 120) for _ in range(chance.choice((0, 1, 1, 2)))]
        if person == "Lead" and night.broken["Operator"] and chance.random() < 0.5:
            starts.append(night.broken["Operator"][0][0][0])
        spans = [(start, start + chance.choice((20, 200, 900, 2400))) for start in starts]
        night.broken[person] = [(span, chance.choice((None, 400, 429, 500, 503))) for span in spans]
        night.features |= {"receiver outage"} if spans else set()
    if chance.random() < 0.5:
        night.features.add("restart")
        start = chance.choice(moments) + chance.choice((-5, 0.001, 0.5, 4, 20, 200))
        night.restarts.append((start, start + chance.uniform(1, 90)))
    return night


def _host(chance: random.Random) -> str:
    return f"web-{chance.randint(100, 999)}"


def _plain(chance: random.Random, name: str, start: float) -> list[Outage]:
    severity = chance.choice((*CRITICAL, "warning", "warning", "info"))
    return [Outage(name, _host(chance), severity, start, start + chance.choice((90, 300, 1800, 2 * HOUR)))]


def _flap(chance: random.Random, name: str, start: float) -> list[Outage]:
    host, severity, outages = _host(chance), chance.choice(CRITICAL), []
    for _ in range(chance.randint(2, 6)):
        outages.append(Outage(name, host, severity, start, start + chance.uniform(60, 600)))
        start = outages[-1].end + chance.uniform(30, 1200)
    return outages


def _silence(chance: random.Random, name: str, start: float) -> list[Outage]:
    """It is silenced, mended and unsilenced, and later comes back."""
    host, severity = _host(chance), chance.choice(CRITICAL)
    again = start + chance.uniform(2000, 2 * HOUR)
    first = Outage(name, host, severity, start, start + 1200, silenced=(start + 600, start + 1800))
    return [first, Outage(name, host, severity, again, again + 900)]


def _lost_resolve(chance: random.Random, name: str, start: float) -> list[Outage]:
    host, severity = _host(chance), chance.choice(CRITICAL)
    again = start + chance.uniform(1000, 2 * HOUR)
    first = Outage(name, host, severity, start, start + 600, resolve_is_lost=True)
    return [first, Outage(name, host, severity, again, again + 900)]


def _worsening(chance: random.Random, name: str, start: float) -> list[Outage]:
    host, turn = _host(chance), start + chance.uniform(300, 1800)
    warning = Outage(name, host, "warning", start, turn + chance.choice((0, 600, 2000)))
    return [warning, Outage(name, host, "critical", turn, turn + 1200)]


def _twins(chance: random.Random, name: str, start: float) -> list[Outage]:
    starts = [start + chance.uniform(0, 900) for _ in range(chance.randint(2, 8))]
    return [
        Outage(name, f"web-{100 + n}", "critical", at, at + chance.uniform(60, 1500))
        for n, at in enumerate(starts)
    ]


def _storm(chance: random.Random, start: float) -> list[Outage]:
    """Of one name, or of many names on one rack."""
    severity, spread, one_name = (
        chance.choice(("critical", "warning")),
        chance.choice((1, 600)),
        chance.random() < 0.7,
    )
    starts = [
        start + chance.uniform(0, spread)
        for _ in range(chance.choice((30, 60, 120) if one_name else (12, 30)))
    ]
    return [
        Outage(
            "NodeDown" if one_name else f"Rack{n:02}Fault", f"node-{1000 + n}", severity, at, start + 900 + n
        )
        for n, at in enumerate(starts)
    ]


def _notify(chance: random.Random, night: Night) -> None:
    """Groups by name, as is usual. Another peer repeats some notifications, late and out of order."""
    wait, interval = chance.choice((5, 30)), chance.choice((10, 60, 300))
    repeat, copies = chance.choice((HOUR, 4 * HOUR)), chance.choice((0, 0.3, 1))
    night.features |= {"duplicates"} if copies else set()
    groups = defaultdict(list)
    for outage in night.outages:
        groups[outage.name].append(outage)
    for outages in groups.values():
        sent: list[Outage] = []
        time = last = min(each.start for each in outages) + wait
        while time < min(LENGTH - 600, max(each.end for each in outages) + interval):
            audible = [each for each in outages if not each.silenced[0] <= time < each.silenced[1]]
            firing = [each for each in audible if each.start <= time < each.end]
            ended = [
                each for each in sent if each in audible and each.end <= time and not each.resolve_is_lost
            ]
            resolved = [each for each in ended if all(each.labels != other.labels for other in firing)]
            if resolved or set(firing) - set(sent) or (firing and time >= last + repeat):
                delays = [0, *[chance.choice((0.2, 15, 30, 200))] * (chance.random() < copies)]
                night.notifications += [
                    Notification(time + each, tuple(firing), tuple(resolved)) for each in delays
                ]
                last = time
            sent, time = firing, time + interval
    night.notifications.sort(key=lambda each: each.time)


def _alert(outage: Outage, status: str) -> dict:
    def stamp(seconds: float) -> str:
        return datetime.fromtimestamp(DUSK + seconds, UTC).isoformat()

    return {
        "status": status,
        "labels": {"alertname": outage.name, "instance": outage.host, "severity": outage.severity},
        "startsAt": stamp(outage.start),
        "endsAt": stamp(outage.end) if status == "resolved" else "0001-01-01T00:00:00Z",
    }
