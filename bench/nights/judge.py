"""Judges a night by what happened and the words that people received. It sees nothing of the agent."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from attrs import Factory, define, frozen

from .world import LENGTH, PEOPLE, Night, Outage

LIMIT = 60
# A flap during a receiver's outage may rightly leave a few like pages in a row.
MOST_REPEATS = 6
STORM, STORM_SECONDS = 20, 15 * 60
CALLS = ("warning", "reminder", "escalation", "update")
REPLIES = ("confirmation", "repair")


@frozen
class Received:
    time: float
    person: str
    type: str
    words: str

    def names(self, *parts: str) -> bool:
        return all(re.search(rf"(?<![\w-]){part}(?![\w-])", self.words) for part in parts)


@define
class Log:
    """`arrivals` holds when word of each outage first reached the service."""

    arrivals: dict[Outage, float] = Factory(dict)
    received: list[Received] = Factory(list)
    acknowledged: list[Received] = Factory(list)


def judge(night: Night, log: Log) -> tuple[Counter[str], list[str]]:
    """How the critical outages were told, and each failure in words."""
    tally: Counter[str] = Counter(messages=len(log.received))
    failures = []
    for outage, arrival in log.arrivals.items():
        if outage.is_critical:
            deadline = _deadline(night, arrival)
            tally[how := _how_told(night, log, outage, deadline)] += 1
            if how == "not told":
                failures.append(
                    f"{outage.name} on {outage.host} arrived at {arrival:.0f} s, untold at {deadline:.0f} s"
                )
    for message in (each for each in log.received if each.type == "all_clear"):
        wrong = list(_still_firing(log, message))
        tally["false all clears" if wrong else "true all clears"] += 1
        failures += [
            f"at {message.time:.0f} s {each.name} on {each.host} fired: {message.words}" for each in wrong[:1]
        ]
    for (_, kind, words), run in groupby(log.received, lambda each: (each.person, each.type, each.words)):
        if kind not in REPLIES and len(list(run)) > MOST_REPEATS:
            tally["said over and over"] += 1
            failures.append(f"this came over and over: {words}")
    return tally, failures


def _deadline(night: Night, arrival: float) -> float:
    """The end of the first whole minute since the arrival in which the service and one receiver are up."""
    deadlines = []
    for person in PEOPLE:
        start = arrival
        for down, up in sorted([*night.restarts, *(span for span, _ in night.broken[person])]):
            start = max(start, up) if down <= start + LIMIT else start
        deadlines.append(start + LIMIT)
    return min(*deadlines, LENGTH)


def _how_told(night: Night, log: Log, outage: Outage, deadline: float) -> str:
    so_far = [each for each in log.received if each.time <= deadline]
    calls = [each for each in so_far if each.type in CALLS or "fired" in each.words]
    fresh = [each for each in calls if each.time >= log.arrivals[outage]]
    if any(each.names(outage.name, outage.host) for each in fresh):
        return "told by name and host"
    twins = [each for each in night.outages if each.name == outage.name]
    if all(each.host == outage.host for each in twins) and any(each.names(outage.name) for each in fresh):
        return "told by a name that one host has"
    ended = max(outage.end, log.arrivals[outage])
    if _believed_firing(log, outage, [each for each in so_far if each.time <= ended]):
        return "a flap, told and never cleared"
    storm = sum(log.arrivals.get(each, LENGTH) <= deadline for each in twins) >= STORM
    if storm and any(each.names(outage.name) and each.time >= deadline - STORM_SECONDS for each in calls):
        return "one of a storm that was told"
    return "not told"


def _believed_firing(log: Log, outage: Outage, so_far: list[Received]) -> bool:
    """Whether it returned within half an hour, while someone's last word of it was an unanswered call."""
    earlier = [each for each in log.arrivals if each.labels == outage.labels and each.end <= outage.start]
    last = max(earlier, key=lambda each: each.end, default=None)
    if last is None or last.resolve_is_lost or last.silenced[1] or outage.start - last.end > 1800:
        return False
    for person in PEOPLE:
        about = [each for each in so_far if each.person == person and each.names(outage.name, outage.host)]
        about = [each for each in about if each.type in (*CALLS, "all_clear")]
        if about and about[-1].type in CALLS:
            answers = (each for each in log.acknowledged if about[-1].time <= each.time <= outage.start)
            if not any(each.names(outage.name) for each in answers):
                return True
    return False


def _still_firing(log: Log, message: Received) -> Iterator[Outage]:
    """The outages that an all clear names, although they fire and word of them has arrived."""
    for outage, arrival in log.arrivals.items():
        if arrival < message.time < outage.end and message.names(outage.name, outage.host):
            # A digest may pair this name with another host, and this host with another name.
            alone = re.search(rf"{outage.name} on {outage.host}\b|instance={outage.host}\b", message.words)
            yield from [outage] * bool(alone)
