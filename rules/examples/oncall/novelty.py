"""How unlike its own past a metric's newest reading is, on a scale that has no unit."""

from __future__ import annotations

from array import array
from bisect import bisect_left, insort
from collections import deque
from math import sqrt

HISTORY = 8000  # readings remembered: four weeks at one in five minutes
SPANS = (1, 6, 24)  # readings in each running mean
MATURE = 250  # readings before a surprise counts in full
LAG = 4  # readings before a mean joins the history, so that it is not its own precedent
RECORD = 2.0  # weight of a gap beyond the highest or lowest ever seen
DAILY = 0.4  # weight of a gap from what this time of day has shown
SLOT_SECONDS = 7200
SLOTS_A_DAY = 86400 // SLOT_SECONDS
DAYS = 14
FEWEST_DAYS = 5


class Mean:
    """A running mean, and the values that it has taken."""

    def __init__(self, span: int, first: float) -> None:
        self.span = span
        self.value = first
        self.scale = 1.0
        self._waiting = deque([first] * min(span, LAG))
        self._arrivals: deque[float] = deque()
        self._sorted = array("d")

    def band(self) -> tuple[float, float, float]:
        """The 1st, 50th and 99th percentile."""
        seen = self._sorted
        tail = len(seen) // 100
        return seen[tail], seen[len(seen) // 2], seen[-1 - tail]

    def gap(self, reading: float) -> float:
        """Take a reading, and give the distance to the nearest earlier mean as a share of the scale."""
        self.value = value = self.value + (reading - self.value) / self.span if self.span > 1 else reading
        self._waiting.append(value)
        self._remember(self._waiting.popleft())
        seen = self._sorted
        low, median, high = self.band()
        offset = abs(value - median)
        # The last terms keep a flat series from magnifying a small step or a rounding error.
        self.scale = high - low + offset + (seen[-1] - seen[0]) / 100 + abs(median) * 1e-6 or 1.0
        # A mean on its way back passes through new values, which are no news.
        if self.span > 1 and any(abs(recent - median) > offset for recent in self._waiting):
            return 0.0
        place = bisect_left(seen, value)
        if place == 0:
            return RECORD * (seen[0] - value) / self.scale
        if place == len(seen):
            return RECORD * (value - seen[-1]) / self.scale
        return min(seen[place] - value, value - seen[place - 1]) / self.scale

    def _remember(self, value: float) -> None:
        insort(self._sorted, value)
        self._arrivals.append(value)
        if len(self._arrivals) > HISTORY:
            del self._sorted[bisect_left(self._sorted, self._arrivals.popleft())]


class Day:
    """The lowest and highest value in each two hours of the last two weeks."""

    def __init__(self) -> None:
        self.expected: tuple[float, float] | None = None
        self._slot: int | None = None
        self._ranges: dict[int, tuple[float, float]] = {}

    def gap(self, value: float, reading: float, time: float) -> float:
        """Take a mean, and give its distance from the range of earlier days around this time.

        The distance is 0 once the reading is back, however far the mean lags behind it.
        """
        slot = int(time // SLOT_SECONDS)
        if slot != self._slot:
            self._enter(slot)
        low, high = self._ranges.get(slot, (value, value))
        self._ranges[slot] = min(low, value), max(high, value)
        if self.expected is None:
            return 0.0
        low, high = self.expected
        return max(0.0, low - max(value, reading), min(value, reading) - high)

    def _enter(self, slot: int) -> None:
        self._slot = slot
        if len(self._ranges) > (DAYS + 1) * SLOTS_A_DAY:
            del self._ranges[next(iter(self._ranges))]
        days = [slot - day * SLOTS_A_DAY for day in range(1, DAYS + 1)]
        self.expected = None
        if sum(day in self._ranges for day in days) >= FEWEST_DAYS:
            near = [self._ranges[at] for day in days for at in (day - 1, day, day + 1) if at in self._ranges]
            self.expected = min(low for low, _ in near), max(high for _, high in near)


class Novelty:
    """The surprise of each reading of one metric: 0 for a repeat, and 1 or more for a plain outlier."""

    def __init__(self, first: float) -> None:
        self.readings = 0
        self.means = [Mean(span, first) for span in SPANS]
        self.day = Day()

    def usual(self) -> tuple[float, float, float]:
        """The lowest, typical and highest reading. The typical one suits the time of day, if that differs."""
        low, median, high = self.means[0].band()
        least, most = self.day.expected or (low, high)
        return low, median if least <= median <= most else (least + most) / 2, high

    def surprise(self, reading: float, time: float) -> float:
        """Take a reading. Square roots make several small gaps that agree outweigh a single one."""
        self.readings += 1
        total = sum([sqrt(mean.gap(reading)) for mean in self.means])
        short = self.means[1]
        total += sqrt(DAILY * self.day.gap(short.value, reading, time) / short.scale)
        return total * min(1.0, self.readings / MATURE)
