"""Sorts the options for rules/core/choose.lp. These facts speed the search and never change its result.

rules/core/export.lp derives the same in plain clingo, in quadratic time.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeAlias

from oat_asp.asp.terms import SILENCE, Function, Row, Term, order
from oat_asp.solver.grounding import Grounding

Option: TypeAlias = tuple[Term, int]

_TOP_LEVEL = 30_000
_GUIDED = 64


class Untied(list[Option]):
    """Options that are already in the order in which Decide breaks ties."""


def preference(option: Option) -> tuple[Any, ...]:
    return -option[1], option[0] != SILENCE, order(option[0])


class Ranked:
    """Actions with their worth: as `options` by falling worth, and as `worths` by action."""

    def __init__(self, atoms: Iterable[Row]) -> None:
        self.options: list[Option] = sorted(map(itemgetter(1, 2), atoms), key=itemgetter(1), reverse=True)
        self.worths = dict(self.options)


class Ranking:
    """The unvetoed primaries and subordinates by falling worth, and the number of slots."""

    def __init__(self, grounding: Grounding, *ranked: Ranked) -> None:
        names = "_oat_as_primary", "_oat_as_subordinate"
        self._grounding = grounding
        self._ranked = ranked or [Ranked(grounding.atoms(name, 2)) for name in names]
        self.primaries, self.subordinates = self._ranked[0].options, self._ranked[1].options
        self.slots = 0
        if self.subordinates:
            limit = grounding.atoms("subordinate_limit", 1)
            self.slots = min(limit[0][1] if limit else 3, len(self.subordinates))

    @cached_property
    def price(self) -> int:
        """What a slot is worth."""
        return _threshold(self._grounding, self.subordinates, self.slots) if self.slots else 0

    def worth(self, action: Term) -> int:
        """An option's worth as a primary, or else as a subordinate."""
        found = self._ranked[0].worths.get(action)
        return self._ranked[1].worths[action] if found is None else found

    def facts(self, primaries: list[Option], subordinates: list[Option]) -> list[Function]:
        """The ranking of some of the best options, or of all."""
        facts: list[Function] = [("_oat_best", worth) for _, worth in primaries[:1]]
        facts += [("_oat_rank", action, n) for n, action in enumerate(_in_term_order(primaries))]
        promising = [("primary", action) for action, _ in primaries[:_GUIDED]]
        if self.slots:
            facts += [("_oat_place", action, n) for n, action in enumerate(_in_term_order(subordinates), 1)]
            facts += [
                ("_oat_slots", self.slots),
                ("_oat_last", len(subordinates)),
                ("_oat_threshold", self.price),
            ]
            promising += [("subordinate", action) for action, worth in subordinates[:_GUIDED] if worth > 0]
        return facts + [("_oat_promising", each, _TOP_LEVEL - n) for n, each in enumerate(promising)]


def best(options: list[Option], count: int | None = None) -> list[Option]:
    """The first options of a ranking, with ties in the order in which Decide breaks them."""
    if type(options) is Untied:
        return options[:count]
    end = len(options) if count is None else count
    while 0 < end < len(options) and options[end][1] == options[end - 1][1]:
        end += 1
    found = options[:end]
    if len(set(map(itemgetter(1), found))) < len(found):
        found.sort(key=preference)
    return found[:count]


def odd_speech(actions: Iterable[Term]) -> list[Term]:
    """Those that are speech, but not of its one form."""
    return [each for each in actions if type(each) is tuple and each[0] == "speak" and len(each) != 5]


def _in_term_order(options: list[Option]) -> list[Term]:
    return sorted(map(itemgetter(0), options), key=lambda action: (action == SILENCE, order(action)))


def _message(speech: Function) -> Function:
    """Speech without its manner."""
    return (speech[0], *speech[1:4])


def _threshold(grounding: Grounding, subordinates: list[Option], slots: int) -> int:
    """The worth of the last slot, when the best subordinates that don't say the same thing fill them."""
    claims: dict[Term, set[Term]] = defaultdict(set)
    for _, action, matter in grounding.atoms("_oat_pays", 2):
        claims[action].add(matter)
    claimed: set[Term] = set()
    for action, worth in subordinates:
        own = (
            claims[action] | {_message(action)}
            if isinstance(action, tuple) and action[0] == "speak"
            else set()
        )
        if not own & claimed:
            claimed |= own
            slots -= 1
            if not slots:
                return max(worth, 0)
    return 0
