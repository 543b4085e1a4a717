"""Variables in rules: finding them, binding them and replacing them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import TypeAlias

from oat_asp.asp.syntax import Atom, Comparison, Element, Literal, own_terms, terms
from oat_asp.asp.terms import Function, Op, Signature, Term, Var, is_open, match, signature, variables

# The way into a term: at each step, a function's name and arity, and the place of one of its arguments.
Path: TypeAlias = tuple[tuple[Signature, int], ...]


class Namer:
    """Makes variables that no rule has. `equations` ties each one that `name` gave to its term."""

    def __init__(self, prefix: str) -> None:
        self._fresh = (Var(f"_Oat{prefix}{n}") for n in count())
        self.equations: list[Comparison] = []

    def fresh(self) -> Var:
        return next(self._fresh)

    def name(self, term: Term) -> Var:
        self.equations.append(Comparison((variable := self.fresh(), term), ("=",)))
        return variable

    def without_operations(self, atom: Function) -> Function:
        """The atom with a named variable in place of each outermost operation."""
        return replace_in(atom, lambda part: self.name(part) if isinstance(part, Op) else None)

    def opened(self, atom: Function) -> Function:
        """The atom with a fresh variable in place of each operation and each `_`."""
        return replace_in(
            atom, lambda part: self.fresh() if isinstance(part, Op) or part == Var("_") else None
        )


def leaves(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Each part of a term that is not a function with arguments, and the way to it."""
    if type(term) is tuple and len(term) > 1:
        for n in range(1, len(term)):
            yield from leaves(term[n], (*path, (signature(term), n)))
    else:
        yield path, term


def replace(term: Term, change: Callable[[Term], Term | None]) -> Term:
    """The term with each outermost part for which `change` gives something replaced by that."""
    if (changed := change(term)) is not None:
        return changed
    if isinstance(term, Op):
        return Op(term.operator, tuple(replace(part, change) for part in term.arguments))
    return replace_in(term, change) if type(term) is tuple else term


def replace_in(atom: Function, change: Callable[[Term], Term | None]) -> Function:
    """As `replace`, for the arguments of an atom."""
    return (atom[0], *[replace(part, change) for part in atom[1:]])


def substitute(term: Term, values: Mapping[str, Term]) -> Term:
    """The term with these values for its variables, and for any variables in those values."""

    def change(part: Term) -> Term | None:
        return (
            substitute(values[part.name], values) if isinstance(part, Var) and part.name in values else None
        )

    return replace(term, change)


def names_in(*literals: Literal) -> set[str]:
    return variables(*terms(*literals))


def outer_names(*literals: Literal) -> set[str]:
    """The variables that these literals make global to their rule."""
    return variables(
        *(term for each in literals if not isinstance(each, Element) for term in own_terms(each))
    )


def is_positive(literal: Literal) -> bool:
    return isinstance(literal, Atom) and not literal.nots


def unifier(head: Term, pattern: Term) -> tuple[dict[str, Term], list[Comparison]] | None:
    """The values that make a head equal a pattern, and the equations that only grounding can judge."""
    values: dict[str, Term] = {}
    equations: list[Comparison] = []

    def bind(left: Term, right: Term) -> bool:
        if isinstance(right, Var):
            left, right = right, left
        if left == right or not (is_open(left) or is_open(right)):
            return left == right
        if not isinstance(left, Var):
            equations.append(Comparison((right, left), ("=",)))
        elif left.name in variables(right):
            return False
        elif not isinstance(right, Op):
            values[left.name] = right
        return True

    def agree(left: Term, right: Term) -> bool:
        now = substitute(left, values), substitute(right, values)
        return bind(left, right) if now == (left, right) else match(*now, agree)

    return (values, equations) if match(head, pattern, agree) else None
