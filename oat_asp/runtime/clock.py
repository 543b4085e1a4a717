"""The time of a live agent or society."""

from __future__ import annotations

import time
from collections.abc import Callable


class Clock:
    """Runs at the pace of `source`, and `lead` seconds ahead of it."""

    def __init__(self, source: Callable[[], float] = time.time) -> None:
        self._source = source
        self.lead = 0.0

    @property
    def now(self) -> float:
        return round(self._source() + self.lead, 3)

    def set(self, seconds: float) -> None:
        self.lead = seconds - self._source()

    def advance_to(self, seconds: float) -> None:
        if seconds > self.now + 0.001:
            self.set(seconds)
