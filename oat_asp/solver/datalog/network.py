"""An agent's rules as a network that keeps last cycle's atoms, and evaluates only what a change reaches.

So whatever depends on facts alone is evaluated once, and an idle library costs nothing.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from functools import partial
from time import perf_counter
from typing import Any

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import ANY, Function, Row, Signature, Term, is_ground, signature, unify
from oat_asp.solver.datalog.table import Rows, Table, Unsupported
from oat_asp.solver.datalog.units import AtomSlot, PredicateView, RecursiveUnit, Single
from oat_asp.solver.graph import Graph
from oat_asp.solver.stage import key


class Inlet:
    """A point at which the cycle gives atoms to the rules. `past` has a slot for each type that is read."""

    def __init__(self, accepts: Container[Signature] | None) -> None:
        self.accepts = accepts
        self.is_open = accepts is None or bool(accepts)
        self.slots: dict[Signature, AtomSlot] = defaultdict(AtomSlot)
        self._filled: Iterable[Signature] = ()

    def give(self, atoms: Iterable[Row], stale: bytearray) -> None:
        """Replaces all that it was given before."""
        groups: dict[Signature, Rows] = defaultdict(dict)
        for atom in atoms:
            groups[atom[0], len(atom) - 1][atom] = None
        for atom in list(groups.get(("past", 2), ())):
            groups[key(atom)][atom] = None
        for each in self._filled:
            if each not in groups:
                self.slots[each].set({}, stale)
        for each, rows in groups.items():
            self.slots[each].set(rows, stale)
        self._filled = groups


class Network:
    """Stages are added in the order in which they run. Each sees only what came before it, and itself.

    While `spent` is a dictionary, each rule's seconds are added to it.
    """

    def __init__(self) -> None:
        self.spent: dict[Rule, float] | None = None
        self._units: list[Single | RecursiveUnit] = []
        self._stale = bytearray()
        self._stages: list[range] = []
        self._inlets: list[Inlet] = []
        self._sources: dict[Signature, list[tuple[int, Function, AtomSlot]]] = defaultdict(list)
        self._views: dict[tuple[AtomSlot, ...], PredicateView] = {}
        self._terms: dict[Term, Term] = {}
        self._wholes: dict[tuple[str, int, int], PredicateView] = {}

    def add_stage(self, rules: Sequence[Rule], accepts: Container[Signature] | None = ()) -> int:
        """The number of a new stage. It may be given the predicates that it `accepts`; None is any."""
        stage, first = len(self._stages), len(self._units)
        self._inlets.append(Inlet(accepts))
        facts: dict[Signature, Rows] = defaultdict(dict)
        others = []
        for rule in rules:
            if rule.table:
                facts[signature(rule.heads()[0])].update(dict.fromkeys(rule.table.lines))
            elif rule.is_fact and is_ground(rule.heads()[0]):
                facts[signature(rule.heads()[0])][self._shared(rule.heads()[0])] = None
            else:
                others.append(rule)
        for each, rows in facts.items():
            self._sources[each].append((stage, _any(*each), AtomSlot(Table(rows))))
        graph = Graph(others)
        for component in graph.components():
            view = partial(self._read_by, len(self._units), stage)
            inner = [edge for rule in component for edge in graph.inputs[rule] if edge.producer in component]
            doubtful = {edge.consumer for edge in inner if not edge.positive}
            self._units.append(
                RecursiveUnit(component, doubtful, view) if inner else Single(component[0], view)
            )
            self._stale.append(1)
            for head, slot in self._units[-1].outputs:
                self._sources[signature(head)].append((stage, head, slot))
        self._stages.append(range(first, len(self._units)))
        return stage

    def run(self, stage: int, atoms: Iterable[Function] = ()) -> None:
        """Brings a stage up to date, given these atoms. A unit that fails stays stale."""
        stale, units, end = self._stale, self._units, self._stages[stage].stop
        if self._inlets[stage].is_open:
            self._inlets[stage].give(atoms, stale)
        place = stale.find(1, self._stages[stage].start, end)
        try:
            while place >= 0:
                if self.spent is None:
                    units[place].run(stale)
                else:
                    self._time(units[place], self.spent)
                stale[place] = 0
                place = stale.find(1, place, end)
        except (TypeError, ZeroDivisionError, RecursionError, Unsupported) as error:
            rule = units[place].rules[0]
            raise Unsupported(f"{rule.file}:{rule.line}: {error}") from None

    def _time(self, unit: Single | RecursiveUnit, spent: dict[Rule, float]) -> None:
        started = perf_counter()
        unit.run(self._stale)
        share = (perf_counter() - started) / len(unit.rules)
        spent.update({rule: spent.get(rule, 0) + share for rule in unit.rules})

    def skip(self, stage: int) -> None:
        """Leaves out a stage's rules for this cycle."""
        self._inlets[stage].give((), self._stale)
        for place in self._stages[stage]:
            self._stale[place] = 1
            for _, slot in self._units[place].outputs:
                slot.set({}, self._stale)

    def rows(self, name: str, arity: int, stage: int) -> Rows:
        """The atoms of a predicate once that stage has run."""
        view = self._wholes.get((name, arity, stage))
        if view is None:
            view = self._wholes[name, arity, stage] = self._view(_any(name, arity), stage)
        return (view.table or view.merged()).rows

    def _shared(self, term: Any) -> Any:
        """The term built of one object for each distinct part, since those compare quickly."""
        parts = tuple(map(self._shared, term)) if type(term) is tuple else term
        return self._terms.setdefault(parts, parts)

    def _view(self, atom: Function, stage: int) -> PredicateView:
        predicate = signature(atom)
        inlets = (
            each for each in self._inlets[: stage + 1] if each.accepts is None or predicate in each.accepts
        )
        derived = [
            slot
            for made, head, slot in self._sources.get(predicate, ())
            if made <= stage and unify(head, atom)
        ]
        slots = tuple(dict.fromkeys([*(inlet.slots[key(atom)] for inlet in inlets), *derived]))
        return self._views.get(slots) or self._views.setdefault(slots, PredicateView(slots))

    def _read_by(self, unit: int, stage: int, atom: Function) -> PredicateView:
        view = self._view(atom, stage)
        for slot in view.slots:
            if slot.readers[-1:] != [unit]:
                slot.readers.append(unit)
        return view


def _any(name: str, arity: int) -> Function:
    return (name, *[ANY] * arity)
