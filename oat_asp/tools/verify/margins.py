"""How far each attachment weight may move before the search finds something broken."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from time import monotonic
from typing import NamedTuple

from attrs import evolve

from oat_asp.asp.terms import Row, show
from oat_asp.solver.query import atoms_at_rest
from oat_asp.solver.source import Source, screen
from oat_asp.tools.verify.search import Limits, Search
from oat_asp.tools.verify.subject import Subject
from oat_asp.tools.verify.verdict import explore
from oat_asp.tools.verify.world import Breakage, World

_HEAD = re.compile(r'(^|\.)(\s*)attachment\(|"(?:[^"\\\n]|\\.)*"')


class Edge(NamedTuple):
    """The last `weight` at which nothing broke, and what breaks at the next, if there is one."""

    weight: int
    beyond: Breakage | None


class Margin(NamedTuple):
    """It is `exhaustive` if every weight in the span was tried, each by an exhaustive search."""

    member: str
    cell: str
    weight: int
    low: Edge
    high: Edge
    exhaustive: bool


def margins(subject: Subject, limits: Limits, progress: Callable[[float], None]) -> Iterator[Margin]:
    """Bisects each way from each weight that holds with no input. The other weights stay as they are."""
    with World(subject) as world:
        weights = [
            (name, row)
            for name, loop in world.loops.items()
            for row in loop.solver.call(atoms_at_rest, "", [("attachment", 3)])["attachment"]
        ]
    for done, (member, row) in enumerate(weights):
        progress(done / len(weights))
        yield _Bisection(subject, limits, member, row).margin()


class _Bisection:
    def __init__(self, subject: Subject, limits: Limits, member: str, row: Row) -> None:
        self.subject, self.limits, self.member = subject, limits, member
        self.cell, self.weight = f"{show(row[0])}, {show(row[1])}", row[2]
        self.exhaustive = True

    def margin(self) -> Margin:
        low, high = self._edge(0), self._edge(100)
        return Margin(self.member, self.cell, self.weight, low, high, self.exhaustive)

    def _edge(self, end: int) -> Edge:
        """Bisects, and then tries the weights that this passed over, as a middling one can break alone."""
        until = monotonic() + self.limits.seconds / 2
        breakage, step = cache(self._breakage), 1 if end > self.weight else -1
        good, bad = self.weight, end
        if end == good or not breakage(end):
            good, bad = end, end + step
        while abs(bad - good) > 1:
            middle = (good + bad) // 2
            good, bad = (good, middle) if breakage(middle) else (middle, bad)
        for weight in range(self.weight + step, good, step):
            if monotonic() > until:
                self.exhaustive = False
                break
            if found := breakage(weight):
                return Edge(weight - step, found)
        return Edge(good, None if good == end else breakage(bad))

    def _breakage(self, weight: int) -> Breakage | None:
        def edit(member: str, sources: Sequence[Source]) -> Sequence[Source]:
            return _reweighted(sources, self.cell, weight) if member == self.member else sources

        with World(self.subject, edit) as world:
            explore(world, search := Search(self.limits))
        self.exhaustive &= bool(search.found) or not search.is_sampled
        return search.found.breakage if search.found else None


def _reweighted(sources: Sequence[Source], cell: str, weight: int) -> list[Source]:
    """The rules with each head `attachment(...)` renamed, and passed on with this weight for one cell."""

    def renamed(found: re.Match[str]) -> str:
        return found[0] if found[1] is None else f"{found[1]}{found[2]}weight_as_written("

    passed_on = f"""attachment(E, H, W) :- weight_as_written(E, H, W), (E, H) != ({cell}).
        attachment({cell}, {weight}) :- weight_as_written({cell}, _)."""
    edited = [evolve(each, text=_HEAD.sub(renamed, screen(each)[0])) for each in sources]
    return [*edited, Source("weights", "weights", passed_on, library=True)]
