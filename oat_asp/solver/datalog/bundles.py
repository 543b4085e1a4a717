"""Lists bundles from the most promising down, by a bound that costs little to work out."""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import compress, islice
from operator import lt
from typing import Any, NamedTuple

from oat_asp.asp.terms import IDLE, SILENCE, Term, order
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.ranking import Option, Ranking, best

# How far a bundle falls short, then its number of actions and their term order: the levels of choose.lp.
Merit = tuple[Any, ...]


class Prospect(NamedTuple):
    """`merit` counts the bundle's worth, and the `penalties` that it cannot escape. Less is better."""

    merit: Merit
    primary: Term
    beside: list[Term]
    penalties: int = 0


def prospects(evaluation: Evaluation, ranking: Ranking, most: int) -> Iterator[Prospect | None]:
    """Every bundle in order of merit, or None once more than `most` have been looked at."""
    found = _by_worth(evaluation, ranking)
    if not evaluation.has(("guardrail", 4)) or evaluation.network.ledger.cells.overlap:
        yield from found
        return
    guardrails = _Guardrails(evaluation)
    waiting: list[Prospect] = []
    for count, (merit, primary, beside, _) in enumerate(found):
        while waiting and waiting[0].merit < merit:
            yield heappop(waiting)
        if count == most:
            yield None
        penalties = guardrails.penalties([primary, *beside])
        heappush(waiting, Prospect((merit[0] + penalties, *merit[1:]), primary, beside, penalties))
        if not penalties:
            yield heappop(waiting)
    yield from sorted(waiting)


class _Guardrails(dict[Term, list[int]]):
    """How far each action moves each guarded cell in each future, as `_oat_shift` would say."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._ledger = evaluation.network.ledger
        levels = {row[1:3]: row[3] for row in evaluation.rows("wellbeing", 3)}
        pairs = [
            (rail, f) for rail in evaluation.rows("guardrail", 4) for f in evaluation.rows("_oat_future", 2)
        ]
        self._cells = [(rail[1], rail[2], future[1]) for rail, future in pairs]
        self._penalties = [rail[4] * future[2] for rail, future in pairs]
        self._floors = [rail[3] - levels[rail[1:3]] for rail, _ in pairs]
        # Not acting is taken to help wherever it could.
        for term in (SILENCE, IDLE, *(row[1] for row in evaluation.rows("_oat_matter", 1))):
            self._floors = [
                floor - max(shift, 0) for floor, shift in zip(self._floors, self[term], strict=True)
            ]
        self[SILENCE] = [0] * len(pairs)

    def __missing__(self, action: Term) -> list[int]:
        self[action] = shifts = [0] * len(self._cells)
        for cell, delta in self._ledger.deltas(action).items():
            key = cell.key
            for n, (entity, horizon, future) in enumerate(self._cells):
                if key[1] == entity and key[2] == horizon and (len(key) == 4 or key[4] == future):
                    shifts[n] += delta
        return shifts

    def penalties(self, actions: list[Term]) -> int:
        shifts = map(sum, zip(*map(self.__getitem__, actions), strict=True))
        return sum(compress(self._penalties, map(lt, shifts, self._floors)))


class _Queue:
    """Options in the order in which Decide prefers them, with their term order, as far as asked for."""

    def __init__(self, options: Iterator[Option]) -> None:
        self._options = options
        self.taken: list[tuple[Term, int, tuple[Any, ...]]] = []

    def has(self, place: int) -> bool:
        if place >= len(self.taken):
            more = islice(self._options, place + 1 - len(self.taken))
            self.taken += [(action, worth, order(action)) for action, worth in more]
        return place < len(self.taken)


def _in_order(options: list[Option]) -> Iterator[Option]:
    done, count = 0, 4
    while done < len(options):
        yield from best(options, count)[done:]
        done, count = count, 4 * count


def _companions(evaluation: Evaluation, ranking: Ranking, primary: Term) -> Iterator[Option]:
    """The subordinates that may accompany a primary."""
    anywhere, paired = evaluation.rows("subordinate", 1), evaluation.rows("subordinate", 2)
    for option in _in_order(ranking.subordinates):
        action = option[0]
        if action != primary and (
            ("subordinate", action) in anywhere or ("subordinate", action, primary) in paired
        ):
            yield option


def _by_worth(evaluation: Evaluation, ranking: Ranking) -> Iterator[Prospect]:
    """Every bundle, best first by its summed worth.

    A bundle is a primary's place and its companions' places. Each leads to a few that are no better.
    """
    primaries, slots = _Queue(_in_order(ranking.primaries)), ranking.slots
    companions: list[_Queue] = []
    waiting: list[tuple[Merit, int, tuple[int, ...]]] = []
    seen = set()
    gains = [worth for _, worth in ranking.subordinates[:slots] if worth > 0]

    def offer(first: int, places: tuple[int, ...]) -> None:
        if (first, places) not in seen and (not places or companions[first].has(places[-1])):
            seen.add((first, places))
            (primary, worth, rank), taken = primaries.taken[first], companions[first].taken
            ranks = []
            for place in places:
                worth += taken[place][1]
                ranks.append(taken[place][2])
            merit = -worth, len(places) + (primary != SILENCE), primary == SILENCE, rank, sorted(ranks)
            heappush(waiting, (merit, first, places))

    while True:
        # A further primary joins once it could match the best that is waiting, with the best of company.
        while primaries.has(first := len(companions)):
            action, worth, rank = primaries.taken[first]
            hoped = -worth - sum(gains), len(gains) + (action != SILENCE), action == SILENCE, rank
            if waiting and hoped > waiting[0][0][:4]:
                break
            companions.append(queue := _Queue(_companions(evaluation, ranking, action)))
            count = 0
            while count < slots and queue.has(count) and queue.taken[count][1] > 0:
                count += 1
            offer(first, tuple(range(count)))
        if not waiting:
            return
        merit, first, places = heappop(waiting)
        yield Prospect(merit, primaries.taken[first][0], [companions[first].taken[n][0] for n in places])
        if not places or places[-1] == len(places) - 1:
            offer(first, places[:-1])
            if len(places) < slots:
                offer(first, (*places, len(places)))
        for n, place in enumerate(places):
            if place + 1 not in places[n + 1 : n + 2]:
                offer(first, (*places[:n], place + 1, *places[n + 1 :]))
