"""Forward search through a task's states, each a set of fluents held as the bits of a number."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import count

from oat_asp.solver.planning.task import PlanningTask, PlanResult

# The work that each search may do, in steps looked at.
_EXACT_EFFORT = 400_000
_GREEDY_EFFORT = 6_000_000
_WIDTH_EFFORT = 2_000_000
# After progress, the steps of the relaxed plan are preferred for this many expansions.
_BOOST = 1000

# The state before each state, and the step that led from it.
Parents = dict[int, tuple[int, int] | None]


def _bits(fluents: Iterable[int]) -> int:
    return sum(1 << fluent for fluent in fluents)


def _fluents(bits: int) -> Iterator[int]:
    while bits:
        yield (fluent := bits.bit_length() - 1)
        bits ^= 1 << fluent


class StateSpace:
    def __init__(self, task: PlanningTask) -> None:
        self.task, self.effort = task, 0
        fixed = task.believed.difference(*(step.deletes for step in task.steps.values()))
        self.start, self.goal = _bits(task.believed - fixed), _bits(task.desired - fixed)
        self._needs = {number: step.needs - fixed for number, step in task.steps.items()}
        self._adds = {number: step.adds - fixed for number, step in task.steps.items()}
        self._needed_by: dict[int, list[int]] = defaultdict(list)
        self._unconditional = [number for number, needs in self._needs.items() if not needs]
        # A step is looked at only in states that have its rarest precondition.
        demand = Counter(fluent for needs in self._needs.values() for fluent in needs)
        self._triggered: dict[int | None, list[tuple[int, int, int, int]]] = defaultdict(list)
        for number, needs in self._needs.items():
            for fluent in needs:
                self._needed_by[fluent].append(number)
            masks = _bits(needs), _bits(self._adds[number]), ~_bits(task.steps[number].deletes)
            self._triggered[min(needs, key=demand.__getitem__, default=None)].append((number, *masks))

    def uniform_cost(self) -> PlanResult | None:
        """The plan of fewest expected tries and then least cost, or None if the states are too many."""
        if self._relaxed_plan(self.start) is None:
            return PlanResult("impossible")
        parents: Parents = {}
        best, order, self.effort = {self.start: (0, 0)}, count(), 0
        queue: list[tuple[tuple[int, int], int, int, tuple[int, int] | None]] = [
            ((0, 0), 0, self.start, None)
        ]
        while queue and self.effort < _EXACT_EFFORT:
            (tries, cost), _, state, parent = heappop(queue)
            if state in parents:
                continue
            parents[state] = parent
            if state & self.goal == self.goal:
                return _traced(state, parents)
            for number, after in self._successors(state):
                step = self.task.steps[number]
                distance = tries + 10_000 // step.chance, cost + step.cost
                if after not in best or distance < best[after]:
                    best[after] = distance
                    heappush(queue, (distance, next(order), after, (state, number)))
        return None if queue else PlanResult("impossible")

    def greedy(self) -> PlanResult:
        """Some plan, by lazy best-first search with the FF heuristic and its preferred steps."""
        parents: Parents = {}
        order, self.effort = count(), 0
        every: list[tuple[int, int, int, tuple[int, int] | None]] = [(0, 0, self.start, None)]
        preferred = every[:0]
        nearest, credit = None, 0
        while every and self.effort < _GREEDY_EFFORT:
            favoured = bool(preferred) and credit >= 0
            credit += -1 if favoured else 1
            _, _, state, parent = heappop(preferred if favoured else every)
            if state in parents:
                continue
            parents[state] = parent
            if state & self.goal == self.goal:
                return self._without_detours(_traced(state, parents))
            if (relaxed := self._relaxed_plan(state)) is None:
                continue
            distance = sum(10_000 // self.task.steps[number].chance for number in relaxed)
            if nearest is None or distance < nearest:
                nearest, credit = distance, credit + _BOOST
            for number, after in self._successors(state):
                if after not in parents:
                    entry = distance, next(order), after, (state, number)
                    heappush(every, entry)
                    if number in relaxed:
                        heappush(preferred, entry)
        return PlanResult("too_hard" if every else "impossible")

    def by_width(self) -> PlanResult:
        """Some plan, by best-first width search, which crosses the plateaus where FF gives no guidance.

        States with a fluent that is new for their number of unmet goals come first, and then fewer unmet.
        """
        parents: Parents = {self.start: None}
        seen: dict[int, int] = defaultdict(int)
        order, self.effort = count(), 0
        queue = [(False, 0, 0, self.start)]
        while queue and self.effort < _WIDTH_EFFORT:
            state = heappop(queue)[-1]
            for number, after in self._successors(state):
                if after not in parents:
                    parents[after] = state, number
                    if not (unmet := (self.goal & ~after).bit_count()):
                        return self._without_detours(_traced(after, parents))
                    heappush(queue, (not after & ~seen[unmet], unmet, next(order), after))
                    seen[unmet] |= after
        return PlanResult("too_hard" if queue else "impossible")

    def _successors(self, state: int) -> Iterator[tuple[int, int]]:
        """Each step that can be taken and gains something, with the state that follows."""
        for fluent in (None, *_fluents(state)):
            triggered = self._triggered.get(fluent, ())
            self.effort += 1 + len(triggered)
            for number, needs, adds, keeps in triggered:
                if state & needs == needs and state & adds != adds:
                    yield number, state & keeps | adds

    def _relaxed_plan(self, state: int) -> set[int] | None:
        """Steps that would reach the goal if none deleted anything, or None if none would."""
        adder: dict[int, int | None] = dict.fromkeys(_fluents(state))
        wanted = set(_fluents(self.goal & ~state))
        goals, reached = list(wanted), list(adder)
        lacking = {number: len(needs) for number, needs in self._needs.items()}

        def take(number: int) -> None:
            for fluent in self._adds[number]:
                if fluent not in adder:
                    adder[fluent] = number
                    reached.append(fluent)
                    wanted.discard(fluent)

        for number in self._unconditional:
            take(number)
        self.effort += len(lacking) // 2
        for fluent in reached:
            if not wanted:
                break
            self.effort += 1 + len(steps := self._needed_by[fluent])
            for number in steps:
                lacking[number] -= 1
                if not lacking[number]:
                    take(number)
        if wanted:
            return None
        plan: set[int] = set()
        for fluent in goals:
            if (needed := adder[fluent]) is not None and needed not in plan:
                plan.add(needed)
                goals += self._needs[needed]
        return plan

    def _without_detours(self, result: PlanResult) -> PlanResult:
        """The plan without each step that it can spare, along with the later steps that needed it."""
        masks = {number: rest for steps in self._triggered.values() for number, *rest in steps}
        plan, place, state = list(result.steps), 0, self.start
        while place < len(plan) <= 2 * self.task.longest:
            kept, after = [], state
            for number in plan[place + 1 :]:
                needs, adds, keeps = masks[number]
                if after & needs == needs:
                    kept.append(number)
                    after = after & keeps | adds
            if after & self.goal == self.goal:
                plan[place:] = kept
            else:
                _, adds, keeps = masks[plan[place]]
                place, state = place + 1, state & keeps | adds
        return PlanResult("found", tuple(plan))


def _traced(state: int, parents: Parents) -> PlanResult:
    steps = []
    while parent := parents[state]:
        state, number = parent
        steps.append(number)
    return PlanResult("found", tuple(reversed(steps)))
