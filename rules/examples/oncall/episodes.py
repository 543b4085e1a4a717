"""Follows one metric through its episodes, and speaks up only when an episode changes."""

from __future__ import annotations

from attrs import define, frozen

from .novelty import Novelty

FAINTEST = 3  # the least surprise, in tenths, that the rules hear of
STRONGEST = 10
EASING = 3  # ordinary readings in a row before an episode is easing
OVER = 12  # ordinary readings in a row before it is over
SETTLED = 144  # unsurprising readings before a level outside the old band is the new normal
MARGIN = 0.5  # how far outside the usual band, in widths of it, a reading is still ordinary


@frozen
class Change:
    """An episode's new state (`active`, `easing`, `over` or `shifted`) or new peak of surprise.

    `value` is the reading furthest from the usual while the episode lasts, and then the latest.
    """

    state: str
    surprise: int
    readings: int
    value: float
    usual: float


@define
class Episode:
    """A stretch of odd readings, judged by what was usual when it began."""

    low: float
    usual: float
    high: float
    furthest: float
    state: str = "active"
    peak: int = 0
    odd: int = 0
    since_odd: int = 0
    since_surprise: int = 0

    def follow(self, reading: float, surprise: int) -> Change | None:
        before = self.state, self.peak
        margin = MARGIN * (self.high - self.low)
        surprising = surprise >= FAINTEST
        odd = surprising or not self.low - margin <= reading <= self.high + margin
        self.peak = max(self.peak, surprise)
        self.furthest = max(self.furthest, reading, key=lambda each: abs(each - self.usual))
        self.odd += odd
        self.since_odd = 0 if odd else self.since_odd + 1
        self.since_surprise = 0 if surprising else self.since_surprise + 1
        if self.since_odd >= OVER:
            self.state = "over"
        elif self.since_surprise >= SETTLED:
            self.state = "shifted"
        else:
            self.state = "easing" if self.since_odd >= EASING else "active"
        if (self.state, self.peak) == before:
            return None
        value = self.furthest if self.state in ("active", "easing") else reading
        return Change(self.state, self.peak, self.odd, value, self.usual)


class Metric:
    """One series of readings, with its open episode if it has one."""

    def __init__(self, first: float) -> None:
        self.novelty = Novelty(first)
        self.episode: Episode | None = None

    def read(self, reading: float, time: float) -> Change | None:
        surprise = min(int(10 * self.novelty.surprise(reading, time)), STRONGEST)
        if self.episode is None:
            if surprise < FAINTEST:
                return None
            self.episode = Episode(*self.novelty.usual(), reading)
        change = self.episode.follow(reading, surprise)
        if self.episode.state in ("over", "shifted"):
            self.episode = None
        return change
