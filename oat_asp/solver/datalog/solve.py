"""Solves a cycle in the caller's process, with the Datalog engine. Only a search goes to clingo."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from time import perf_counter

from oat_asp.asp.terms import ANY, LARGEST, Function, Signature, Term, Var
from oat_asp.solver.datalog.code import indexer
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.datalog.shortlist import Searcher, Shortlist
from oat_asp.solver.datalog.table import Index
from oat_asp.solver.datalog.trials import try_bundles
from oat_asp.solver.exchange import Answer, Consult, Problem
from oat_asp.solver.ranking import Ranking
from oat_asp.solver.search import Outcome
from oat_asp.solver.solve import CycleSolve

_WEIGHED = 100
_BY_NAME = indexer(("_oat_same", Var("V0"), ANY), ("V0",))


class _Latest(Mapping[Term, Term]):
    """The latest id under each name in an index, which is valid until the engine next runs."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def __getitem__(self, name: Term) -> Term:
        if name not in self._index:
            raise KeyError(name)
        latest: Term = max(self._index[name])[2]
        return latest

    def __iter__(self) -> Iterator[Term]:
        return iter(self._index)

    def __len__(self) -> int:
        return len(self._index)


class DatalogSolve(CycleSolve):
    """The evaluation has been given what is sensed, so the problem has no atoms."""

    def __init__(
        self, evaluation: Evaluation, problem: Problem, consult: Consult, searcher: Searcher
    ) -> None:
        self.evaluation, self.searcher, evaluation.seconds = evaluation, searcher, 0
        super().__init__(evaluation.compiled.program, problem, consult, evaluation)

    def complete(self) -> Answer:
        """Terms can deepen from cycle to cycle, so those that will be recorded are weighed."""
        answer = super().complete()
        told = (*answer.derived, *answer.options, *answer.vetoes, *answer.effects, *answer.reports[:_WEIGHED])
        self.evaluation.budget.weigh(told)
        return answer

    def derived(self, predicate: Signature) -> list[Function]:
        rows = self.evaluation.rows(*predicate)
        return list(rows - self.evaluation.inlet.table(predicate).rows) if rows else []

    def same(self) -> Mapping[Term, Term]:
        table = self.evaluation.table("_oat_same", 2)
        return _Latest(table.index(_BY_NAME)) if table.rows else {}

    def ranking(self) -> Ranking:
        evaluation = self.evaluation
        evaluation.primaries.refresh()
        evaluation.subordinates.refresh()
        return Ranking(evaluation, evaluation.primaries, evaluation.subordinates)

    def search(self, ranking: Ranking) -> Outcome:
        extremes = [
            worth for each in (ranking.primaries, ranking.subordinates) for _, worth in each[:1] + each[-1:]
        ]
        small = 4 * (ranking.slots + 1) * max(map(abs, extremes), default=0) < LARGEST
        safe = small and not self.evaluation.has(("_oat_list_all", 0))
        until, now = self.search_ends(), perf_counter()
        if safe and (outcome := try_bundles(self.evaluation, ranking, now + (until - now) / 8)):
            return outcome
        shortlist = Shortlist(self.evaluation, ranking, self.searcher)
        outcome = shortlist.search(until)
        self.answer.timings["solve"] = shortlist.solving
        self.evaluation.budget.until += shortlist.solving
        return outcome
