"""Gives the Datalog engine the interface of `Grounding`, so that `CycleSolve` can run on either."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from time import perf_counter

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Row, Signature, Term, read_atom
from oat_asp.solver.datalog.network import Network
from oat_asp.solver.datalog.relevance import SHIFT, relevance_rules
from oat_asp.solver.datalog.table import Unsupported
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.stage import Stage


class Evaluation(Grounding):
    """One is kept for each program, and serves cycle after cycle. `searcher` makes clingo's side of a search.

    The guardrails' shifts are left out until the options have been shortlisted.
    """

    def __init__(self, program: Program) -> None:
        self.present, self.prune, self.seconds = set(), True, 0.0
        self.network = network = Network()
        self.searcher: Callable[[], Grounding] = Grounding
        self.relevance = Stage("Decide", [])
        given: dict[Stage, set[Signature] | None] = {
            program.observe: None,
            program.orient: set(),
            program.options: set(),
            program.weigh: {("_oat_meets", 2), ("_oat_reasoned", 1)},
            self.relevance: {("_oat_listed", 1)},
            program.decide: {("do", 1), ("primary", 1), ("_oat_held", 1)},
            program.act: set(),
            program.report: set(),
        }
        self._numbers = {}
        self._denied: set[Signature] = set()
        for stage, accepts in given.items():
            rules = [each.rule for each in stage.whole.steps if SHIFT not in each.gives]
            self._numbers[stage] = network.add_stage(
                relevance_rules(program.choose) if stage is self.relevance else rules, accepts
            )
            self._denied |= {each for each in stage.whole.gives if each[0].startswith("-")}
        self._reached = 0

    def begin(self) -> None:
        self.seconds, self._reached = 0.0, 0

    def run(self, stage: Stage, facts: str | Iterable[Function] = (), probe: bool = False) -> None:
        started = perf_counter()
        number = self._numbers[stage]
        for passed in range(self._reached + 1, number):
            self.network.skip(passed)
        self._reached = number
        if isinstance(facts, str):
            facts = [read_atom(line[:-1]) for line in facts.split("\n") if line]
        self.network.run(number, facts)
        for name, arity in self._denied:
            held = self.network.rows(name[1:], arity, number)
            if held and any((name[1:], *atom[1:]) in held for atom in self.atoms(name, arity)):
                raise Unsupported(f"{name[1:]} is both true and false")
        self.seconds += perf_counter() - started

    def has(self, predicate: Signature) -> bool:
        return bool(self.network.rows(*predicate, self._reached))

    def atoms(self, name: str, arity: int) -> list[Row]:
        return list(self.network.rows(name, arity, self._reached))

    def settle(self, stage: Stage, unique: bool) -> None:
        """Nothing is open: a guess that could fire has already sent the cycle to the plain path."""

    def source(self, atom: Term, rules: Sequence[Rule]) -> Rule | None:
        raise Unsupported("a fault")
