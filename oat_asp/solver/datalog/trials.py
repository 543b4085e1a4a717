"""Finds the best bundle with no search, when it is among the first few in order of their summed worth.

Whatever else rules/core/choose.lp charges a bundle is 0 or more. So once a bundle's worth, less those
charges, is more than the next one's worth, no later bundle can match it.
"""

from __future__ import annotations

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import islice
from typing import Any

from oat_asp.asp.terms import LARGEST, SILENCE, Row, Term, order
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.ranking import Option, Ranking, best
from oat_asp.solver.search import Bundle, Outcome, vetoes_of

# How far a bundle falls short, then its number of actions and their term order: the levels of choose.lp.
Merit = tuple[Any, ...]


def try_bundles(evaluation: Evaluation, ranking: Ranking, most: int) -> Outcome | None:
    """The proved best bundle and the vetoes of a better one, or None if `most` trials do not settle it."""
    free: tuple[Merit, Bundle] | None = None
    chosen: tuple[Merit, Bundle] | None = None
    for tried, (merit, primary, beside) in enumerate(_bundles(evaluation, ranking)):
        if chosen and chosen[0] < merit:
            break
        if tried == most:
            return None
        facts = [("_oat_primary", primary), *[("_oat_beside", each) for each in beside]]
        evaluation.run(evaluation.compiled.program.choose, facts)
        if evaluation.has(("_oat_excluded", 0)):
            continue
        charged = sum([row[1] for row in evaluation.rows("_oat_charge", 2)])
        if charged > LARGEST // 2:
            return None
        merit = (merit[0] + charged, *merit[1:])
        objected = evaluation.has(("_oat_objection", 2))
        if not free or merit < free[0]:
            free = merit, _bundle(evaluation, facts)
        if not objected and (not chosen or merit < chosen[0]):
            chosen = free if free[0] is merit else (merit, _bundle(evaluation, facts))
            if not charged:
                break
    if not chosen or not free:
        return None
    return chosen[1], True, vetoes_of(free[1], chosen[1])


def _bundle(evaluation: Evaluation, facts: list[Row]) -> Bundle:
    shown = {"_oat_primary": [facts[0][1:]], "_oat_beside": [fact[1:] for fact in facts[1:]]}
    for name, arity in (("_oat_holds", 1), ("_oat_breach", 6), ("_oat_objection", 2)):
        shown[name] = [row[1:] for row in evaluation.rows(name, arity)]
    return Bundle(shown)


class _Queue:
    """Options in the order in which Decide prefers them, sorted only as far as they are asked for."""

    def __init__(self, options: Iterator[Option]) -> None:
        self._options = options
        self.taken: list[Option] = []

    def has(self, place: int) -> bool:
        if place >= len(self.taken):
            self.taken += islice(self._options, place + 1 - len(self.taken))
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


def _bundles(evaluation: Evaluation, ranking: Ranking) -> Iterator[tuple[Merit, Term, list[Term]]]:
    """Every bundle, best first by the merit that it would have if nothing more were charged.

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
            (primary, worth), beside = primaries.taken[first], [companions[first].taken[n] for n in places]
            size = len(places) + (primary != SILENCE)
            worth += sum([each for _, each in beside])
            merit = -worth, size, primary == SILENCE, order(primary), sorted([order(a) for a, _ in beside])
            heappush(waiting, (merit, first, places))

    while True:
        # A further primary joins once it could match the best that is waiting, with the best of company.
        while primaries.has(first := len(companions)):
            action, worth = primaries.taken[first]
            hoped = -worth - sum(gains), len(gains) + (action != SILENCE), action == SILENCE, order(action)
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
        yield merit, primaries.taken[first][0], [companions[first].taken[n][0] for n in places]
        if not places or places[-1] == len(places) - 1:
            offer(first, places[:-1])
            if len(places) < slots:
                offer(first, (*places, len(places)))
        for n, place in enumerate(places):
            if place + 1 not in places[n + 1 : n + 2]:
                offer(first, (*places[:n], place + 1, *places[n + 1 :]))
