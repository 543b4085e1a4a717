"""Which of an author's rules have fired in the scenarios played so far."""

from __future__ import annotations

from pathlib import Path

from oat_asp.asp.syntax import Place
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.orient import orient
from oat_asp.shipped import RULES
from oat_asp.solver import firing
from oat_asp.stream.record import Cycle

_REFEREE = RULES / "referee.lp"


class RuleCoverage:
    """The places of an author's `rules` that have a body, and of those that have `fired`."""

    def __init__(self) -> None:
        self.rules: set[Place] = set()
        self.fired: set[Place] = set()

    def watch(self, loop: Loop) -> None:
        places = {
            place: _absolute(place) for place in loop.solver.call(firing.places) if Path(place[0]) != _REFEREE
        }
        self.rules.update(places.values())
        loop.extensions.append(_Watcher(loop, places, self.fired))

    @property
    def idle(self) -> list[Place]:
        return sorted(self.rules - self.fired)


class _Watcher(Extension):
    def __init__(self, loop: Loop, places: dict[Place, Place], fired: set[Place]) -> None:
        self.loop, self.places, self.fired = loop, places, fired
        self.last: object = None

    def prepare(self, cycle: Cycle) -> None:
        idle = {place for place, absolute in self.places.items() if absolute not in self.fired}
        if not idle:
            return
        orientation = orient(cycle, self.loop.memory, self.loop.settings)
        problem, consult = orientation.problem, orientation.consult
        if problem != self.last:
            self.last = problem
            fired = self.loop.solver.call(firing.fired, problem, consult, idle, extra=problem.budget)
            self.fired.update(self.places[place] for place in fired)


def _absolute(place: Place) -> Place:
    return str(Path(place[0]).resolve()), place[1]
