"""Gives the Datalog engine the interface of `Grounding`, so that `CycleSolve` can run on either."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from time import perf_counter

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Row, Signature, Term, read_atom
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.compiling import Compiled
from oat_asp.solver.datalog.network import Network, grouped
from oat_asp.solver.datalog.sorting import SortedTable
from oat_asp.solver.datalog.table import AtomTable, Rows
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.stage import Stage

_RECALLED = 10


class Evaluation(Grounding):
    """One agent's atoms, kept from cycle to cycle. `fed_by` gives `inlet` what is sensed."""

    def __init__(self, compiled: Compiled) -> None:
        self.present, self.prune, self.seconds = set(), True, 0.0
        self.compiled = compiled
        self.network = network = Network(compiled.layout)
        self.inlet = network.inlets[0]
        self.fed_by: object = None
        self.budget = Budget(0, 0)
        weighed = compiled.layers[compiled.program.weigh]
        self.primaries = SortedTable(network.table(("_oat_as_primary", 2), weighed))
        self.subordinates = SortedTable(network.table(("_oat_as_subordinate", 2), weighed))
        # How many primaries and subordinates the latest searches needed.
        self.needed = deque([(0, 0)] * _RECALLED, maxlen=_RECALLED)
        self._layer = 0

    def run(self, stage: Stage, facts: str | Iterable[Function] = (), probe: bool = False) -> None:
        started, network = perf_counter(), self.network
        self._layer = layer = self.compiled.layers[stage]
        if layer:
            if isinstance(facts, str):
                facts = [read_atom(line[:-1]) for line in facts.split("\n") if line]
            network.inlets[layer].give(grouped(facts) if facts else {})
        network.run(layer, self.budget)
        for name, arity in self.compiled.denied:
            if denied := self.rows(name, arity):
                held = network.table((name[1:], arity), layer, given=True).rows
                if any((name[1:], *atom[1:]) in held for atom in denied):
                    raise Unsupported(f"{name[1:]} is both true and false")
        self.seconds += perf_counter() - started

    def table(self, name: str, arity: int) -> AtomTable:
        return self.network.table((name, arity), self._layer)

    def rows(self, name: str, arity: int) -> Rows:
        """The atoms that facts and rules have given so far, without those that were only sensed."""
        return self.network.table((name, arity), self._layer).rows

    def has(self, predicate: Signature) -> bool:
        return bool(self.network.table(predicate, self._layer).rows)

    def atoms(self, name: str, arity: int) -> list[Row]:
        return list(self.network.table((name, arity), self._layer).rows)

    def source(self, atom: Term, rules: Sequence[Rule]) -> Rule | None:
        raise Unsupported("a fault")
