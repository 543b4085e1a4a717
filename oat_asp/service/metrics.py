"""What Prometheus is told."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from oat_asp.cycle.decision import Decision
from oat_asp.runtime.observer import Observer
from oat_asp.runtime.society.messages import Message
from oat_asp.service.errors import log

_BUCKETS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 2.5, 10)


class Metrics(Observer):
    """No label takes its value from a request, so the number of series is fixed."""

    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)

        def counter(name: str, meaning: str, *labels: str) -> Counter:
            return Counter(f"oat_{name}", meaning, labels, registry=registry)

        self.requests = cache(counter("requests", "Requests that were answered.", "route", "status").labels)
        self.reloads = counter("reloads", "Attempts to reload the rules.", "outcome")
        self.tick_faults = counter("tick_faults", "Ticks that ended in a fault.")
        self.deliveries = counter("deliveries", "Attempts to deliver by a route.", "webhook", "outcome")
        self._cycles = cache(counter("cycles", "Cycles that were stored.", "member").labels)
        self._blocked = counter("blocked_cycles", "Cycles in which critics rejected everything.", "member")
        self._unproved = counter("unproved_cycles", "Cycles whose search ran out of time.", "member")
        self._seconds = Histogram(
            "oat_cycle_seconds", "Time to run and store a cycle.", buckets=_BUCKETS, registry=registry
        )
        self.queue = Gauge("oat_queue_length", "Requests that wait or run.", registry=registry)
        self.sessions = Gauge("oat_open_sessions", "Sessions that are in memory.", registry=registry)
        self.followers = Gauge("oat_followers", "Open event streams.", registry=registry)
        self.undelivered = Gauge(
            "oat_undelivered_messages", "Messages that wait for a route.", ["webhook"], registry=registry
        )
        self.behind = Gauge(
            "oat_webhook_delay_seconds",
            "How long a route's oldest message has waited.",
            ["webhook"],
            registry=registry,
        )

    def warned(self, text: str) -> None:
        log(text)

    def cycled(self, agent: str, decision: Decision, said: Sequence[Message], seconds: float) -> None:
        self._cycles(agent).inc()
        self._seconds.observe(seconds)
        if decision.blocked:
            self._blocked.labels(agent).inc()
        if not decision.optimal:
            self._unproved.labels(agent).inc()
