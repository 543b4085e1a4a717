"""Decides which message each route is to try and when, and knows what became of each.

Speech is stored with its cycle, and the outbox takes it from the transcript. It does no sending and keeps no
clock, and like its runtime it is used from one thread at a time.
"""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence

from attrs import define

from oat_asp.extensions.delivery import DeliveryReports, Report
from oat_asp.notation.situation import Situation
from oat_asp.runtime.base import Position, message_json
from oat_asp.runtime.idempotency import digest
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.messages import Message
from oat_asp.service.delivery.ledger import Ledger, Parcel
from oat_asp.service.delivery.routes import Route, routes_to
from oat_asp.service.delivery.transport import Attempt

# Seconds between tries. A receiver that returns is found within the longest wait, unless it asked for more.
FIRST_WAIT, LONGEST_WAIT, LONGEST_ASKED = 0.25, 30, 3600
# A route counts as failing after this many seconds, so that one lost packet wakes nobody else.
FAILING_AFTER = 5
# After so many rejections a message lets later ones pass.
MOST_REJECTIONS = 5


@define
class _Backoff:
    """A route's run of failures. It began at `since`, and the next try is not `until` then."""

    since: float
    until: float = 0
    failures: int = 0
    cause: str | None = None


class Outbox:
    """Each route delivers in order and at least once, and drops only what its sender takes back.

    `uninformed` are the agents with news of a delivery that should not wait for their next cycle.
    `labels` are added to the body of each delivery.
    """

    def __init__(
        self, runtime: LocalRuntime, routes: Sequence[Route], labels: Mapping[str, str] = {}
    ) -> None:
        self.runtime, self.routes, self._labels = runtime, routes, labels
        path = runtime.outbox_path
        path = path if path and (routes or path.exists()) else None
        self._ledger = Ledger(path, [route.name for route in routes], runtime.end())
        self.uninformed: set[str] = set()
        self.unrouted: set[str] = set()
        self._backoffs: dict[str, _Backoff] = {}
        self._news = -1
        self._random = random.Random(0)
        self._reports = {
            name: DeliveryReports(loop, name, self.report) for name, loop in runtime.loops.items()
        }
        for name, reports in self._reports.items():
            runtime.loops[name].add_extension(reports)
        self._reroute()
        self.collect()

    @property
    def parcels(self) -> Sequence[Parcel]:
        return self._ledger.parcels

    def collect(self) -> None:
        """Takes in what has been said since the last call, and drops what has been taken back."""
        reached, changed = self._ledger.reached, False
        while self.routes and self._news != self.runtime.news:
            page = self.runtime.transcript(min(reached[route.name] for route in self.routes))
            for position, message in page:
                self._take(position, message)
            changed = changed or bool(page)
            self._news = self._news if page else self.runtime.news
        senders = self._reports.keys() & {parcel.body["sender"] for parcel in self.parcels}
        withdrawn = {(sender, action) for sender in senders for action in self._reports[sender].withdrawn()}
        for parcel in list(self.parcels):
            if (parcel.body["sender"], parcel.action) in withdrawn:
                self._ledger.remove(parcel)
                changed = True
        if changed:
            self._ledger.save()

    def next(self, route: Route, now: float) -> Parcel | float | None:
        """The message to try now, or else the seconds until there is one, or None if none waits."""
        self.collect()
        backoff = self._backoffs.get(route.name)
        waiting = [parcel for parcel in self.parcels if parcel.route == route.name]
        # A message that was set aside is tried only when no other waits.
        in_line = (parcel for parcel in waiting if parcel.rejections < MOST_REJECTIONS)
        parcel = next(in_line, None) or min(waiting, key=lambda each: each.due, default=None)
        if parcel is None:
            return None
        due = max(parcel.due, backoff.until if backoff else now)
        return parcel if due <= now else due - now

    def record(self, route: Route, parcel: Parcel, attempt: Attempt, began: float, now: float) -> None:
        """Notes how a try that ran from `began` until `now` has ended."""
        parcel.tries += 1
        parcel.rejections += attempt.rejected
        if attempt.cause is None:
            self._backoffs.pop(route.name, None)
            self._delivered(route, parcel)
        elif attempt.rejected and parcel.rejections >= MOST_REJECTIONS:
            self._backoffs.pop(route.name, None)
            # All that is set aside comes due together, so that it goes in order.
            parcel.due = (now // LONGEST_WAIT + 1) * LONGEST_WAIT
            self._fail(parcel, attempt.cause)
        else:
            backoff = self._backoffs.setdefault(route.name, _Backoff(began))
            wait = min(FIRST_WAIT * 2 ** min(backoff.failures, 10), LONGEST_WAIT) * self._random.uniform(
                0.8, 1
            )
            backoff.failures += 1
            backoff.until = now + max(wait, min(attempt.wait, LONGEST_ASKED))
            if backoff.until - backoff.since >= FAILING_AFTER:
                backoff.cause = attempt.cause
                for each in self.parcels:
                    if each.route == route.name:
                        self._fail(each, attempt.cause)
        if parcel in self.parcels:
            self._ledger.changed(parcel)
        self._ledger.save()

    def report(self, agent: str, action: str, to: str) -> Report:
        """What has become of an agent's speech. With no route to anyone, hearers read the transcript."""
        self.collect()
        names = {route.name for route in routes_to(self.routes, agent, to)}
        sent = [each for each in self.parcels if each.action == action and each.body["sender"] == agent]
        if to in self.runtime.loops or any(each.arrived for each in sent):
            return Report("delivered")
        if not names:
            return Report("unroutable", "no route") if self.routes or sent else Report("delivered")
        causes = [each.cause for each in sent if each.route in names]
        return (
            Report("failing", causes[0])
            if causes and all(causes)
            else Report("queued" if causes else "delivered")
        )

    def inform(self) -> None:
        """Gives each of the `uninformed` a cycle in which to perceive its news."""
        for agent in sorted(self.uninformed):
            self.uninformed.discard(agent)
            self.runtime.cycle(agent, Situation(time=self.runtime.now))
        self.collect()

    def close(self) -> None:
        self._ledger.close()

    def _take(self, position: Position, message: Message) -> None:
        sender, reached = message.sender, self._ledger.reached
        behind = [route for route in self.routes if reached[route.name] < position]
        reached.update((route.name, position) for route in behind)
        if sender not in self.runtime.loops:
            return
        if message.to not in self.runtime.loops and not routes_to(self.routes, sender, message.to):
            self.unrouted.add(message.to)
            self._alert(sender)
        body = {"delivery": digest(f"{self._ledger.origin} {message.id}"), "service": self.runtime.name}
        body |= {**self._labels, **message_json(position, message)}
        for route in behind:
            if route.takes(sender, message.to):
                parcel = self._ledger.add(route.name, self.runtime.local_id(sender, message.id), body)
                if (backoff := self._backoffs.get(route.name)) and backoff.cause:
                    self._fail(parcel, backoff.cause)

    def _reroute(self) -> None:
        """What waited on a route that is gone goes by its hearer's routes of today, if there are any."""
        names = {route.name for route in self.routes}
        for parcel in [each for each in self.parcels if each.route not in names]:
            others = [each for each in self.parcels if each.body["delivery"] == parcel.body["delivery"]]
            routes = routes_to(self.routes, parcel.body["sender"], parcel.body["to"])
            for route in () if parcel.arrived else routes:
                if all(each.route != route.name for each in others):
                    self._ledger.add(route.name, parcel.action, parcel.body)
            if routes or parcel.arrived:
                self._ledger.remove(parcel)
        self._ledger.save()

    def _delivered(self, route: Route, parcel: Parcel) -> None:
        sender = parcel.body["sender"]
        if parcel in self.parcels:
            self._ledger.remove(parcel)
        if route in routes_to(self.routes, sender, parcel.body["to"]):
            for each in self.parcels:
                if each.body["delivery"] == parcel.body["delivery"]:
                    each.arrived = True
                    self._ledger.changed(each)

    def _fail(self, parcel: Parcel, cause: str) -> None:
        if parcel.cause != cause and parcel in self.parcels:
            if parcel.cause is None:
                self._alert(parcel.body["sender"])
            parcel.cause = cause
            self._ledger.changed(parcel)

    def _alert(self, agent: str) -> None:
        if agent in self._reports and self._reports[agent].wanted:
            self.uninformed.add(agent)
