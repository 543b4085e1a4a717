"""Variables in rules: finding them, binding them and replacing them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

from attrs import evolve

from oat_asp.asp.syntax import Aggregate, Atom, Element, Literal, Rule, Test, terms
from oat_asp.asp.terms import Op, Term, Var, subterms, variables

ANY = Var("_")


def fresh_variables(prefix: str) -> Iterator[Var]:
    return (Var(f"_Oat{prefix}{n}") for n in count())


def replace(term: Term, change: Callable[[Term], Term]) -> Term:
    """The term with each outermost part for which `change` gives something replaced by that."""
    if (changed := change(term)) is not None:
        return changed
    if type(term) is tuple:
        return (term[0], *(replace(part, change) for part in term[1:]))
    if type(term) is Op:
        return Op(term.operator, tuple(replace(part, change) for part in term.arguments))
    return term


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    def change(part: Term) -> Term:
        return substitute(values[part.name], values) if type(part) is Var and part.name in values else None

    return replace(term, change)


def map_terms(literal: Any, change: Callable[[Term], Term]) -> Any:
    """The literal with `change` applied to each of its outermost terms."""
    if isinstance(literal, Atom):
        return Atom((literal.term[0], *map(change, literal.term[1:])), literal.nots)
    if isinstance(literal, Test):
        return evolve(literal, terms=tuple(map(change, literal.terms)))
    if isinstance(literal, Element):
        condition = tuple(map_terms(part, change) for part in literal.condition)
        return Element(tuple(map(change, literal.terms)), map_terms(literal.literal, change), condition)
    if isinstance(literal, Aggregate):
        return evolve(
            literal,
            elements=tuple(map_terms(element, change) for element in literal.elements),
            left=literal.left and (change(literal.left[0]), literal.left[1]),
            right=literal.right and (literal.right[0], change(literal.right[1])),
        )
    return literal


def names_in(literal: Literal) -> set[str]:
    return {name for term in terms(literal) for name in variables(term)}


def outer_names(literal: Literal) -> set[str]:
    """The variables that a literal makes global to its rule."""
    if isinstance(literal, Aggregate):
        return names_in(evolve(literal, elements=()))
    return set() if isinstance(literal, Element) else names_in(literal)


def is_positive(literal: Literal) -> bool:
    return isinstance(literal, Atom) and not literal.nots


def is_ground(term: Term) -> bool:
    return not any(type(part) in (Var, Op) for part in subterms(term))


def derivations(rule: Rule) -> Iterator[tuple[Term, tuple[Literal, ...]]]:
    """Each atom that a rule can derive, with the literals that it needs."""
    for literal in rule.head:
        for part in literal.elements if isinstance(literal, Aggregate) else (literal,):
            atom, condition = (part.literal, part.condition) if isinstance(part, Element) else (part, ())
            if isinstance(atom, Atom) and not atom.nots:
                yield atom.term, (*rule.body, *condition)


def unifier(head: Term, pattern: Term) -> tuple[dict[str, Term], list[Test]] | None:
    """The values that make a head equal a pattern, and the equations that only grounding can judge."""
    values: dict[str, Term] = {}
    equations: list[Test] = []
    pairs = [(head, pattern)]
    while pairs:
        left, right = (substitute(side, values) for side in pairs.pop())
        if left == right:
            continue
        if type(right) is Var:
            left, right = right, left
        if type(left) is Var:
            if left.name in variables(right):
                return None
            if type(right) is not Op:
                values[left.name] = right
        elif Op in (type(left), type(right)):
            equations.append(Test((right, left), ("=",)))
        elif type(left) is type(right) is tuple and len(left) == len(right) and left[0] == right[0]:
            pairs += zip(left[1:], right[1:], strict=True)
        else:
            return None
    return values, equations
