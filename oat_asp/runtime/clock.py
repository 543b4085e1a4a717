"""The time of a live agent or society, and what is made of input whose time is far from it."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import UTC, datetime

from attrs import evolve

from oat_asp.notation.situation import Situation

DAY = 86400
# Clocks that differ by less are taken to agree.
SKEW = 300
# A time that leaps further ahead than this is more likely a wrong year than the truth.
LEAP = 300 * DAY


class Clock:
    """Runs at the pace of `source`, and `lead` seconds ahead of it. `warn` is told of doubtful times.

    It doubts nothing until it `has_history`, so that a recording can be replayed whenever it was made.
    """

    def __init__(
        self, warn: Callable[[str], None], has_history: bool, source: Callable[[], float] = time.time
    ) -> None:
        self._warn, self._has_history, self._source = warn, has_history, source
        self._doubted: float | None = None
        self._trusts_late = not has_history
        self.lead = 0.0

    @property
    def now(self) -> float:
        return round(self._source() + self.lead, 3)

    def set(self, seconds: float) -> None:
        self.lead = seconds - self._source()

    def follow(self, seconds: float) -> None:
        """Goes on from an input's time. One late input alone does not take it off the real time."""
        late = abs(self.now - time.time()) < SKEW < self.now - seconds
        if self._trusts_late or not late:
            self.set(seconds)
        self._trusts_late = late

    def advance_to(self, seconds: float) -> None:
        if seconds > self.now + 0.001:
            self.set(seconds)

    def return_to_real_time(self) -> None:
        """For input with no time. Warns if that moves the clock by much."""
        if abs(lead := self.now - time.time()) > SKEW:
            self._warn(f"warning: this input has no time, and the last was {lead:+,.0f} s off the clock")
        self._trusts_late = False
        self.lead = 0.0 if self._source is time.time else time.time() - self._source()

    def checked(self, situation: Situation) -> Situation:
        """The input, but at the clock's time if it has none, or one that leaps and is the first to."""
        given, doubted, self._doubted = situation.time, self._doubted, None
        leaps = self._has_history and given is not None and given > max(self.now, time.time()) + LEAP
        self._has_history |= given is not None or bool(situation.propositions)
        if given is None:
            self._doubted = None if situation.propositions else doubted
        elif not leaps or doubted is not None and abs(given - doubted) < LEAP:
            return situation
        else:
            self._doubted = given
            cause = f"{time_text(situation)} is far ahead of the clock, so this input counts as now"
            self._warn(situation.warning(cause))
        return evolve(situation, time=self.now, stamp=None)


def time_text(situation: Situation) -> str:
    """A situation's time, as a date if it came as one or is large enough to be one."""
    seconds = situation.time or 0
    if situation.stamp or not 1e9 <= seconds < 1e11:
        return situation.stamp or f"the time {seconds:,.10g}"
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
