"""The sensor: `row` propositions in, and a `symptom` or `reporting` out when a metric's state changes.

Beside alerts it gives their time of `arrival`. With `now/1`, no quiet row would be like another.
"""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from itertools import chain, islice

from oat_asp import Fault, Proposition, Situation, Symbol

from .cadence import Cadence
from .columns import MOST_METRICS, Columns
from .episodes import Change, Metric
from .novelty import DAYS, HISTORY

REPLAYED = HISTORY + 1000  # enough readings to fill a metric's history and then find its open episode
MOST_REPLAYED = 500_000  # readings of all metrics together, which bounds the time to start
SAMPLED = 5000  # the latest rows, from which a restart learns which columns are labels

History = Iterable[tuple[float, Proposition]]


class Watch:
    """Every metric seen so far, by name."""

    replayable = True

    def __init__(self) -> None:
        self.columns = Columns()
        self.metrics: dict[str, Metric] = {}
        self.cadences: dict[str, Cadence] = {}
        self._watched_since: float | None = None

    def __call__(self, situation: Situation) -> list[Proposition]:
        time = situation.time or 0.0
        self._watched_since = time if self._watched_since is None else min(self._watched_since, time)
        news: dict[tuple[str, str], Proposition] = {}
        for row in (each for each in situation.propositions if each.type == "row"):
            news.update(((each.type, each["metric"]), each) for each in self._read(row, time))
        for name, cadence in self.cadences.items():
            if not cadence.stopped and cadence.is_overdue(time, self._watched_since):
                cadence.stopped = True
                news["reporting", name] = reporting(name, "stopped", time - cadence.last)
        dated = any(each.type == "alert" and "starts_at" in each for each in situation.propositions)
        return [*news.values(), *([arrival(time)] if dated else [])]

    def restore(self, rows: History, reports: History = ()) -> None:
        """Rebuilds the metrics from rows and reports, given latest first, reading no further than needed."""
        rows = iter(rows)
        sample = list(islice(rows, min(SAMPLED, REPLAYED)))
        for time, row in reversed(sample):
            self.columns.learn(row, time)
        for name, pairs in self._recent(chain(sample, rows)).items():
            self._add(name, pairs[-1], pairs[-2])
            for reading, time in zip(pairs[::-2], pairs[-2::-2], strict=True):
                self.metrics[name].read(reading, time)
                self.cadences[name].read(time)
        for _, report in reversed(list(islice(reports, SAMPLED))):
            if cadence := self.cadences.get(report["metric"]):
                cadence.stopped = report["state"] == "stopped"

    def _read(self, row: Proposition, time: float) -> Iterator[Proposition]:
        merged = [name for name, _, _ in self.columns.cells(row)] if self.metrics else []
        if self.columns.learn(row, time):
            yield from self._forget(merged)
        for name, number, unit in self.columns.cells(row):
            reading = self.columns.converted(name, number, unit)
            if name not in self.metrics:
                self._add(name, reading, time)
            cadence = self.cadences[name]
            if cadence.stopped:
                cadence.stopped = False
                yield reporting(name, "resumed", time - cadence.last)
            cadence.read(time)
            if change := self.metrics[name].read(reading, time):
                yield symptom(name, change)

    def _forget(self, names: list[str]) -> Iterator[Proposition]:
        """Drops metrics that have proved to be several, and ends their episodes."""
        for name in names:
            self.cadences.pop(name, None)
            if (metric := self.metrics.pop(name, None)) and (episode := metric.episode):
                yield symptom(name, Change("over", episode.peak, episode.odd, episode.usual, episode.usual))

    def _recent(self, rows: History) -> dict[str, array[float]]:
        """Each metric's times and readings in turn, latest first."""
        kept: dict[str, array[float]] = defaultdict(lambda: array("d"))
        wanting: set[str] = set()
        total = 0
        for time, row in rows:
            for name, number, unit in self.columns.cells(row):
                if name in kept or len(kept) < MOST_METRICS:
                    pairs = kept[name]
                    pairs.extend((time, self.columns.converted(name, number, unit)))
                    enough = len(pairs) >= 2 * REPLAYED and pairs[0] - time > (DAYS + 1) * 86400
                    (wanting.discard if enough else wanting.add)(name)
                total += 1
            if total >= MOST_REPLAYED or (kept and not wanting):
                break
        return kept

    def _add(self, name: str, first: float, time: float) -> None:
        if len(self.metrics) >= MOST_METRICS:
            raise Fault(f"oncall watches at most {MOST_METRICS} metrics; share them among several agents")
        self.metrics[name], self.cadences[name] = Metric(first), Cadence(time)


def symptom(metric: str, change: Change) -> Proposition:
    """A change as a percept. Readings go as text, since rules only quote them."""
    return Proposition(
        "symptom",
        (
            ("metric", metric),
            ("state", Symbol(change.state)),
            ("surprise", change.surprise),
            ("readings", change.readings),
            ("value", quoted(change.value)),
            ("usual", quoted(change.usual)),
        ),
    )


def reporting(metric: str, state: str, silent_seconds: float) -> Proposition:
    minutes = min(max(int(silent_seconds // 60), 0), 10**9)
    return Proposition("reporting", (("metric", metric), ("state", Symbol(state)), ("minutes", minutes)))


def arrival(time: float) -> Proposition:
    """The year before bounds the times that rules subtract from this one, as their numbers have 32 bits."""
    moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=time)
    bound = moment - timedelta(days=365)
    return Proposition("arrival", (("time", moment.isoformat()), ("year_before", bound.isoformat())))


def quoted(number: float) -> str:
    """A reading as a person would say it."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
