"""The glue of oat/data.lp: tells the rules the cycle's time, if they ask."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from oat_asp.cycle.extension import Extension
from oat_asp.stream.record import Cycle

if TYPE_CHECKING:
    from oat_asp.cycle.loop import Loop

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


class TimeOfCycle(Extension):
    """Gives the time as ISO 8601 text, since seconds since 1970 outgrow clingo's numbers."""

    def prepare(self, cycle: Cycle) -> None:
        moment = _EPOCH + timedelta(seconds=cycle.time)
        cycle.facts.append(("_oat_clock", moment.isoformat().replace("+00:00", "Z")))


def attach(loop: Loop) -> Extension:
    return TimeOfCycle() if ("now", 1) in loop.solver.outline.senses.read else Extension()
