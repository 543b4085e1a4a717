"""Has clingo choose among the best few options, and widens the list until no other could do as well.

Every part of a bundle's regret is 0 or more. So a bundle with an option that falls short of the best by some
gap has at least that much regret, and cannot match a bundle whose whole regret is less.
"""

from __future__ import annotations

from bisect import bisect_right
from time import perf_counter
from typing import TypeAlias

from oat_asp.solver.fast.evaluation import Evaluation
from oat_asp.solver.fast.table import Unsure
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.ranking import Option, Ranking, best
from oat_asp.solver.search import Bundle, Outcome, search
from oat_asp.solver.stage import Stage
from oat_asp.solver.terms import Term

Choices: TypeAlias = dict[frozenset[Term], Outcome]

_FIRST_PRIMARIES, _SPARE_SUBORDINATES, _GROWTH = 3, 4, 4
_KEPT_CHOICES, _KEPT_FACTS = 256, 200
_NO_GAP = 2**63


class Shortlist:
    """One cycle's search. `choices` holds what earlier ones proved, by the exact facts that clingo had."""

    def __init__(self, evaluation: Evaluation, choose: Stage, ranking: Ranking, choices: Choices) -> None:
        self.evaluation, self.choose, self.ranking, self.choices = evaluation, choose, ranking, choices
        self.solving = 0.0
        self.reused = True
        self._grounding = 0.0
        self._subordinates = ranking.subordinates if ranking.slots else []

    def search(self, until: float) -> Outcome:
        ranking, others = self.ranking, self._subordinates
        if not ranking.primaries:
            raise Unsure("a blocked cycle")
        top, price = ranking.primaries[0][1], ranking.price
        counts = _FIRST_PRIMARIES, max(_within(others, price + 1), ranking.slots) + _SPARE_SUBORDINATES
        found: Bundle | None = None
        while True:
            primaries, subordinates = best(ranking.primaries, counts[0]), best(others, counts[1])
            facts = self._facts(primaries, subordinates)
            whole = len(primaries) == len(ranking.primaries) and len(subordinates) == len(others)
            if not whole and (self.evaluation.has(("_oat_list_all", 0)) or self._may_wrap(facts)):
                counts = len(ranking.primaries), len(others)
                continue
            bundle, proved, vetoes = self._solve(facts, until)
            if bundle and (proved or not found or bundle.regret < found.regret):
                aside = [atom[1:] for atom in self.evaluation.atoms("_oat_aside", 1)]
                found = Bundle(bundle.shown | {"_oat_holds": bundle.each("holds") + aside}, bundle.regret)
            if not proved:
                return found, False, vetoes
            if whole and not found:
                raise Unsure("a blocked cycle")
            regret = found.regret if found else _NO_GAP
            needed = _within(ranking.primaries, top - regret), _within(others, price - regret)
            if (
                whole
                or (needed[0] <= counts[0] and needed[1] <= counts[1])
                or self._wins_ties(found, primaries)
            ):
                return found, True, vetoes
            if found and perf_counter() + self._grounding * _GROWTH > until:
                return found, False, vetoes
            counts = _widened(counts[0], needed[0]), _widened(counts[1], needed[1])

    def _wins_ties(self, bundle: Bundle | None, primaries: list[Option]) -> bool:
        """Whether a lone primary regrets only its gap. Any unlisted one that ties with it comes later."""
        if bundle is None or self.ranking.slots:
            return False
        return bundle.regret == primaries[0][1] - dict(primaries)[bundle.actions[0]]

    def _facts(self, primaries: list[Option], subordinates: list[Option]) -> list[Term]:
        evaluation = self.evaluation
        evaluation.run(
            evaluation.brief, [("_oat_listed", action) for action, _ in (*primaries, *subordinates)]
        )
        facts = [atom[1] for atom in evaluation.atoms("_oat_brief", 1)]
        facts += [("_oat_as_primary", *option) for option in primaries]
        facts += [("_oat_as_subordinate", *option) for option in subordinates]
        return facts + self.ranking.facts(primaries, subordinates)

    def _may_wrap(self, facts: list[Term]) -> bool:
        """Whether a regret could pass the 32 bits in which clingo reports it."""
        worth = values = penalties = 0
        for fact in facts:
            if fact[0] in ("_oat_as_primary", "_oat_as_subordinate"):
                worth = max(worth, abs(fact[2]))
            elif fact[0] == "_oat_value":
                values += abs(fact[2])
            elif fact[0] == "guardrail":
                penalties += 100 * fact[4]
        better = _within(self._subordinates, self.ranking.price + 1)
        return (self.ranking.slots + 1) * (2 * worth + values) + better * worth + penalties >= 2**32

    def _solve(self, facts: list[Term], until: float) -> Outcome:
        key = frozenset(facts)
        if outcome := self.choices.get(key):
            return outcome
        self.reused = False
        started = perf_counter()
        grounding = Grounding()
        grounding.run(self.choose, facts)
        self._grounding = perf_counter() - started
        try:
            outcome = search(grounding, until)
        except RuntimeError:
            raise Unsure("an overflow") from None
        self.evaluation.seconds += self._grounding
        self.solving += perf_counter() - started - self._grounding
        if outcome[1] and len(facts) <= _KEPT_FACTS:
            if len(self.choices) >= _KEPT_CHOICES:
                del self.choices[next(iter(self.choices))]
            self.choices[key] = outcome
        return outcome


def _within(options: list[Option], least: int) -> int:
    """How many options are worth this much or more."""
    return bisect_right(options, -least, key=lambda option: -option[1])


def _widened(count: int, needed: int) -> int:
    return max(count, min(needed, count * _GROWTH))
