"""Whether one rule's conditions hold whenever another's do, going by their text."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.asp.syntax import Atom, Comparison, Literal
from oat_asp.asp.terms import ANY, Function, Op, Term, Var, match

_MAX_LITERALS = 10


def implies(general: Sequence[Literal], special: Sequence[Literal], rigid: bool = False) -> bool:
    """Whether some values for the variables of `general` make each of its literals one of `special`.

    With `rigid`, only `_` may take a value.
    """
    wanted, held = (
        [_as_term(each) for each in side if isinstance(each, Atom | Comparison)]
        for side in (general, special)
    )
    if len(general) > _MAX_LITERALS or len(wanted) < len(general):
        return False

    def search(n: int, values: dict[str, Term]) -> bool:
        return n == len(wanted) or any(
            _fits(wanted[n], term, tried := dict(values), rigid, wanted[n][1] == 1) and search(n + 1, tried)
            for term in held
        )

    return search(0, {})


def _as_term(literal: Atom | Comparison) -> Function:
    if isinstance(literal, Atom):
        return ("", literal.nots, literal.term)
    return (" ".join(literal.relations), literal.nots, *literal.terms)


def _fits(general: Term, special: Term, values: dict[str, Term], rigid: bool, negated: bool) -> bool:
    def agree(one: Term, other: Term) -> bool:
        if type(one) is Op and type(other) is Op:
            return match((one.operator, *one.arguments), (other.operator, *other.arguments), agree)
        if one == ANY:
            return not negated or other == ANY
        if type(one) is Var and not rigid:
            return not (other == ANY and one.name in values) and values.setdefault(one.name, other) == other
        return one == other

    return match(general, special, agree)
