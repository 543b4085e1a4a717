"""One cycle by the fast paths, or by the plain one when they are unsure."""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from attrs import evolve

from oat_asp.solver import think as plain
from oat_asp.solver.exchange import Answer, Consult, Problem
from oat_asp.solver.fast.evaluation import Evaluation
from oat_asp.solver.fast.shortlist import Experience, Shortlist
from oat_asp.solver.fast.table import Unsure
from oat_asp.solver.program import Program
from oat_asp.solver.ranking import Ranking
from oat_asp.solver.search import Outcome
from oat_asp.solver.terms import MAX_TERM_DEPTH, Term

_evaluations: WeakKeyDictionary[Program, Evaluation] = WeakKeyDictionary()
_experiences: WeakKeyDictionary[Program, Experience] = WeakKeyDictionary()


def experience_of(program: Program) -> Experience:
    return _experiences.get(program) or _experiences.setdefault(program, Experience())


def think(program: Program, problem: Problem, consult: Consult) -> Answer:
    thought = FastThought(program, problem, consult)
    try:
        return thought.complete()
    except Unsure as reason:
        again = plain.Thought(program, problem, consult)
        again.started = thought.started
        return evolve(again.complete(), detour=str(reason))


class FastThought(plain.Thought):
    def __init__(self, program: Program, problem: Problem, consult: Consult) -> None:
        self.evaluation = _evaluations.get(program) or _evaluations.setdefault(program, Evaluation(program))
        self.evaluation.begin()
        super().__init__(program, problem, consult, self.evaluation)

    def complete(self) -> Answer:
        """Terms can deepen from cycle to cycle. Near the limit, the plain path is the judge."""
        answer = super().complete()
        told = (*answer.derived, *answer.options, *answer.vetoes, *answer.effects, *answer.reports)
        if _is_deeper(told, MAX_TERM_DEPTH - 10):
            raise Unsure("a deeply nested term")
        return answer

    def search(self, ranking: Ranking) -> Outcome:
        shortlist = Shortlist(self.evaluation, self.program.choose, ranking, experience_of(self.program))
        outcome = shortlist.search(self.search_ends())
        self.answer.timings["solve"], self.answer.reused = shortlist.solving, shortlist.reused
        return outcome


def _is_deeper(terms: Sequence[Term], depth: int) -> bool:
    for _ in range(depth):
        terms = [part for term in terms for part in term if type(part) is tuple and len(part) > 1]
        if not terms:
            return False
    return True
