"""Which tables an agent's rules read and write, and in what order. It is worked out once, at load."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

from attrs import define, field, frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import ANY, Function, Row, Signature, Term, is_ground, signature, unify
from oat_asp.solver.datalog.lasting import row_name
from oat_asp.solver.datalog.table import Facts, Rows
from oat_asp.solver.graph import Graph

# History is filed by the name of one argument, so that a change wakes only the rules that could match it.
FILED_BY = {("past", 2): 1, ("did", 2): 2, ("refers", 3): 2}


def inlet_of(atom: Row) -> Signature:
    """An atom's signature, told apart by type where it is history and its type is known."""
    predicate = atom[0], len(atom) - 1
    part = atom[FILED_BY[predicate]] if predicate in FILED_BY else None
    return (f"{atom[0]} {part[0]}", predicate[1]) if type(part) is tuple else predicate


@frozen
class Component:
    """One rule, or the rules of a recursion, of which the `doubtful` feed themselves through negation.

    Tables go by number. Each atom is read from the union of some; `needs` are those that must have atoms.
    """

    rules: list[Rule]
    doubtful: list[Rule] | None
    reads: dict[Function, tuple[int, ...]]
    needs: list[tuple[int, ...]]
    outputs: dict[Signature, int]


@define
class Layer:
    """One stage. `inlets` are the tables that the cycle fills. No later layer sees a `private` one."""

    private: bool
    components: list[Component] = field(factory=list)
    inlets: dict[Signature, int] = field(factory=dict)


@define
class Layout:
    """`writers` has, for each predicate, the layer and number of each table that facts or rules fill."""

    layers: list[Layer] = field(factory=list)
    facts: dict[int, Rows] = field(factory=dict)
    writers: dict[Signature, list[tuple[int, int]]] = field(factory=lambda: defaultdict(list))
    size: int = 0

    def sees(self, reader: int, writer: int) -> bool:
        return writer == reader or (writer < reader and not self.layers[writer].private)


class LayoutBuilder:
    """Adds layers to a layout, in the order in which they run. Each sees those before it, and itself."""

    def __init__(self) -> None:
        self.layout = Layout()
        self._accepts: list[Callable[[Function], bool]] = []
        self._heads: dict[int, list[Function]] = {}
        self._terms: dict[Term, Term] = {}

    def add(self, rules: Sequence[Rule], accepts: Callable[[Function], bool], private: bool = False) -> int:
        """The number of a new layer. The cycle may give it the atoms that it `accepts`."""
        self.layout.layers.append(layer := Layer(private))
        self._accepts.append(accepts)
        facts: dict[Signature, list[Row]] = defaultdict(list)
        others = []
        for rule in rules:
            if rule.table:
                columns = zip(*rule.table.lines, strict=True)
                shared = (map(self._terms.setdefault, column, column) for column in columns)
                facts[signature(rule.heads()[0])].extend(zip(*shared, strict=True))
            elif rule.is_fact and is_ground(head := rule.heads()[0]):
                facts[signature(head)].append(self._shared(head))
            else:
                others.append(rule)
        for (name, arity), rows in facts.items():
            heads: list[Any] = list(rows) if len(rows) < 8 else [(name, *[ANY] * arity)]
            self.layout.facts[self._table(heads)] = Facts(rows)
        graph = Graph(others)
        for members in graph.components():
            inner = [edge for rule in members for edge in graph.inputs[rule] if edge.producer in members]
            reads = {atom: self._sources(atom) for rule in members for atom, _ in rule.reads()}
            needs = [] if inner else [reads[atom] for atom, needed in members[0].reads() if needed]
            if all(needs):
                doubtful = [edge.consumer for edge in inner if not edge.positive] if inner else None
                layer.components.append(Component(members, doubtful, reads, needs, self._outputs(members)))
        return len(self._accepts) - 1

    def _outputs(self, rules: list[Rule]) -> dict[Signature, int]:
        heads = defaultdict(list)
        for head in (head for rule in rules for head in rule.heads()):
            heads[signature(head)].append(head)
        return {predicate: self._table(patterns) for predicate, patterns in heads.items()}

    def _table(self, heads: list[Function]) -> int:
        """A new table in the last layer, for atoms that fit these."""
        number = self._number()
        self._heads[number] = heads
        self.layout.writers[signature(heads[0])].append((len(self._accepts) - 1, number))
        return number

    def _number(self) -> int:
        self.layout.size += 1
        return self.layout.size - 1

    def _sources(self, atom: Function) -> tuple[int, ...]:
        layout, reader = self.layout, len(self._accepts) - 1
        is_view = row_name(atom) != atom[0]
        found = list(self._sources((row_name(atom), *atom[1:]))) if is_view else []
        for number, layer in enumerate(layout.layers):
            if layout.sees(reader, number) and not is_view and self._accepts[number](atom):
                if inlet_of(atom) not in layer.inlets:
                    layer.inlets[inlet_of(atom)] = self._number()
                found.append(layer.inlets[inlet_of(atom)])
        for number, table in layout.writers.get(signature(atom), ()):
            if layout.sees(reader, number) and any(unify(head, atom) for head in self._heads[table]):
                found.append(table)
        return tuple(found)

    def _shared(self, term: Any) -> Any:
        """The term built of one object for each distinct part, since those compare quickly."""
        parts = tuple(map(self._shared, term)) if type(term) is tuple else term
        return self._terms.setdefault(parts, parts)
