"""The earlier propositions and actions that rules can see, each for as long as something holds it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import groupby

from oat_asp.asp.terms import Term, name_of, unify
from oat_asp.cycle.sensed import Sensed
from oat_asp.solver.exchange import Outline, Reach
from oat_asp.stream.record import Cycle, Handle
from oat_asp.stream.store import Stream


class History:
    """Holds the memory window, and beyond it whatever is young enough for a rule that compares its age.

    Such an age is reckoned at the start of the window, so that a rule also sees it pass its limit.
    `visible` is by id. While `changed` is a set, the ids that come or go are added to it.
    """

    def __init__(self, outline: Outline, time_of: Callable[[Cycle], float]) -> None:
        self._time_of = time_of
        self.visible: dict[str, Sensed] = {}
        self.holds: dict[str, int] = {}
        self.changed: set[str] | None = None
        self._length, self._reaches = outline.schema.memory, outline.senses.reaches
        self._window: deque[tuple[float, list[Sensed]]] = deque()
        # Heaps of what is held until a time, and until a cycle.
        self._leases: tuple[list[tuple[float, Handle]], ...] = [], []

    def load(self, stream: Stream, after: int, sense: Callable[[Cycle], list[Sensed]]) -> None:
        """Reads what is held once the cycle `after` is over."""
        first = after - max(self._length, 1) + 1
        for cycle in stream.cycles(first, after):
            self.add(cycle, sense(cycle))
        for reach in self._reaches if self._window else ():
            now = after if reach.in_cycles else self._window[0][0]
            for cycle in _cycles_with(reach, stream, first - 1):
                if self._end(reach, cycle) <= now:
                    break
                self._lease(reach, cycle, sense(cycle))

    def add(self, cycle: Cycle, sensed: list[Sensed]) -> None:
        """Takes in a finished cycle, and lets go of what has grown too old."""
        self._window.append((self._time_of(cycle), sensed if self._length else []))
        self.hold(self._window[-1][1])
        for reach in self._reaches:
            self._lease(reach, cycle, sensed)
        if len(self._window) > max(self._length, 1):
            self.release(self._window.popleft()[1])
        for leases, now in zip(self._leases, (self._window[0][0], cycle.number), strict=True):
            while leases and leases[0][0] <= now:
                self.release([self.visible[heappop(leases)[1].label]])

    def note(self, id: str) -> None:
        if self.changed is not None:
            self.changed.add(id)

    def hold(self, items: Iterable[Sensed]) -> None:
        holds = self.holds
        for sensed in items:
            id = sensed.handle.label
            holds[id] = count = holds.get(id, 0) + 1
            if count == 1:
                self.visible[id] = sensed
                self.note(id)

    def release(self, items: Iterable[Sensed]) -> None:
        holds = self.holds
        for sensed in items:
            id = sensed.handle.label
            holds[id] -= 1
            if not holds[id]:
                del holds[id], self.visible[id]
                self.note(id)

    def _lease(self, reach: Reach, cycle: Cycle, items: list[Sensed]) -> None:
        is_action, pattern = reach.pattern[0] == "did", _subject(reach)
        for sensed in items:
            if is_action == (sensed.entry.kind == "action") and sensed.wanted:  # noqa: SIM102
                if unify(pattern, sensed.atom[2] if is_action else sensed.atom):
                    self.hold([sensed])
                    heappush(self._leases[reach.in_cycles], (self._end(reach, cycle), sensed.handle))

    def _end(self, reach: Reach, cycle: Cycle) -> float:
        return cycle.number + reach.limit if reach.in_cycles else self._time_of(cycle) + reach.limit + 1


def _subject(reach: Reach) -> Term:
    return reach.pattern[2 if reach.pattern[0] == "did" else 1]


def _cycles_with(reach: Reach, stream: Stream, last: int) -> Iterator[Cycle]:
    """The cycles that may hold a match, latest first."""
    subject = _subject(reach)
    if type(subject) is not tuple or not subject[0]:
        return filter(None, map(stream.cycle, range(last, 0, -1)))
    found = stream.of_type(name_of(subject), latest_first=True, last=last)
    return (next(group)[0] for _, group in groupby(found, lambda each: each[0].number))
