"""The Python functions that clingo calls while it grounds: those of the rules, and those of the guards."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from oat_asp.asp.arithmetic import Inexact, NoValue, evaluate, ordered
from oat_asp.asp.rewriting import replace
from oat_asp.asp.terms import Op, Term, read_term, show
from oat_asp.errors import Fault
from oat_asp.solver.functions import apply

if TYPE_CHECKING:
    from clingo import Symbol

UNKNOWN = ("_oat_unknown",)


class Calls:
    """The context for `@` calls. A rule's call that fails has no value, and its name is kept in `failed`."""

    def __init__(self) -> None:
        self.failed: set[str] = set()

    def __getattr__(self, name: str) -> Callable[..., list[Symbol]]:
        def call(*symbols: Symbol) -> list[Symbol]:
            try:
                return _call(name, *map(str, symbols))
            except (Fault, NoValue):
                self.failed.add(name)
                return []

        return call


@lru_cache(maxsize=4096)
def _call(name: str, *texts: str) -> list[Symbol]:
    """A guard's function gives `(Value, Status)`, where the status is 0 or a message."""
    from clingo import parse_term

    arguments = map(read_term, texts)
    if name not in _OF_GUARDS:
        return [parse_term(show(apply(name, *arguments)))]
    result: Term
    try:
        result = ("", _OF_GUARDS[name](*arguments), 0)
    except (Inexact, Fault) as error:
        result = ("", 0, str(error))
    return [parse_term(show(result))]


def quoted(term: Term) -> Term:
    """The term with its operations written as functions, so that clingo passes them on unevaluated."""

    def change(part: Term) -> Term | None:
        return ("_oat_op", part.operator, *map(quoted, part.arguments)) if type(part) is Op else None

    return replace(term, change)


def _exact(term: Term, unknown: int = 0) -> Term:
    """The value of a quoted term, with this number in place of `UNKNOWN`."""

    def unquoted(part: Term) -> Term | None:
        if type(part) is tuple and part[0] == "_oat_op":
            return Op(str(part[1]), tuple(replace(each, unquoted) for each in part[2:]))
        return unknown if part == UNKNOWN else None

    return evaluate(replace(term, unquoted), apply)


def _solve(term: Term, value: Term) -> Term:
    """The number that gives a linear term this value, if there is one. The guard then tests it."""
    offset, at_one = _exact(term, 0), _exact(term, 1)
    if type(value) is tuple and (offset, at_one) == (0, -1):
        return evaluate(Op("-", (value,)), apply)
    if type(value) is not int or type(offset) is not int or type(at_one) is not int or offset == at_one:
        raise NoValue
    if (value - offset) % (at_one - offset):
        raise NoValue
    return evaluate(Op("/", (Op("-", (value, offset)), at_one - offset)), apply)


_OF_GUARDS: dict[str, Callable[..., Term]] = {
    "_oat_exact": _exact,
    "_oat_solve": _solve,
    "_oat_order": lambda left, relation, right, denied: int(ordered(left, relation, right, denied)),
}
