"""Has clingo choose among the best few options, and widens the list until no other could do as well.

Every part of a bundle's regret is 0 or more. So a bundle with an option that falls short of the best by some
gap has at least that much regret, and cannot match a bundle whose whole regret is less.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Callable
from functools import partial
from time import perf_counter

from attrs import define, field

from oat_asp.asp.terms import IDLE, SILENCE, Row
from oat_asp.solver.core import core_steps
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.datalog.table import Unsupported
from oat_asp.solver.ranking import Option, Ranking, best
from oat_asp.solver.search import Bundle, Outcome, search
from oat_asp.solver.stage import Stage

_SPARE, _MOST_AT_FIRST, _GROWTH, _RECALLED = 2, 24, 4, 10
_KEPT_CHOICES, _KEPT_FACTS = 256, 200
_UNBOUNDED = 2**63
_RANKED = {("_oat_as_primary", 2)}


@define
class SearchCache:
    """What earlier searches proved, by the exact facts that clingo had, and how many options they needed."""

    choices: dict[frozenset[Row], Outcome] = field(factory=dict)
    needed: deque[tuple[int, int]] = field(factory=lambda: deque([(0, 0)] * _RECALLED, maxlen=_RECALLED))

    def likely(self) -> tuple[int, int]:
        """A number of primaries and of subordinates that was nearly always enough."""
        primaries, subordinates = (sorted(counts)[-2] for counts in zip(*self.needed, strict=True))
        return min(primaries, _MOST_AT_FIRST), min(subordinates, _MOST_AT_FIRST)

    def keep(self, facts: frozenset[Row], outcome: Outcome) -> None:
        if outcome[1] and len(facts) <= _KEPT_FACTS:
            if len(self.choices) >= _KEPT_CHOICES:
                del self.choices[next(iter(self.choices))]
            self.choices[facts] = outcome


class Shortlist:
    """One cycle's search. `solving` is its time in clingo, apart from grounding choose.lp."""

    def __init__(self, evaluation: Evaluation, choose: Stage, ranking: Ranking, known: SearchCache) -> None:
        self.evaluation, self.choose, self.ranking, self.known = evaluation, choose, ranking, known
        self.solving = 0.0
        self.reused = True
        self._grounding = 0.0
        self._subordinates = ranking.subordinates if ranking.slots else []
        self._better = _within(self._subordinates, ranking.price + 1)

    def search(self, until: float) -> Outcome:
        if self.ranking.primaries and not self.ranking.slots and (bundle := self._maximum()):
            return self._completed(bundle), True, []
        return self._widen(until)

    def _maximum(self) -> Bundle | None:
        """The best primary, if nothing but its worth bears on it. Its regret is 0, so there is no search."""
        evaluation, primaries = self.evaluation, best(self.ranking.primaries, 1)
        evaluation.run(evaluation.relevance, [("_oat_listed", each) for each, _ in primaries])
        # The author's critics come after the library's steps.
        judged = self.choose.pruned(_RANKED).steps[-1] is not core_steps("choose")[-1]
        if judged or evaluation.has(("_oat_relevant", 1)) or evaluation.has(("_oat_list_all", 0)):
            return None
        action, self.reused = primaries[0][0], False
        holds: list[Row] = [(SILENCE,), (IDLE,)] if action == SILENCE else [(SILENCE,)]
        return Bundle({"_oat_primary": [(action,)], "_oat_holds": holds})

    def _widen(self, until: float) -> Outcome:
        ranking, others = self.ranking, self._subordinates
        likely = self.known.likely()
        counts = max(likely[0], 1 + _SPARE), max(likely[1], max(self._better, ranking.slots) + _SPARE)
        found: Bundle | None = None
        while ranking.primaries:
            primaries, subordinates = best(ranking.primaries, counts[0]), best(others, counts[1])
            facts = self._facts(primaries, subordinates)
            whole = len(primaries) == len(ranking.primaries) and len(subordinates) == len(others)
            if not whole and (self.evaluation.has(("_oat_list_all", 0)) or self._may_wrap(facts)):
                counts = len(ranking.primaries), len(others)
                continue
            bundle, proved, vetoes = self._solve(frozenset(facts), partial(self._search, facts, until))
            if bundle and (proved or not found or bundle.regret < found.regret):
                found = self._completed(bundle)
            if not proved:
                return found, False, vetoes
            if whole and not found:
                break
            needed = self._rivals(found, primaries)
            if needed[0] <= counts[0] and needed[1] <= counts[1]:
                self.known.needed.append(needed)
                return found, True, vetoes
            if found and perf_counter() + self._grounding * _GROWTH > until:
                return found, False, vetoes
            counts = _widened(counts[0], needed[0]), _widened(counts[1], needed[1])
        raise Unsupported("a blocked cycle")

    def _completed(self, bundle: Bundle) -> Bundle:
        """The bundle with the silences that were left out of its search, which all hold."""
        aside = [atom[1:] for atom in self.evaluation.atoms("_oat_always_holds", 1)]
        return Bundle(bundle.shown | {"_oat_holds": bundle.each("holds") + aside}, bundle.regret)

    def _rivals(self, bundle: Bundle | None, listed: list[Option]) -> tuple[int, int]:
        """How many primaries, and how many subordinates, could be in a bundle as good as this one."""
        ranking, regret = self.ranking, bundle.regret if bundle else _UNBOUNDED
        least = listed[0][1] - regret
        if bundle and not ranking.slots and (bundle.actions[0], least) in listed:
            # A lone primary regrets only its gap, so those after it lose to it even on a tie.
            return listed.index((bundle.actions[0], least)) + 1, 0
        return _within(ranking.primaries, least), _within(self._subordinates, ranking.price - regret)

    def _facts(self, primaries: list[Option], subordinates: list[Option]) -> list[Row]:
        evaluation = self.evaluation
        evaluation.run(
            evaluation.relevance, [("_oat_listed", each) for each, _ in (*primaries, *subordinates)]
        )
        facts = [atom[1] for atom in evaluation.atoms("_oat_relevant", 1)]
        facts += [("_oat_as_primary", *option) for option in primaries]
        facts += [("_oat_as_subordinate", *option) for option in subordinates]
        return facts + self.ranking.facts(primaries, subordinates)

    def _may_wrap(self, facts: list[Row]) -> bool:
        """Whether a regret could pass the 32 bits in which clingo reports it."""
        worth = values = penalties = 0
        for fact in facts:
            if fact[0] in ("_oat_as_primary", "_oat_as_subordinate"):
                worth = max(worth, abs(fact[2]))
            elif fact[0] == "_oat_value":
                values += abs(fact[2])
            elif fact[0] == "guardrail":
                penalties += 100 * fact[4]
        return (self.ranking.slots + 1) * (2 * worth + values) + self._better * worth + penalties >= 2**32

    def _solve(self, given: frozenset[Row], solve: Callable[[], Outcome]) -> Outcome:
        outcome = self.known.choices.get(given)
        if outcome is None:
            started = perf_counter()
            outcome, self.reused = solve(), False
            self.solving += perf_counter() - started - self._grounding
            self.known.keep(given, outcome)
        return outcome

    def _search(self, facts: list[Row], until: float) -> Outcome:
        started = perf_counter()
        grounding = self.evaluation.searcher()
        grounding.run(self.choose, facts)
        self._grounding = perf_counter() - started
        self.evaluation.seconds += self._grounding
        try:
            return search(grounding, until)
        except RuntimeError:
            raise Unsupported("an overflow") from None


def _within(options: list[Option], least: int) -> int:
    """How many options are worth this much or more."""
    return bisect_right(options, -least, key=lambda option: -option[1])


def _widened(count: int, needed: int) -> int:
    return max(count, min(needed, count * _GROWTH))
