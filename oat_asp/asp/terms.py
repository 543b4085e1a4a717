"""Clingo terms as plain Python values, so that no long-lived process holds a clingo symbol.

A number is an `int`, a string a `str`, and a function a tuple `(name, *arguments)`: the constant
`high` is `("high",)` and the pair `(1,2)` is `("", 1, 2)`. Patterns may also hold `Var` and `Op`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from attrs import frozen

from oat_asp.errors import Fault

Term: TypeAlias = Any
Signature: TypeAlias = tuple[str, int]

LARGEST = 2**31 - 1
MAX_TERM_DEPTH = 60
NONE = ("none",)
SILENCE = ("silence",)
STRING = r'"(?:[^"\\\n]|\\["\\n])*"'
_CONSTANT = re.compile(r"(?!not$|_oat_)_*[a-z][A-Za-z0-9_']*")
_TOKEN = re.compile(rf"""(-?\d+)|({STRING})|([-#\w']*)\(|([-#\w']+)|\)""")
_EXTREMES = {"#inf": (0,), "#sup": (5,)}
_ESCAPE = re.compile(r"\\(.)")


@frozen
class Var:
    """A variable in a rule; `_` is the anonymous one."""

    name: str


@frozen
class Op:
    """Arithmetic, an interval or an `@` call, whose value is known only when it is grounded."""

    operator: str
    arguments: tuple[Term, ...]


def is_constant(name: str) -> bool:
    """Whether input may use this name as a clingo constant."""
    return _CONSTANT.fullmatch(name) is not None


def quote(text: str) -> str:
    if "\0" in text:
        raise Fault("text cannot hold a NUL character")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def unquote(token: str) -> str:
    text = token[1:-1]
    return _ESCAPE.sub(lambda m: "\n" if m[1] == "n" else m[1], text) if "\\" in text else text


def read_term(text: str) -> Term:
    """The ground term that clingo printed as `text`."""
    stack: list[list[Term]] = []
    current: list[Term] = []
    for token in _TOKEN.finditer(text):
        kind = token.lastindex
        if kind == 1:
            current.append(int(token[1]))
        elif kind == 2:
            current.append(unquote(token[2]))
        elif kind == 3:
            stack.append(current)
            current = [token[3]]
            if len(stack) > MAX_TERM_DEPTH:
                raise Fault(f"the rules built a term nested more than {MAX_TERM_DEPTH} deep: {text[:60]}...")
        elif kind == 4:
            current.append((token[4],))
        else:
            done, current = tuple(current), stack.pop()
            current.append(done)
    return current[0] if len(current) == 1 else tuple(current)


def show(term: Term) -> str:
    """The term as clingo prints it."""
    kind = type(term)
    if kind is tuple:
        name = term[0]
        if len(term) == 1:
            return name or "()"
        inner = ",".join(map(show, term[1:]))
        return f"({inner},)" if not name and len(term) == 2 else f"{name}({inner})"
    if kind is str:
        return quote(term)
    if kind is Var:
        return str(term.name)
    if kind is Op:
        parts = [show(argument) for argument in term.arguments]
        if term.operator.startswith("@"):
            return f"{term.operator}({','.join(parts)})"
        if term.operator == "|":
            return f"|{parts[0]}|"
        return f"({term.operator.join(parts)})" if len(parts) == 2 else f"({term.operator}{parts[0]})"
    return str(term)


def order(term: Term) -> tuple[Any, ...]:
    """A sort key that gives clingo's term order."""
    if type(term) is int:
        return (1, term)
    if type(term) is str:
        return (3, term)
    name = term[0]
    if len(term) > 1:
        return (4, name[:1] == "-", len(term), name, *map(order, term[1:]))
    return _EXTREMES.get(name) or (2, name[:1] == "-", name)


def signature(atom: Term) -> Signature:
    return atom[0], len(atom) - 1


def unify(left: Term, right: Term) -> bool:
    """Whether two patterns could be the same term, taking every variable and operation as a wildcard."""
    if type(left) is tuple and type(right) is tuple:
        return len(left) == len(right) and left[0] == right[0] and all(map(unify, left[1:], right[1:]))
    return type(left) in (Var, Op) or type(right) in (Var, Op) or left == right


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that it contains."""
    yield term
    inner = term[1:] if type(term) is tuple else term.arguments if type(term) is Op else ()
    for argument in inner:
        yield from subterms(argument)


def variables(term: Term) -> set[str]:
    return {part.name for part in subterms(term) if type(part) is Var and part.name != "_"}
