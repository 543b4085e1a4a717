"""Whether one rule's conditions hold whenever another's do, going by their text."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.asp.syntax import Atom, Literal, Test
from oat_asp.asp.terms import Op, Term, Var

_MAX_LITERALS = 10


def implies(general: Sequence[Literal], special: Sequence[Literal], rigid: bool = False) -> bool:
    """Whether some values for the variables of `general` make each of its literals one of `special`.

    With `rigid`, only `_` may take a value.
    """
    if len(general) > _MAX_LITERALS or not all(isinstance(each, Atom | Test) for each in general):
        return False
    wanted = [_as_term(literal) for literal in general]
    held = [_as_term(literal) for literal in special if isinstance(literal, Atom | Test)]

    def search(n: int, values: dict[str, Term]) -> bool:
        return n == len(wanted) or any(
            _fits(wanted[n], term, tried := dict(values), rigid, wanted[n][1] == 1) and search(n + 1, tried)
            for term in held
        )

    return search(0, {})


def _as_term(literal: Term) -> Term:
    if isinstance(literal, Atom):
        return ("", literal.nots, literal.term)
    return (" ".join(literal.relations), literal.nots, *literal.terms)


def _fits(general: Term, special: Term, values: dict[str, Term], rigid: bool, negated: bool) -> bool:
    if type(general) is Var:
        if general.name == "_":
            return not negated or special == general
        if special == Var("_") and general.name in values:
            return False
        return bool((general if rigid else values.setdefault(general.name, special)) == special)
    if type(general) is Op and type(special) is Op:
        general, special = (general.operator, *general.arguments), (special.operator, *special.arguments)
    if type(general) is not tuple or type(special) is not tuple:
        return bool(general == special)
    pairs = zip(general[1:], special[1:], strict=False)
    same = general[0] == special[0] and len(general) == len(special)
    return same and all(_fits(one, other, values, rigid, negated) for one, other in pairs)
