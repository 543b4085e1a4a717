"""What an agent's actions have led to, and what they can be expected to bring, by prioritised sweeping."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import isclose, log
from operator import mul

from attrs import field, frozen

# The state after an episode's last step, from which nothing more follows.
END = ""
# The first place in each vector of values. The other places are cells of the well-being matrix.
CURIOSITY = 0

_BACKUPS_A_STEP = 60
_FURTHEST_TRACED = 40
_TOLERANCE = 1e-4
# In a world of chance an action is short of known by this many tries, times the log of its state's visits.
_DOUBT = 0.15


@frozen
class Record:
    """All that has come of one action in one state: the states that followed, and the sum felt in each cell.

    `varies` is whether two tries have ever gone differently. `latest` is the id of the last experience, and
    `striking` that of the last in which anything was felt.
    """

    successors: dict[str, int] = field(factory=dict)
    felt: dict[str, float] = field(factory=dict)
    tries: int = 0
    varies: bool = False
    latest: str = ""
    striking: str = ""

    def after(self, felt: Mapping[str, float], successor: str, experience: str) -> Record:
        """This record with one more try."""
        pairs = {cell: (self.felt.get(cell, 0), felt.get(cell, 0)) for cell in (*self.felt, *felt)}
        same = successor in self.successors and all(
            isclose(old, self.tries * new) for old, new in pairs.values()
        )
        return Record(
            self.successors | {successor: self.successors.get(successor, 0) + 1},
            {cell: old + new for cell, (old, new) in pairs.items()},
            self.tries + 1,
            self.varies or (self.tries > 0 and not same),
            experience,
            experience if felt else self.striking,
        )


class TransitionModel:
    """A Markov decision process, estimated from counts. States, actions and cells are opaque keys.

    A value is a vector: first the discounted chance of meeting something new, then the discounted sum felt in
    each cell. It assumes that later actions are chosen by `weights`, as Decide will choose them.
    """

    def __init__(self) -> None:
        self.records: dict[tuple[str, str], Record] = {}
        self.options: dict[str, Sequence[str]] = {}
        self.cells: list[str] = []
        self.discount = 0.99
        self._weights: list[float] = [0]
        self._values: dict[str, list[float]] = {}
        self._predecessors: dict[str, dict[str, None]] = defaultdict(dict)
        self._queue: list[tuple[float, str]] = []
        self._queued: dict[str, float] = {}
        self._repeated = self._varying = 0
        self._prior = 0.0
        self._visits: dict[str, int] = defaultdict(int)
        self._best: dict[str, str] = {}

    def put(self, state: str, action: str, record: Record) -> None:
        """Takes in the latest record of an action in a state."""
        for each, sign in ((self.records.get((state, action), Record()), -1), (record, 1)):
            self._repeated += sign * (each.tries > 1)
            self._varying += sign * each.varies
            self._visits[state] += sign * each.tries
        self.records[state, action] = record
        for successor in record.successors:
            self._predecessors[successor][state] = None
        for cell in record.felt:
            if cell not in self.cells:
                self.cells.append(cell)
                for vector in (self._weights, *self._values.values()):
                    vector.append(0)
        self._enqueue(state, float("inf"))

    def offer(self, state: str, actions: Sequence[str]) -> bool:
        """Notes which actions are open in a state, and tells whether that is news."""
        if changed := self.options.get(state) != actions:
            self.options[state] = actions
            self._enqueue(state, float("inf"))
        return changed

    def configure(self, weights: list[float], discount: float) -> None:
        """Sets the worth of each place in a value, and what is left of it after a step."""
        # Until many actions have gone the same way twice, the world may be one of chance.
        prior = _DOUBT * (self._varying + 1 / (self._repeated + 1)) / (self._repeated + 1)
        if (weights, discount) != (self._weights, self.discount) or abs(
            prior - self._prior
        ) > self._prior / 4:
            self._weights, self.discount, self._prior = weights, discount, prior
            for state in self.options:
                self._enqueue(state, 1)

    def value(self, state: str) -> list[float]:
        """What follows from a state. One whose actions are not known yet is wholly new."""
        return self._values.get(state) or [float(state != END)] + [0.0] * len(self.cells)

    def expectation(self, state: str, action: str) -> list[float]:
        """What follows from an action in a state, the action's own outcome included."""
        record = self.records.get((state, action))
        if record is None:
            return [1.0] + [0.0] * len(self.cells)
        total = [0.0, *(record.felt.get(cell, 0) / record.tries for cell in self.cells)]
        for successor, count in record.successors.items():
            share = self.discount * count / record.tries
            total = [own + share * later for own, later in zip(total, self.value(successor), strict=True)]
        doubt = self._prior * log(1 + self._visits[state])
        novelty = doubt / (doubt + record.tries)
        total[CURIOSITY] += novelty * (1 - total[CURIOSITY])
        return total

    def evidence(self, state: str, action: str) -> list[str]:
        """The experiences behind an expectation: its own latest, and the most striking that it leads to."""
        own = record = self.records.get((state, action))
        most, striking, visited = 0.0, "", {state}
        while record and len(visited) < _FURTHEST_TRACED:
            if (size := sum(map(abs, record.felt.values())) / record.tries) > most:
                most, striking = size, record.striking
            if not (onward := [each for each in record.successors if each not in visited]):
                break
            visited.add(state := max(onward, key=lambda each: abs(self._worth(self.value(each)))))
            record = self.records.get((state, self._best.get(state, "")))
        return [each for each in dict.fromkeys((own.latest, striking)) if each] if own else []

    def sweep(self, present: str, thorough: bool = False) -> None:
        """Brings up to date the values that are furthest out, and then that of the present state."""
        for _ in range(_BACKUPS_A_STEP * (10 * len(self.options) if thorough else 1)):
            while self._queue and self._queued.get(self._queue[0][1]) != -self._queue[0][0]:
                heapq.heappop(self._queue)
            if not self._queue:
                break
            del self._queued[state := heapq.heappop(self._queue)[1]]
            self._back_up(state)
        self._back_up(present)

    def _back_up(self, state: str) -> None:
        choices = {action: self.expectation(state, action) for action in self.options.get(state, ())}
        if choices:
            before = self._worth(self.value(state))
            self._best[state] = best = max(choices, key=lambda action: self._worth(choices[action]))
            self._values[state] = choices[best]
            change = abs(self._worth(choices[best]) - before)
            if change > _TOLERANCE * (self._weights[CURIOSITY] or 1):
                for earlier in self._predecessors[state]:
                    self._enqueue(earlier, change)

    def _worth(self, vector: list[float]) -> float:
        return float(sum(map(mul, self._weights, vector)))

    def _enqueue(self, state: str, priority: float) -> None:
        if priority > self._queued.get(state, 0):
            self._queued[state] = priority
            heapq.heappush(self._queue, (-priority, state))
