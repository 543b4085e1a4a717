"""Cheap conditions without which a rule's arithmetic and orderings cannot be at fault.

If every number that a rule computes with is small, nothing overflows. So one scan of each atom that gives it
such a number tells whether the rule needs its guards.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from math import inf

from oat_asp.asp.arithmetic import ORDERINGS
from oat_asp.asp.rewriting import Namer, substitute
from oat_asp.asp.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Literal,
    Rule,
    elements,
    own_terms,
    positive,
    rebuilt,
    terms,
    walk,
)
from oat_asp.asp.terms import LARGEST, Op, Term, Var, arguments, is_ground, operations, variables

Screen = tuple[Literal, ...]

_LIMITS = (2**29, 2**23, 2**19, 2**15, 2**10, 2**7)
# A weight is screened as if it were added up this many times.
_ADDENDS = 4095
_ALWAYS: Screen = ()


def screens(rule: Rule) -> list[Screen]:
    """Bodies of which one holds whenever the rule is at fault, other than by a sum of very many weights."""
    found: list[Screen] = []
    for literal in rule.literals:
        if isinstance(literal, Aggregate):
            found += _Values(rule.body).of_arithmetic(own_terms(literal))
        for element in elements(literal):
            values = _Values((*rule.body, *element.condition))
            weights = [Op("*", (each, _ADDENDS)) for each in element.terms[: is_sum(literal)]]
            found += values.of_arithmetic([*terms(element), *weights])
            pairs = [pair for each in walk(element) if isinstance(each, Comparison) for pair in each.pairs]
            if isinstance(literal, Aggregate):
                pairs += [(0, relation, bound) for relation, bound in literal.bounds]
                pairs += [(each, "<", 0) for each in element.terms[: is_extreme(literal)]]
            for left, relation, right in pairs:
                if relation in ORDERINGS and orders_input(rule.inputs, left, right):
                    found += [*values.of_ordering(left, right), *values.of_ordering(right, left)]
    return [_ALWAYS] if _ALWAYS in found else list(dict.fromkeys(found))


def is_sum(literal: Literal) -> bool:
    return isinstance(literal, Aggregate) and literal.function in ("#sum", "#sum+")


def is_extreme(aggregate: Aggregate) -> bool:
    return aggregate.function in ("#min", "#max")


def orders_input(inputs: Collection[str], *sides: Term) -> bool:
    """Whether one of these sides is one of these variables, or a plain tuple that holds one.

    A rule that orders input against a word of its own, as in `X < ()`, does so on purpose.
    """
    parts = [part for side in sides for part in _unpacked(side)]
    is_deliberate = any(type(side) is not int and is_ground(side) and side in parts for side in sides)
    return not is_deliberate and any(type(part) is Var and part.name in inputs for part in parts)


def _unpacked(term: Term) -> list[Term]:
    is_plain = type(term) is tuple and not term[0] and len(term) > 2
    return [part for each in arguments(term) for part in _unpacked(each)] if is_plain else [term]


def is_small(*sides: Term) -> bool:
    """Whether these terms are exact for any range of their variables that is short enough to ground."""
    found = operations(*sides)
    is_total = all(each.operator in ("+", "-", "*") or not variables(each) for each in found)
    return is_total and all(_size(each, lambda _: 2**20) <= LARGEST for each in found)


class _Values:
    """Where the variables of a body get their values: from an atom, or from an equation."""

    def __init__(self, literals: Sequence[Literal]) -> None:
        atoms = list(map(Namer("Any").opened, positive(literals)))
        self.atoms = {name: atom for atom in reversed(atoms) for name in variables(atom)}
        self.equations = {
            variable.name: term
            for each in literals
            if isinstance(each, Comparison) and each.relations == ("=",) and not each.nots
            for variable, term in (each.terms, each.terms[::-1])
            if type(variable) is Var
        }

    def of_arithmetic(self, computed: Sequence[Term]) -> Iterator[Screen]:
        if not (found := [each for each in operations(*computed) if each.operator[0] != "@"]):
            return
        for each in found:
            divisor = each.arguments[1] if each.operator in ("/", "\\") else 1
            if type(divisor) is not int or not divisor:
                yield self._where(divisor, Comparison((divisor, 0), ("=",)))
        for limit in _LIMITS:
            sizes: dict[str, float] = {}
            if all(_size(each, lambda name: self._size_of(name, limit, sizes)) <= LARGEST for each in found):  # noqa: B023
                for name in sorted(sizes.keys() & self.atoms.keys()):
                    yield self._where(Var(name), Comparison((-limit, Var(name), limit), ("<=", "<="), 1))
                return
        yield _ALWAYS

    def _size_of(self, name: str, limit: int, sizes: dict[str, float]) -> float:
        if name not in sizes:
            sizes[name] = limit if name in self.atoms else inf
            if name not in self.atoms and name in self.equations:
                sizes[name] = _size(self.equations[name], lambda other: self._size_of(other, limit, sizes))
        return sizes[name]

    def of_ordering(self, other: Term, number: Term) -> Iterator[Screen]:
        """Where `other` is no number and `number` is one."""
        if type(other) is not int and type(other) is not Op:
            screen = self._where(other, Comparison((other, LARGEST), (">",)))
            yield screen and screen + self._where(number, Comparison((number, LARGEST), ("<=",)), "Other")

    def _where(self, term: Term, test: Comparison, apart: str = "") -> Screen:
        """Where a variable passes a test, by the atom that binds it. With `apart` it shares no variable."""
        if type(term) is not Var or term.name not in self.atoms:
            return _ALWAYS
        renamed = {name: Var(f"_Oat{apart}{name}") for name in variables(self.atoms[term.name]) if apart}
        return tuple(
            rebuilt(each, partial(substitute, values=renamed)) for each in (Atom(self.atoms[term.name]), test)
        )


def _size(term: Term, size_of: Callable[[str], float]) -> float:
    """A bound on the absolute value of a term, given bounds for its variables. It may be infinite."""
    if type(term) is int:
        return abs(term)
    if type(term) is not Op or term.operator[0] == "@":
        return size_of(term.name) if type(term) is Var else inf
    sizes = [_size(each, size_of) for each in term.arguments]
    if max(sizes) > LARGEST:
        return inf
    match term.operator, term.arguments[-1]:
        case "*", _:
            return sizes[0] * sizes[1]
        case "**", exponent:
            return sizes[0] ** exponent + 1 if type(exponent) is int and 0 <= exponent < 32 else inf
        case "/" | "\\" | "..", _:
            return max(sizes)
        case "&" | "?" | "^" | "~", _:
            return 2 * max(sizes) + 1
    return sum(sizes)
