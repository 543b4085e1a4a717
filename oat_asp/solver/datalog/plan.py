"""Rewrites a rule into the few kinds of condition that `joins` can write loops for."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeAlias

from attrs import evolve, frozen

from oat_asp.asp.syntax import Aggregate, Atom, Element, Literal, Rule, Test, terms
from oat_asp.asp.terms import Op, Term, Var, subterms, variables
from oat_asp.solver.datalog.code import ANY
from oat_asp.solver.datalog.table import Unsupported


@frozen
class Read:
    """An atom with no arithmetic in it, to be found, or not, in the rule's table number `table`."""

    atom: Term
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
    elements: list[tuple[Term, list[Condition]]]
    bounds: list[tuple[str, Term]]
    negated: bool
    outer: set[str]


Condition: TypeAlias = "Read | Interval | Test | Total"
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Plan:
    """`head` is None for a constraint or a guess. `atoms` are what the rule reads, one for each table."""

    def __init__(self, rule: Rule) -> None:
        self.atoms: list[Term] = []
        self._fresh = (Var(f"#{n}") for n in count())
        literals = (*rule.head, *rule.body)
        uses = Counter(part for each in literals for term in terms(each) for part in _named(term))
        self._lone = {variable for variable, times in uses.items() if times == 1}
        self._outer = {name for each in literals for term in _outermost(each) for name in variables(term)}
        self.body = self._conditions(rule.body)
        self.head = self._without(rule.heads()[0], self.body) if rule.is_plain else None

    def _conditions(self, literals: Iterable[Literal]) -> list[Condition]:
        found: list[Condition] = []
        for literal in literals:
            if isinstance(literal, Atom):
                atom = self._pattern(self._without(literal.term, found), found)
                found.append(Read(atom, len(self.atoms), literal.nots == 1))
                self.atoms.append(literal.term)
            elif isinstance(literal, Test):
                found.append(
                    evolve(literal, terms=tuple(self._without(term, found) for term in literal.terms))
                )
            else:
                found.append(
                    self._total(literal if isinstance(literal, Aggregate) else _for_all(literal), found)
                )
        return found

    def _total(self, aggregate: Aggregate, around: list[Condition]) -> Total:
        bounds = [(_MIRRORED[aggregate.left[1]], aggregate.left[0])] if aggregate.left else []
        bounds += [aggregate.right] if aggregate.right else []
        elements = []
        for element in aggregate.elements:
            key, condition = element.terms, element.condition
            if element.literal:
                if not isinstance(element.literal, Atom) or _has_interval(element.literal):
                    raise Unsupported("a count of comparisons or intervals")
                key, condition = (element.literal.nots, element.literal.term), (element.literal, *condition)
                self._lone -= set(_named(element.literal.term))
            inner = self._conditions(condition)
            elements.append((self._without(("", *key), inner), inner))
        outer = {name for each in aggregate.elements for term in terms(each) for name in variables(term)}
        bounds = [(relation, self._without(term, around)) for relation, term in bounds]
        return Total(
            aggregate.function or "#count", elements, bounds, aggregate.nots == 1, outer & self._outer
        )

    def _without(self, term: Term, conditions: list[Condition]) -> Term:
        """The term with a variable in place of each interval."""
        if type(term) is tuple:
            return (term[0], *(self._without(argument, conditions) for argument in term[1:]))
        if type(term) is not Op:
            return term
        arguments = tuple(self._without(argument, conditions) for argument in term.arguments)
        if term.operator != "..":
            return Op(term.operator, arguments)
        conditions.append(Interval(variable := next(self._fresh), *arguments))
        return variable

    def _pattern(self, term: Term, conditions: list[Condition]) -> Term:
        """The term with a variable in place of each operation, and `_` for a variable used nowhere else."""
        if type(term) is tuple:
            return (term[0], *(self._pattern(argument, conditions) for argument in term[1:]))
        if type(term) is Op:
            conditions.append(Test((variable := next(self._fresh), term), ("=",)))
            return variable
        return ANY if term in self._lone else term


def _for_all(element: Element) -> Aggregate:
    """`literal : condition` holds when there is no instance of the condition in which the literal fails."""
    if element.literal is None or _has_interval(element.literal):
        raise Unsupported("an interval before a condition")
    denied = evolve(element.literal, nots=element.literal.nots % 2 ^ 1)
    return Aggregate("#count", (Element((0,), None, (*element.condition, denied)),), right=("=", 0))


def _has_interval(literal: Literal) -> bool:
    return any(
        type(part) is Op and part.operator == ".." for term in terms(literal) for part in subterms(term)
    )


def _named(term: Term) -> Iterator[Var]:
    return (part for part in subterms(term) if type(part) is Var and part != ANY)


def _outermost(literal: Literal) -> Sequence[Term]:
    """The terms whose variables belong to the whole rule."""
    if isinstance(literal, Aggregate):
        return [*(literal.left or ())[:1], *(literal.right or ())[1:]]
    return () if isinstance(literal, Element) else list(terms(literal))
