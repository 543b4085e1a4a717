"""The sensor: `row` propositions in, and a `symptom` out whenever a metric's episode changes."""

from __future__ import annotations

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal

from oat_asp.errors import Fault
from oat_asp.notation.headers import TIME_ROLES
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Symbol

from .episodes import Change, Metric
from .novelty import DAYS, HISTORY

LABELS = ("metric", "name", "service", "job", "host", "instance")
NOT_METRICS = frozenset((*TIME_ROLES, *LABELS))
WITH_UNIT = re.compile(
    r"[$€£]-?[\d.,]+|-?\d[\d.,]*\s?(%|[$€£]|[nuµm]?s|sec|min|h|[kmgt]?i?b(ps|/s)?|[km]?g|°[cf])", re.I
)
MOST_METRICS = 500
LARGEST = 1e300  # differences between readings must stay finite
REPLAYED = HISTORY + 1000  # enough readings to fill a metric's history and then find its open episode
MOST_REPLAYED = 500_000  # readings of all metrics together, which bounds the time to start


class Watch:
    """Every metric seen so far, by name."""

    replayable = True

    def __init__(self) -> None:
        self.metrics: dict[str, Metric] = {}

    def __call__(self, situation: Situation) -> list[Proposition]:
        changes: dict[str, Change] = {}
        for proposition in situation.propositions:
            if proposition.type == "row":
                changes.update(self.read(proposition, situation.time or 0.0))
        return [symptom(name, change) for name, change in changes.items()]

    def read(self, row: Proposition, time: float) -> dict[str, Change]:
        """Take a row, and give the changes that it brings."""
        for role, value in row.roles:
            if isinstance(value, str) and role not in NOT_METRICS and WITH_UNIT.fullmatch(value):
                raise Fault(f'the reading "{excerpt(value)}" of {role} has a unit; move it to the heading')
        changes = {}
        for name, reading in readings(row):
            metric = self.metrics.get(name) or self._add(name, reading)
            if change := metric.read(reading, time):
                changes[name] = change
        return changes

    def restore(self, rows: Iterable[tuple[float, Proposition]]) -> None:
        """Rebuilds the metrics from earlier rows, given latest first, reading no further than needed."""
        kept: dict[str, array[float]] = defaultdict(lambda: array("d"))
        wanting: set[str] = set()
        total = 0
        for time, row in rows:
            for name, reading in readings(row):
                if name in kept or len(kept) < MOST_METRICS:
                    pairs = kept[name]
                    pairs.extend((time, reading))
                    enough = len(pairs) >= 2 * REPLAYED and pairs[0] - time > (DAYS + 1) * 86400
                    (wanting.discard if enough else wanting.add)(name)
                total += 1
            if total >= MOST_REPLAYED or (kept and not wanting):
                break
        for name, pairs in kept.items():
            metric = self._add(name, pairs[-1])
            for reading, time in zip(pairs[::-2], pairs[-2::-2], strict=True):
                metric.read(reading, time)

    def _add(self, name: str, first: float) -> Metric:
        if len(self.metrics) >= MOST_METRICS:
            raise Fault(f"oncall watches at most {MOST_METRICS} metrics; share them among several agents")
        self.metrics[name] = Metric(first)
        return self.metrics[name]


def readings(row: Proposition) -> Iterator[tuple[str, float]]:
    """Each number of a row, named by the row's labels and its own column."""
    labels = [
        value.name if isinstance(value, Symbol) else str(value)
        for _, value in sorted(pair for pair in row.roles if pair[0] in LABELS)
    ]
    for role, value in row.roles:
        if role not in NOT_METRICS and isinstance(value, int | Decimal):
            name = " ".join(labels if labels and role == "value" else [*labels, role])
            yield name, max(-LARGEST, min(float(value), LARGEST))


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


def quoted(number: float) -> str:
    """A reading as a person would say it."""
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.4g}"
