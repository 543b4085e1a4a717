"""Clingo's arithmetic and term order, in unbounded integers, so that a wrap or a mistyped value shows."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection

from oat_asp.asp.terms import LARGEST, NONE, Op, Term, name_of, order, show

EXTREMES = (("#inf",), ("#sup",))
ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_DECLARE = "declare the role as a number, or pass over other values with a test such as X < ()"


class Inexact(TypeError):
    """Clingo would wrap an operation, drop it as undefined, or order text against a number."""


class NoValue(Exception):
    """An operand is `#inf` or `#sup`, as the `#max` or `#min` of nothing is. The rule then does not apply."""


def divide(left: int, right: int) -> int:
    """Division that rounds towards zero."""
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def remainder(left: int, right: int) -> int:
    return left - right * divide(left, right)


def power(base: int, exponent: int) -> int:
    """A result that is out of range may be any number that is, which keeps this quick."""
    if exponent < 0:
        return 0 // abs(base)
    return int(base ** (min(exponent, 32) if abs(base) > 1 else exponent))


_OPERATORS: dict[tuple[str, int], Callable[..., int]] = {
    ("+", 2): operator.add,
    ("-", 2): operator.sub,
    ("*", 2): operator.mul,
    ("/", 2): divide,
    ("\\", 2): remainder,
    ("**", 2): power,
    ("&", 2): operator.and_,
    ("?", 2): operator.or_,
    ("^", 2): operator.xor,
    ("+", 1): operator.pos,
    ("-", 1): operator.neg,
    ("~", 1): operator.invert,
    ("|", 1): abs,
}


def negated(term: Term) -> Term:
    """`-term`, worked out if the term is a number or a named function."""
    if isinstance(term, int):
        return -term
    if isinstance(term, tuple) and (name := name_of(term))[:1] not in ("", "#"):
        return (name[1:] if name[0] == "-" else f"-{name}", *term[1:])
    return Op("-", (term,))


def evaluate(term: Term, call: Callable[..., Term]) -> Term:
    """The value of a term with no variables or intervals. Raises `Inexact` or `NoValue`.

    `call` takes the name and the arguments of an `@` function.
    """
    if type(term) is not Op:
        return (term[0], *(evaluate(each, call) for each in term[1:])) if type(term) is tuple else term
    operands = tuple(evaluate(each, call) for each in term.arguments)
    if term.operator[0] == "@":
        return call(term.operator[1:], *operands)
    if any(each in EXTREMES for each in operands):
        raise NoValue
    if (term.operator, len(operands)) == ("-", 1) and type(operands[0]) is tuple:
        return negated(operands[0])
    instance = Op(term.operator, operands)
    for each in operands:
        if type(each) is not int:
            what = (
                "on a weight or an interval" if (term.operator, len(operands)) == ("+", 1) else show(instance)
            )
            raise Inexact(f"undefined operation {what}: {show(each)} is not a number")
    try:
        value = _OPERATORS[term.operator, len(operands)](*operands)
    except ZeroDivisionError:
        raise Inexact(f"undefined operation {show(instance)}: a division by zero") from None
    if not -LARGEST - 1 <= value <= LARGEST:
        raise Inexact(f"overflow: {show(instance)} is beyond clingo's range of ±{LARGEST}")
    return value


def ordered(left: Term, relation: str, right: Term, denied: bool = False) -> bool:
    """Whether an ordering of input holds. Raises `Inexact` if it sets a number against something else.

    That a missing value fails a test is no surprise, so `none` is at fault only if its literal would hold.
    The literal is `denied` if it is under `not`. `X < ()` is clingo's usual test for a number.
    """
    holds = bool(ORDERINGS[relation](order(left), order(right)))
    one, other = left, right
    while type(one) is tuple and type(other) is tuple and one[0] == other[0] == "":
        one, other = next((pair for pair in zip(one, other, strict=False) if pair[0] != pair[1]), (0, 0))
    odd = other if type(one) is int else one
    if (type(one) is int) == (type(other) is int) or odd in (*EXTREMES, ("",)):
        return holds
    if odd == NONE and holds == denied:
        return holds
    advice = "pass over a missing value with != none" if odd == NONE else _DECLARE
    raise Inexact(f"{show(left)} {relation} {show(right)}: {show(odd)} is not a number; {advice}")


def extreme(relation: str, values: Collection[Term], default: Term) -> Term:
    """The `#min` of input for `<`, and its `#max` for `>`. Raises as `ordered` does."""
    if not values:
        return default
    found, opposite = sorted(
        (min(values, key=order), max(values, key=order)), key=order, reverse=relation == ">"
    )
    ordered(found, relation, opposite)
    return found
