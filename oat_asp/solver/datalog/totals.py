"""Keeps an aggregate over lasting atoms by its changes, so that a sum of many costs only what changed."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import Any

from attrs import evolve

from oat_asp.asp.rewriting import names_in, outer_names
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule, positive, terms
from oat_asp.asp.terms import ANY, Function, Row, Term, Var, name_of, operations, order, variables
from oat_asp.solver.datalog.budget import Budget
from oat_asp.solver.datalog.table import AtomTable, Rows, size_of
from oat_asp.solver.graph import Graph
from oat_asp.solver.schema import Schema

# The rule whose place `Totals` takes has the aggregate's function as its label.
FUNCTIONS = ("#count", "#sum", "#min", "#max")
_CONTEXT = ("#born", "#aged", "in", "refers")
_NO_NUMBER = ("#odd",)
_numbers = count()


def keep_totals(rules: Sequence[Rule], schema: Schema) -> list[Rule]:
    """These rules, with an author's aggregates over one predicate read from tables of their totals."""
    able = {rule for rule in rules if not rule.library and any(_can_keep(rule, e, schema) for e in rule.body)}
    graph = Graph([rule for rule in rules if not rule.is_fact] if able else [])
    found: list[Rule] = []
    for rule in rules:
        if rule in able and rule not in graph.after(edge.consumer for edge in graph.outputs[rule]):
            rule = evolve(rule, body=tuple([_kept(rule, each, schema, found) for each in rule.body]))
        found.append(rule)
    return found


def _can_keep(rule: Rule, literal: Literal, schema: Schema) -> bool:
    """Whether the aggregate can be worked out for every group, at no risk of a fault or of a large join."""
    if not isinstance(literal, Aggregate) or literal.function not in FUNCTIONS or len(literal.elements) != 1:
        return False
    element = literal.elements[0]
    atoms = positive(element.condition)
    own = [atom for atom in atoms if name_of(atom).partition("@")[0] not in _CONTEXT]
    passing = any(schema.declares(atom) and not schema.stands(atom) for atom in own)
    ordered = literal.function in ("#min", "#max") or any(
        isinstance(e, Comparison) for e in element.condition
    )
    safe = not operations(*terms(element)) and not (ordered and rule.inputs & names_in(element))
    return (
        len(own) == 1
        and not passing
        and safe
        and bool(element.terms)
        and names_in(element) <= variables(*atoms)
    )


def _kept(rule: Rule, literal: Literal, schema: Schema, added: list[Rule]) -> Literal:
    if not isinstance(literal, Aggregate) or not _can_keep(rule, literal, schema):
        return literal
    element, number, total = literal.elements[0], next(_numbers), Var("_OatTotal")
    group: Function = ("", *map(Var, sorted(names_in(element) & outer_names(*rule.literals))))
    tuples, totals = f"#tuples{number}", f"#totals{number}"
    head = Atom((tuples, group, *element.terms))
    added.append(evolve(rule, head=(head,), body=element.condition, inputs=frozenset()))
    read = Atom((tuples, *[ANY] * (len(element.terms) + 1)), 1)
    added.append(evolve(rule, head=(Atom((totals, ANY, ANY)),), body=(read,), label=literal.function))
    function = "#sum" if literal.function == "#count" else literal.function
    return evolve(
        literal, function=function, elements=(Element((total,), None, (Atom((totals, group, total)),)),)
    )


class _Group:
    """How often each weight occurs, with their `size` and `sum`. `odd` counts those that are no numbers."""

    __slots__ = ("odd", "size", "sum", "weights")

    def __init__(self) -> None:
        self.weights: dict[Term, int] = {}
        self.size = self.sum = self.odd = 0

    def total(self, function: str) -> Term:
        if function in ("#count", "#sum"):
            return self.size if function == "#count" else _NO_NUMBER if self.odd else self.sum
        extreme: Any = min if function == "#min" else max
        found: Term = extreme(self.weights, key=order) if self.odd else extreme(self.weights)
        return found


class Totals:
    """Takes the place of a rule, and derives each group's total from a table of groups and their tuples."""

    def __init__(self, rule: Rule, tuples: AtomTable, output: AtomTable) -> None:
        self.rules, self._tuples, self._output = [rule], tuples, output
        self._name, self._function = rule.heads()[0][0], rule.label
        self._groups: dict[Term, _Group] = {}
        self._given: dict[Term, Row] = {}
        self._seen = -1

    def run(self, budget: Budget) -> None:
        changes, self._seen = self._tuples.since(self._seen), self._tuples.version()
        changed: set[Term] = set()
        if changes is None or size_of(changes) > len(self._tuples.rows):
            changes, changed = [(self._tuples.rows, set())], set(self._groups)
            self._groups = {}
        for added, removed in changes:
            changed |= self._count(added, 1) | self._count(removed, -1)
        old = {self._given.pop(key) for key in changed if key in self._given}
        for key in filter(self._groups.__contains__, changed):
            if self._groups[key].size:
                self._given[key] = self._name, key, self._groups[key].total(self._function)
            else:
                del self._groups[key]
        new = {self._given[key] for key in changed if key in self._given}
        self._output.update(new - old, old - new)

    def _count(self, rows: Rows, sign: int) -> set[Term]:
        groups = self._groups
        for _, key, weight, *_ in rows:
            group = groups.get(key) or groups.setdefault(key, _Group())
            group.size += sign
            if type(weight) is int:
                group.sum += sign * weight
            else:
                group.odd += sign
            if times := group.weights.pop(weight, 0) + sign:
                group.weights[weight] = times
        return {row[1] for row in rows}
