"""An agent's rules as a network that keeps last cycle's atoms, and evaluates only what a change reaches.

So whatever depends on facts alone is evaluated once, and an idle library costs nothing.
"""

from __future__ import annotations

from collections.abc import Iterable
from time import perf_counter
from typing import Any, TypeAlias

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Row, Signature
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.folding import LEDGER
from oat_asp.solver.datalog.layout import FILED_BY, Component, Layout, inlet_of
from oat_asp.solver.datalog.ledger import EffectAccount, EffectLedger
from oat_asp.solver.datalog.recursion import Recursion
from oat_asp.solver.datalog.table import AtomTable, Output, Rows, Union
from oat_asp.solver.datalog.totals import FUNCTIONS, Totals
from oat_asp.solver.datalog.units import Single

Unit: TypeAlias = Single | Recursion | EffectLedger | Totals


class Inlet:
    """A point at which the cycle gives atoms to the rules. History has a table for each type that is read.

    A predicate's atoms come either all at once in each cycle, or as changes.
    """

    def __init__(self, tables: dict[Signature, AtomTable], stale: bytearray) -> None:
        self._tables, self._stale = tables, stale
        self._filled: Iterable[Signature] = ()
        # How often each atom has been added as a change, and not removed.
        self.held: dict[Row, int] = {}

    def table(self, predicate: Signature) -> AtomTable:
        return self._tables.get(predicate) or self._tables.setdefault(
            predicate, AtomTable(set(), self._stale)
        )

    def give(self, groups: dict[Signature, Rows]) -> None:
        """Replaces all that it was given in this way before."""
        for each in self._filled:
            if each not in groups:
                self._tables[each].replace(set())
        for each, rows in groups.items():
            self.table(each).replace(rows)
        self._filled = groups

    def change(self, added: Iterable[Row], removed: Iterable[Row]) -> None:
        """An atom holds while it has been added more often than removed."""
        counts, came, went = self.held, set(), set()
        for row in added:
            counts[row] = count = counts.get(row, 0) + 1
            if count == 1:
                came.add(row)
        for row in removed:
            if (count := counts.pop(row)) > 1:
                counts[row] = count - 1
            else:
                went.add(row)
        new, old = self._by_table(came - went), self._by_table(went - came)
        for each in new.keys() | old.keys():
            self.table(each).update(new.get(each) or set(), old.get(each) or set())

    def _by_table(self, rows: Rows) -> dict[Signature, Rows]:
        groups = grouped(rows)
        for predicate in FILED_BY.keys() & groups.keys():
            for row in groups[predicate] if predicate in self._tables else groups.pop(predicate):
                if (filed := inlet_of(row)) != predicate and filed in self._tables:
                    groups.setdefault(filed, set()).add(row)
        return groups


def grouped(atoms: Iterable[Row]) -> dict[Signature, Rows]:
    groups: dict[Signature, Rows] = {}
    for atom in atoms:
        if (rows := groups.get(predicate := (atom[0], len(atom) - 1))) is None:
            groups[predicate] = {atom}
        else:
            rows.add(atom)
    return groups


class Network:
    """A layout's tables and rules. While `spent` is a dictionary, it takes each rule's seconds."""

    def __init__(self, layout: Layout) -> None:
        self.spent: dict[Rule, float] | None = None
        self._layout = layout
        self._stale = stale = bytearray([1]) * sum(len(layer.components) for layer in layout.layers)
        self._tables: list[Any] = [Output(layout.facts.get(n) or set(), stale) for n in range(layout.size)]
        self.ledger = EffectLedger(stale)
        for _, number in layout.writers.get(("#effect", 3), ()):
            self._tables[number] = EffectAccount(self.ledger)
        for (name, arity), number in layout.layers[0].inlets.items():
            if name == "#detail":
                self._tables[number] = self.ledger.details[arity]
        self._unions: dict[tuple[int, ...], AtomTable] = {}
        self._wholes: dict[tuple[Signature, int, bool], AtomTable] = {}
        self._units: list[Unit] = []
        self._layers: list[tuple[int, int]] = []
        self.inlets: list[Inlet] = []
        for layer in layout.layers:
            first = len(self._units)
            for component in layer.components:
                self._units.append(self._unit(component))
            self._layers.append((first, len(self._units)))
            self.inlets.append(Inlet({each: self._tables[n] for each, n in layer.inlets.items()}, stale))

    def run(self, layer: int, budget: Budget) -> None:
        """Brings a layer up to date. A unit that fails stays stale."""
        stale, units, (place, end) = self._stale, self._units, self._layers[layer]
        try:
            while (place := stale.find(1, place, end)) >= 0:
                if self.spent is None:
                    units[place].run(budget)
                else:
                    self._time(units[place], budget, self.spent)
                stale[place] = 0
        except (TypeError, ZeroDivisionError, RecursionError, Unsupported) as error:
            rule = units[place].rules[0]
            raise Unsupported(f"{rule.file}:{rule.line}: {error}") from None

    def table(self, predicate: Signature, layer: int, given: bool = False) -> AtomTable:
        """What facts and rules make of a predicate by the end of a layer, with what was `given` if asked."""
        found = self._wholes.get((predicate, layer, given))
        if found is None:
            sees = self._layout.sees
            numbers = tuple(n for at, n in self._layout.writers.get(predicate, ()) if sees(layer, at))
            found = self._union(numbers)
            if given:
                inlets = [each.table(predicate) for at, each in enumerate(self.inlets) if sees(layer, at)]
                found = self._united([*(self._tables[number] for number in numbers), *inlets])
            self._wholes[predicate, layer, given] = found
        return found

    def size(self) -> int:
        """How many atoms it holds."""
        return sum(len(table.rows) for table in self._tables)

    def _time(self, unit: Unit, budget: Budget, spent: dict[Rule, float]) -> None:
        started = perf_counter()
        unit.run(budget)
        share = (perf_counter() - started) / len(unit.rules)
        spent.update({rule: spent.get(rule, 0) + share for rule in unit.rules})

    def _unit(self, component: Component) -> Unit:
        rule, unions = component.rules[0], self._unions
        reads = list(map(self._union, component.reads.values()))
        for table in set(reads):
            table.readers.append(len(self._units))
        outputs = {predicate: self._tables[number] for predicate, number in component.outputs.items()}
        if component.doubtful is not None:
            by_atom = dict(zip(component.reads, reads, strict=True))
            return Recursion(component.rules, component.doubtful, by_atom, outputs)
        output = next(iter(outputs.values()), None) or Output(set(), self._stale)
        if rule.label == LEDGER:
            return self.ledger.connect(rule, reads, list(outputs.values()))
        if rule.label in FUNCTIONS:
            return Totals(rule, reads[0], output)
        needs = list(map(unions.__getitem__, component.needs))
        return Single(rule, lambda atom: unions[component.reads[atom]], needs, output)

    def _union(self, numbers: tuple[int, ...]) -> AtomTable:
        if numbers not in self._unions:
            self._unions[numbers] = self._united([self._tables[number] for number in numbers])
        return self._unions[numbers]

    def _united(self, tables: list[AtomTable]) -> AtomTable:
        return tables[0] if len(tables) == 1 else Union(tables, self._stale)
