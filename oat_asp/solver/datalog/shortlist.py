"""Has clingo choose among the best few options, and widens the list until no other could do as well.

Every part of a bundle's regret is 0 or more. So a bundle with an option that falls short of the best by some
gap has at least that much regret, and cannot match a bundle whose whole regret is less.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from time import perf_counter
from typing import Any

from oat_asp.asp.terms import Row, Term
from oat_asp.errors import Fault
from oat_asp.solver.datalog.budget import Unsupported
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.datalog.lasting import slots_in
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.ranking import Option, Ranking, best
from oat_asp.solver.search import Bundle, Outcome, search

_SPARE, _MOST_AT_FIRST, _GROWTH = 2, 24, 4
_UNBOUNDED = 2**63

# Has the solver process run `search_among` on facts, for so many seconds.
Searcher = Callable[[list[Row], float], tuple[Outcome, float]]


def search_among(program: Program, facts: list[Row], seconds: float) -> tuple[Outcome, float] | None:
    """The outcome of choose.lp and the time that it took to ground, or None for a fault."""
    started = perf_counter()
    grounding = Grounding()
    try:
        grounding.run(program.choose, facts)
        grounded = perf_counter() - started
        return search(grounding, started + seconds), grounded
    except (Fault, RuntimeError):
        return None


class Shortlist:
    """One cycle's search. `solving` is its time in clingo, apart from grounding choose.lp."""

    def __init__(self, evaluation: Evaluation, ranking: Ranking, searcher: Searcher) -> None:
        self.evaluation, self.ranking, self.searcher = evaluation, ranking, searcher
        self.solving = self._grounding = 0.0
        self._subordinates = ranking.subordinates if ranking.slots else []
        self._better = _within(self._subordinates, ranking.price + 1)

    def search(self, until: float) -> Outcome:
        ranking, others = self.ranking, self._subordinates
        likely = self._likely()
        counts = max(likely[0], 1 + _SPARE), max(likely[1], max(self._better, ranking.slots) + _SPARE)
        found: Bundle | None = None
        while ranking.primaries:
            primaries, subordinates = best(ranking.primaries, counts[0]), best(others, counts[1])
            facts = self._facts(primaries, subordinates)
            whole = len(primaries) == len(ranking.primaries) and len(subordinates) == len(others)
            if not whole and (self.evaluation.has(("_oat_list_all", 0)) or self._may_wrap(facts)):
                counts = len(ranking.primaries), len(others)
                continue
            bundle, proved, vetoes = self._solve(facts, until)
            if bundle and (proved or not found or bundle.regret < found.regret):
                found = self._completed(bundle)
            if not proved:
                return found, False, vetoes
            if whole and not found:
                break
            needed = self._rivals(found, primaries)
            if needed[0] <= counts[0] and needed[1] <= counts[1]:
                self.evaluation.needed.append(needed)
                return found, True, vetoes
            if found and perf_counter() + self._grounding * _GROWTH > until:
                return found, False, vetoes
            counts = _widened(counts[0], needed[0]), _widened(counts[1], needed[1])
        raise Unsupported("a blocked cycle")

    def _likely(self) -> tuple[int, int]:
        """A number of primaries and of subordinates that was nearly always enough."""
        primaries, subordinates = (sorted(counts)[-2] for counts in zip(*self.evaluation.needed, strict=True))
        return min(primaries, _MOST_AT_FIRST), min(subordinates, _MOST_AT_FIRST)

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
            evaluation.compiled.listing, [("_oat_listed", each) for each, _ in (*primaries, *subordinates)]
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

    def _solve(self, facts: list[Row], until: float) -> Outcome:
        """Clingo gets small numbers for ids and sets, in their order, since it never frees a symbol."""
        handles = slots_in(facts, set())
        slots: dict[Term, Term] = {each: (each[0], n) for n, each in enumerate(sorted(handles), 1)}
        started = perf_counter()
        (bundle, proved, vetoes), self._grounding = self.searcher(_renamed(facts, slots), until - started)
        self.evaluation.seconds += self._grounding
        self.solving += perf_counter() - started - self._grounding
        back = {slot: handle for handle, slot in slots.items()}
        if bundle:
            bundle.shown = {name: _renamed(rows, back) for name, rows in bundle.shown.items()}
        return bundle, proved, _renamed(vetoes, back)


def _renamed(rows: list[Any], names: dict[Term, Term]) -> list[Any]:
    def renamed(term: Any) -> Any:
        return names.get(term) or tuple(map(renamed, term)) if type(term) is tuple else term

    return list(map(renamed, rows)) if names else rows


def _within(options: list[Option], least: int) -> int:
    """How many options are worth this much or more."""
    return bisect_right(options, -least, key=lambda option: -option[1])


def _widened(count: int, needed: int) -> int:
    return max(count, min(needed, count * _GROWTH))
