"""Sorts the options for rules/core/choose.lp. These facts speed the search and never change its result.

rules/core/export.lp derives the same in plain clingo, in quadratic time.
"""

from __future__ import annotations

from collections import defaultdict

from attrs import frozen

from oat_asp.solver.grounding import Grounding
from oat_asp.solver.terms import SILENCE, Signature, Term, order, show

_TOP_LEVEL = 30_000


@frozen
class Ranking:
    """The unvetoed primaries and subordinates with their worth, best first."""

    primaries: list[tuple[Term, int]]
    subordinates: list[tuple[Term, int]]
    facts: str
    present: set[Signature]


def rank(grounding: Grounding) -> Ranking:
    primaries, subordinates = (
        sorted((atom[1:] for atom in grounding.atoms(name, 2)), key=_term_order)
        for name in ("_oat_as_primary", "_oat_as_subordinate")
    )
    limit = grounding.atoms("subordinate_limit", 1)
    slots = min(limit[0][1] if limit else 3, len(subordinates))
    facts = [f"_oat_rank({show(action)},{n})." for n, (action, _) in enumerate(primaries)]
    present = {("_oat_rank", 2), ("_oat_best", 1), ("_oat_promising", 2)}
    primaries.sort(key=lambda option: (-option[1], option[0] != SILENCE))
    facts += [f"_oat_best({worth})." for _, worth in primaries[:1]]
    facts += [
        f"_oat_promising(primary({show(a)}),{_TOP_LEVEL - n})." for n, (a, _) in enumerate(primaries[:64])
    ]
    if slots:
        facts += [f"_oat_place({show(action)},{n})." for n, (action, _) in enumerate(subordinates, 1)]
        subordinates.sort(key=lambda option: -option[1])
        facts.append(f"_oat_slots({slots}). _oat_last({len(subordinates)}).")
        facts.append(f"_oat_threshold({_threshold(grounding, subordinates, slots)}).")
        gainful = [action for action, worth in subordinates[:64] if worth > 0]
        facts += [f"_oat_promising(beside({show(a)}),{_TOP_LEVEL - 64 - n})." for n, a in enumerate(gainful)]
        present |= {("_oat_place", 2), ("_oat_slots", 1), ("_oat_last", 1), ("_oat_threshold", 1)}
    return Ranking(primaries, subordinates, "\n".join(facts), present)


def _term_order(option: tuple[Term, int]) -> tuple[bool, tuple[Term, ...]]:
    return option[0] == SILENCE, order(option[0])


def _threshold(grounding: Grounding, subordinates: list[tuple[Term, int]], slots: int) -> int:
    """The worth of the last slot, when the best subordinates that don't say the same thing fill them."""
    claims: dict[Term, set[Term]] = defaultdict(set)
    for _, action, matter in grounding.atoms("_oat_pays", 2):
        claims[action].add(matter)
    claimed: set[Term] = set()
    for action, worth in subordinates:
        speech = type(action) is tuple and action[0] == "speak"
        own = claims[action] | {action[:4]} if speech else set()
        if not own & claimed:
            claimed |= own
            slots -= 1
            if not slots:
                return max(worth, 0)
    return 0
