"""Finds the best bundle with no search, when it is among the few that are most promising.

Each is judged by the rules of rules/core/choose.lp. Whatever they charge it is 0 or more. So once a bundle,
with its charges, beats what the next could be at best, no later one can match it.
"""

from __future__ import annotations

from time import perf_counter

from oat_asp.asp.terms import LARGEST, Row
from oat_asp.solver.datalog.bundles import Merit, prospects
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.ranking import Ranking
from oat_asp.solver.search import Bundle, Outcome, vetoes_of

# So many trials, or so many bundles passed over for their penalties, cost about as much as a search.
_TRIALS, _LOOKS = 64, 1000
_ALWAYS = 4


def try_bundles(evaluation: Evaluation, ranking: Ranking, until: float) -> Outcome | None:
    """The proved best bundle and the vetoes of a better one, or None if a few trials do not settle it."""
    free: tuple[Merit, Bundle] | None = None
    chosen: tuple[Merit, Bundle] | None = None
    for tried, each in enumerate(prospects(evaluation, ranking, _LOOKS)):
        if each and chosen and chosen[0] < each.merit:
            break
        if not each or tried == _TRIALS or (tried >= _ALWAYS and perf_counter() > until):
            return None
        facts = [
            ("_oat_primary", each.primary),
            *[("_oat_chosen_subordinate", action) for action in each.beside],
        ]
        evaluation.run(evaluation.compiled.program.choose, facts)
        if evaluation.has(("_oat_excluded", 0)):
            continue
        charged = sum([row[1] for row in evaluation.rows("_oat_charge", 2)])
        if charged > LARGEST // 2:
            return None
        merit = (each.merit[0] - each.penalties + charged, *each.merit[1:])
        if not free or merit < free[0]:
            free = merit, _bundle(evaluation, facts)
        if not evaluation.has(("_oat_objection", 2)) and (not chosen or merit < chosen[0]):
            chosen = free if free[0] is merit else (merit, _bundle(evaluation, facts))
            if charged == each.penalties:
                break
    if not chosen or not free:
        return None
    return chosen[1], True, [] if free is chosen else vetoes_of(free[1], chosen[1])


def _bundle(evaluation: Evaluation, facts: list[Row]) -> Bundle:
    shown = {"_oat_primary": [facts[0][1:]], "_oat_chosen_subordinate": [fact[1:] for fact in facts[1:]]}
    for name, arity in (("_oat_holds", 1), ("_oat_breach", 6), ("_oat_objection", 2)):
        shown[name] = [row[1:] for row in evaluation.rows(name, arity)]
    return Bundle(shown)
