"""Clingo terms as plain Python values, so that no long-lived process holds a clingo symbol.

A number is an `int`, a string a `str`, and a function a tuple `(name, *arguments)`: the constant `high` is
`("high",)` and the pair `(1,2)` is `("", 1, 2)`. An atom is a function. In a rule, a term may also hold `Var`
and `Op`. These are aliases and not classes, so terms hash, compare and pickle at the speed of tuples.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeAlias, TypeVar, cast, final

from attrs import frozen

from oat_asp.errors import Fault

Term: TypeAlias = "int | str | Function | Var | Op"
Function: TypeAlias = tuple[Term, ...]
# An atom of a predicate whose own rules fix the types of its arguments, as those in rules/core do.
Row: TypeAlias = tuple[Any, ...]
Signature: TypeAlias = tuple[str, int]
AnyTerm = TypeVar("AnyTerm")

LARGEST = 2**31 - 1
MAX_TERM_DEPTH = 60
NONE = ("none",)
SILENCE = ("silence",)
IDLE = ("idle",)
STRING = r'"(?:[^"\\\n]|\\["\\n])*"'
_CONSTANT = re.compile(r"(?!not$|_oat_)_*[a-z][A-Za-z0-9_']*")
_TOKEN = re.compile(rf"""(-?\d+)|({STRING})|([-#\w']*)\(|([-#\w']+)|\)""")
_EXTREMES = {"#inf": (0,), "#sup": (5,)}
_ESCAPE = re.compile(r"\\(.)")


@final
@frozen
class Var:
    """A variable in a rule; `_` is the anonymous one."""

    name: str


@final
@frozen
class Op:
    """Arithmetic, an interval or an `@` call, whose value is known only when it is grounded."""

    operator: str
    arguments: tuple[Term, ...]


ANY = Var("_")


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
    stack: list[list[Any]] = []
    current: list[Any] = []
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
    term: Term = current[0]
    return term


def read_atom(text: str) -> Function:
    """The ground atom that clingo printed as `text`."""
    return cast(Function, read_term(text))


def show(term: Term) -> str:
    """The term as clingo prints it."""
    if type(term) is tuple:
        name = str(term[0])
        if len(term) == 1:
            return name or "()"
        inner = ",".join(map(show, term[1:]))
        return f"({inner},)" if not name and len(term) == 2 else f"{name}({inner})"
    if isinstance(term, str):
        return quote(term)
    if isinstance(term, Var):
        return term.name
    if isinstance(term, Op):
        parts = [show(argument) for argument in term.arguments]
        if term.operator.startswith("@"):
            return f"{term.operator}({','.join(parts)})"
        if term.operator == "|":
            return f"|{parts[0]}|"
        return f"({term.operator.join(parts)})" if len(parts) == 2 else f"({term.operator}{parts[0]})"
    return str(term)


@lru_cache(maxsize=4096)
def order(term: Term) -> tuple[Any, ...]:
    """A sort key that puts ground terms in clingo's order."""
    if type(term) is int:
        return (1, term)
    if type(term) is str:
        return (3, term)
    assert type(term) is tuple, "only ground terms have an order"
    name = str(term[0])
    if len(term) > 1:
        return (4, name[:1] == "-", len(term), name, *map(order, term[1:]))
    return _EXTREMES.get(name) or (2, name[:1] == "-", name)


def in_order(terms: Iterable[AnyTerm]) -> list[AnyTerm]:
    """Ground terms in clingo's order."""
    return sorted(terms, key=order)


def name_of(function: Function) -> str:
    return str(function[0])


def signature(atom: Function) -> Signature:
    return str(atom[0]), len(atom) - 1


def arguments(term: Term) -> tuple[Term, ...]:
    """The terms directly inside a function or an operation."""
    return term[1:] if type(term) is tuple else term.arguments if isinstance(term, Op) else ()


def subterms(term: Term) -> Iterator[Term]:
    """The term and all that it contains, outermost first."""
    waiting = [term]
    while waiting:
        yield (part := waiting.pop())
        waiting += arguments(part)[::-1]


def operations(*terms: Term) -> list[Op]:
    return [part for term in terms for part in subterms(term) if isinstance(part, Op)]


def has_interval(*terms: Term) -> bool:
    return any(operation.operator == ".." for operation in operations(*terms))


def variables(*terms: Term) -> set[str]:
    """The names of the variables in these terms, without `_`."""
    return {part.name for term in terms for part in subterms(term) if isinstance(part, Var)} - {"_"}


def is_open(term: Term) -> bool:
    """Whether this is a variable or an operation, which could stand for anything."""
    return isinstance(term, Var | Op)


def is_ground(term: Term) -> bool:
    return all(map(is_ground, term[1:])) if type(term) is tuple else not is_open(term)


def match(left: Term, right: Term, agree: Callable[[Term, Term], bool]) -> bool:
    """Walks two terms in step, into functions of the same name and arity. Every other pair must `agree`.

    This is the one matcher. Wildcards, unification and subsumption differ only in `agree`.
    """
    if type(left) is tuple and type(right) is tuple and len(left) == len(right) > 1:  # noqa: SIM102
        if left[0] == right[0]:
            return all(match(left[n], right[n], agree) for n in range(1, len(left)))
    return agree(left, right)


def aligned(left: Term, right: Term) -> list[tuple[Term, Term]]:
    """The pairs at which `match` would ask whether two terms agree."""
    pairs: list[tuple[Term, Term]] = []

    def note(one: Term, other: Term) -> bool:
        pairs.append((one, other))
        return True

    match(left, right, note)
    return pairs


def unify(left: Term, right: Term) -> bool:
    """Whether two patterns could be the same term, taking every variable and operation as a wildcard."""
    return match(left, right, _may_equal)


def _may_equal(left: Term, right: Term) -> bool:
    return type(left) in (Var, Op) or type(right) in (Var, Op) or left == right


def word_term(text: str) -> Term:
    """Text as input gives it in a plain role: a constant if it can be one, and else a string."""
    return (text,) if is_constant(text) else text


def name_or_text(term: Term) -> str:
    """A string without its quotes, or any other term as clingo prints it."""
    return term if type(term) is str else show(term)
