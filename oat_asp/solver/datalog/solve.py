"""Solves a cycle with the Datalog engine, or with clingo alone if the engine raises `Unsupported`."""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from attrs import evolve

from oat_asp.asp.terms import MAX_TERM_DEPTH, Row
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.datalog.shortlist import SearchCache, Shortlist
from oat_asp.solver.datalog.table import Unsupported
from oat_asp.solver.exchange import Answer, Consult, Problem
from oat_asp.solver.program import Program
from oat_asp.solver.ranking import Ranking
from oat_asp.solver.search import Outcome
from oat_asp.solver.solve import CycleSolve

_evaluations: WeakKeyDictionary[Program, Evaluation] = WeakKeyDictionary()
_search_caches: WeakKeyDictionary[Program, SearchCache] = WeakKeyDictionary()


def search_cache_of(program: Program) -> SearchCache:
    return _search_caches.get(program) or _search_caches.setdefault(program, SearchCache())


def solve_fast(program: Program, problem: Problem, consult: Consult) -> Answer:
    cycle = DatalogSolve(program, problem, consult)
    try:
        return cycle.complete()
    except Unsupported as reason:
        again = CycleSolve(program, problem, consult)
        again.started = cycle.started
        return evolve(again.complete(), fallback_reason=str(reason))


class DatalogSolve(CycleSolve):
    def __init__(self, program: Program, problem: Problem, consult: Consult) -> None:
        self.evaluation = _evaluations.get(program) or _evaluations.setdefault(program, Evaluation(program))
        self.evaluation.begin()
        super().__init__(program, problem, consult, self.evaluation)

    def complete(self) -> Answer:
        """Terms can deepen from cycle to cycle. Near the limit, the plain path is the judge."""
        answer = super().complete()
        told = (*answer.derived, *answer.options, *answer.vetoes, *answer.effects, *answer.reports)
        if _is_deeper(told, MAX_TERM_DEPTH - 10):
            raise Unsupported("a deeply nested term")
        return answer

    def search(self, ranking: Ranking) -> Outcome:
        shortlist = Shortlist(self.evaluation, self.program.choose, ranking, search_cache_of(self.program))
        outcome = shortlist.search(self.search_ends())
        self.answer.timings["solve"], self.answer.reused = shortlist.solving, shortlist.reused
        return outcome


def _is_deeper(terms: Sequence[Row], depth: int) -> bool:
    for _ in range(depth):
        terms = [part for term in terms for part in term if type(part) is tuple and len(part) > 1]
        if not terms:
            return False
    return True
