"""Plays a night through the real webhook reader, agent, store and outbox, on a clock of its own."""

from __future__ import annotations

import heapq
import random
import re
from collections.abc import Callable
from itertools import count
from pathlib import Path

from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Symbol
from oat_asp.runtime.agent_runtime import SELF, AgentRuntime
from oat_asp.service.alerts import read_alerts
from oat_asp.service.delivery.ledger import Parcel
from oat_asp.service.delivery.outbox import Outbox
from oat_asp.service.delivery.routes import Route
from oat_asp.service.delivery.transport import Attempt

from .judge import CALLS, Log, Received
from .world import DUSK, LENGTH, PEOPLE, Night, Notification

# A service ticks every 30 s. To save time that is kept up only for a while after input.
BUSY_SECONDS, IDLE_TICK = 60, 900
TRY_SECONDS = 0.1


class _Runtime(AgentRuntime):
    now = 0.0


class Shift:
    """One night's events, in order of time. The Operator and the Lead answer some calls, in words."""

    def __init__(self, night: Night, seed: int, agent: str, store: Path) -> None:
        self.night, self.agent, self.store = night, agent, store
        self.log, self.chance = Log(), random.Random(seed)
        self.routes = [Route(person, None, person, None) for person in PEOPLE]
        self.time = self.cycled = self.busy_until = min(0, night.notifications[0].time)
        self.events: list[tuple[float, int, Callable[[], None]]] = []
        self.order = count()
        self.next_try: dict[str, float] = {}

    def play(self) -> Log:
        for notification in self.night.notifications:
            self.at(notification.time, lambda each=notification: self.notify(each))
        for down, up in self.night.restarts:
            heapq.heappush(self.events, (down, next(self.order), lambda up=up: self.restart(up)))
        self.start()
        while self.time < LENGTH:
            tick = self.cycled + (
                self.runtime.loop.settings.tick if self.cycled < self.busy_until else IDLE_TICK
            )
            event = self.events[0][0] if self.events else LENGTH
            self.time = max(self.time, min(tick, event, *self.next_try.values()))
            if event <= self.time and self.events:
                heapq.heappop(self.events)[2]()
            elif tick <= self.time:
                self.cycle()
            self.deliver()
        self.stop()
        return self.log

    def at(self, time: float, event: Callable[[], None]) -> None:
        """What comes while the service is down is sent again until it is up."""
        time = next((up for down, up in self.night.restarts if down <= time < up), time)
        heapq.heappush(self.events, (time, next(self.order), event))

    def start(self) -> None:
        self.runtime = _Runtime(self.agent, str(self.store), live=False)
        self.outbox = Outbox(self.runtime, self.routes)

    def stop(self) -> None:
        self.outbox.close()
        self.runtime.close()

    def restart(self, up: float) -> None:
        self.stop()
        self.time = self.cycled = up
        self.busy_until = up + BUSY_SECONDS
        self.start()

    def cycle(self, *percepts: Proposition) -> None:
        self.runtime.cycle(SELF, Situation(percepts, DUSK + self.time))
        self.cycled = self.time
        if percepts:
            self.busy_until = self.time + BUSY_SECONDS

    def notify(self, notification: Notification) -> None:
        for outage in notification.firing:
            self.log.arrivals.setdefault(outage, self.time)
        self.cycle(*read_alerts(notification.body()))

    def deliver(self) -> None:
        """Each route makes one try, if one is due."""
        for route in self.routes:
            parcel = self.outbox.next(route, self.time)
            if isinstance(parcel, Parcel):
                self.outbox.record(route, parcel, self.send(route.name, parcel), self.time, self.time)
            self.next_try[route.name] = (
                self.time + (TRY_SECONDS if isinstance(parcel, Parcel) else parcel or LENGTH) + 1e-6
            )
        if self.outbox.uninformed:
            self.runtime.now, self.cycled = DUSK + self.time, self.time
            self.outbox.inform()
            self.busy_until = self.time + BUSY_SECONDS
            self.next_try = dict.fromkeys(self.next_try, self.time + 1)

    def send(self, person: str, parcel: Parcel) -> Attempt:
        for (down, up), status in self.night.broken[person]:
            if down <= self.time < up:
                return Attempt.answered(status, 2.5 * (status == 429)) if status else Attempt("ConnectError")
        message = Received(self.time, person, parcel.body["type"], parcel.body["utterance"])
        self.log.received.append(message)
        if message.type == "confirmation":
            self.log.acknowledged.append(message)
        if message.type in CALLS and self.chance.random() < 0.5:
            name = next(iter(re.findall(r"[A-Z][a-z]+\d*[A-Z]\w+", message.words)), "")
            words = self.chance.choice(("ack", "I am on it", f"ack {name}", f"snooze {name} for 2 hours"))
            self.at(self.time + self.chance.uniform(10, 400), lambda: self.answer(person, words))
        return Attempt()

    def answer(self, person: str, words: str) -> None:
        self.cycle(Proposition("speech_act", (("speaker", Symbol(person)), ("utterance", words))))
