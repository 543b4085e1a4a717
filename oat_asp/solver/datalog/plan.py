"""Rewrites a rule into the few kinds of condition that `joins` can write loops for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from attrs import evolve, frozen

from oat_asp.asp.rewriting import Namer, names_in, outer_names, replace, replace_in
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule, rebuilt, terms
from oat_asp.asp.terms import ANY, Function, Op, Term, Var, has_interval, variables
from oat_asp.solver.datalog.budget import Unsupported


@frozen
class Read:
    """An atom with no arithmetic in it, to be found, or not, in the rule's table number `table`."""

    atom: Function
    table: int
    negated: bool


@frozen
class Interval:
    """A variable that takes each value of an interval."""

    variable: Var
    low: Term
    high: Term


@frozen
class Total:
    """An aggregate: its tuples, each under conditions, and bounds of the form `total relation term`."""

    function: str
    elements: list[tuple[Function, list[Condition]]]
    bounds: list[tuple[str, Term]]
    negated: bool
    outer: set[str]


Condition: TypeAlias = "Read | Interval | Comparison | Total"


class Plan:
    """`head` is None for a constraint or a guess. `atoms` are what the rule reads, one for each table.

    `joined` are the reads that the body itself needs true, by table. A rule that `nests` builds new terms.
    """

    def __init__(self, rule: Rule) -> None:
        self.atoms: list[Function] = []
        self._namer = Namer("Plan")
        uses = Counter(part for part in rule.subterms() if type(part) is Var)
        self._lone = {variable for variable, times in uses.items() if times == 1}
        self._orders_input = bool(rule.inputs)
        self._outer = outer_names(*rule.literals)
        self.body = self._conditions(rule.body)
        self.head = replace_in(rule.heads()[0], self._naming_intervals(self.body)) if rule.is_plain else None
        self.joined = {each.table: each for each in _reads(self.body) if not each.negated}
        built = [
            *(self.head or ())[1:],
            *terms(*(each for each in rule.body if isinstance(each, Comparison))),
        ]
        self.nests = any(type(each) is tuple and variables(each) for each in built)

    def paths(self, driver: int) -> dict[int, list[Read]]:
        """For each table that shared variables link to the driver, the reads that lead from it to there.

        The paths form a tree. So of the changed atoms in an instance, one reaches the driver's atom through
        atoms that have not changed, and no earlier state of a table is needed to find it.
        """
        found = {driver: [self.joined[driver]]}
        outer = _attach(_reads(self.body), [self.joined[driver]], found)
        for total in (each for each in self.body if isinstance(each, Total)):
            for _, conditions in total.elements:
                _attach(_reads(conditions), outer, found)
        return found

    def _conditions(self, literals: Iterable[Literal]) -> list[Condition]:
        found: list[Condition] = []
        without_intervals = partial(replace, change=self._naming_intervals(found))
        for literal in literals:
            if isinstance(literal, Atom):
                atom = self._pattern(rebuilt(literal, without_intervals).term, found)
                found.append(Read(atom, len(self.atoms), literal.nots == 1))
                self.atoms.append(literal.term)
            elif isinstance(literal, Comparison):
                found.append(rebuilt(literal, without_intervals))
            else:
                aggregate = (
                    literal if isinstance(literal, Aggregate) else _for_all(literal, self._orders_input)
                )
                bounds = [(relation, without_intervals(term)) for relation, term in aggregate.bounds]
                tuples, outer = list(map(self._tuple, aggregate.elements)), names_in(*aggregate.elements)
                function = aggregate.function or "#count"
                found.append(Total(function, tuples, bounds, aggregate.nots == 1, outer & self._outer))
        return found

    def _tuple(self, element: Element) -> tuple[Function, list[Condition]]:
        key, condition = element.terms, element.condition
        if element.literal:
            if not isinstance(element.literal, Atom) or has_interval(*terms(element.literal)):
                raise Unsupported("a count of comparisons or intervals")
            key, condition = (element.literal.nots, element.literal.term), (element.literal, *condition)
            self._lone -= set(map(Var, names_in(element.literal)))
        inner = self._conditions(condition)
        return replace_in(("", *key), self._naming_intervals(inner)), inner

    def _naming_intervals(self, conditions: list[Condition]) -> Callable[[Term], Term | None]:
        """A change for `replace`, which puts a variable in place of each interval and adds its condition."""

        def change(part: Term) -> Term | None:
            if type(part) is not Op or part.operator != "..":
                return None
            low, high = (replace(each, change) for each in part.arguments)
            conditions.append(Interval(variable := self._namer.fresh(), low, high))
            return variable

        return change

    def _pattern(self, atom: Function, conditions: list[Condition]) -> Function:
        """The atom with a variable in place of each operation, and `_` for a variable used nowhere else."""
        named = self._namer.without_operations(atom)
        conditions += self._namer.equations
        self._namer.equations.clear()
        return replace_in(named, lambda part: ANY if part in self._lone else None)


def _reads(conditions: list[Condition]) -> list[Read]:
    return [each for each in conditions if isinstance(each, Read)]


def _attach(reads: list[Read], tree: list[Read], paths: dict[int, list[Read]]) -> list[Read]:
    """Hangs each read on the one with which it shares most variables. Returns the tree's positive reads."""
    tree, waiting = tree[:], [each for each in reads if each.table not in paths]
    while waiting:
        links = ((len(variables(r.atom) & variables(p.atom)), r, p) for p in tree for r in waiting)
        shared, read, parent = max(links, key=lambda link: (bool(link[0]), not link[1].negated, link[0]))
        if not shared:
            break
        paths[read.table] = [read, *paths[parent.table]]
        waiting.remove(read)
        tree += [read] * (not read.negated)
    return tree


def _for_all(element: Element, orders_input: bool) -> Aggregate:
    """`literal : condition` holds when there is no instance of the condition in which the literal fails."""
    if element.literal is None or has_interval(*terms(element.literal)):
        raise Unsupported("an interval before a condition")
    denied = evolve(element.literal, nots=element.literal.nots % 2 ^ 1)
    failing = [Element((0,), None, (*element.condition, denied))]
    if orders_input:
        # This never holds, but it evaluates the literal as written, which may be at fault.
        failing.append(Element((0,), None, (*element.condition, element.literal, denied)))
    return Aggregate("#count", tuple(failing), right=("=", 0))
