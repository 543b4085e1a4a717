"""Abstract terms, or shapes: terms with holes, each of which stands for all that input could put there."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, reduce
from typing import Generic, TypeAlias, TypeGuard, TypeVar

from oat_asp.asp.arithmetic import ORDERINGS, Inexact, evaluate
from oat_asp.asp.rewriting import Path, leaves
from oat_asp.asp.terms import (
    NONE,
    Function,
    Op,
    Term,
    Var,
    is_ground,
    match,
    name_of,
    order,
    show,
    signature,
    subterms,
)
from oat_asp.solver.functions import apply

Binding: TypeAlias = dict[str, Term]

UNKNOWN, NUMBER, TEXT, ID = Var("#any"), Var("#number"), Var("#text"), Var("#id")
_MAX_DEPTH = 6
_FEW = 8


def id_of(kind: str) -> Term:
    return Var(f"#id {kind}")


def is_id(shape: Term) -> bool:
    return type(shape) is Var and shape.name.startswith("#id")


def is_word(shape: Term) -> bool:
    """Whether this is a constant or a string."""
    return type(shape) is str or (type(shape) is tuple and len(shape) == 1)


def is_speech(shape: Term) -> TypeGuard[Function]:
    return type(shape) is tuple and len(shape) == 5 and shape[0] == "speak"


def words(term: Term) -> Iterator[str]:
    """The constants, strings and function names in a term."""
    for part in subterms(term):
        if isinstance(part, str | tuple):
            yield part if isinstance(part, str) else name_of(part)


def written(shape: Term) -> str:
    """The shape as an author would write it."""
    if type(shape) is tuple and len(shape) > 1:
        return f"{shape[0]}({', '.join(map(written, shape[1:]))})"
    return "_" if type(shape) is Var and shape.name[0] == "#" else show(shape)


def meet(one: Term, other: Term) -> Term | None:
    """What both shapes allow, or None if nothing. A derived name counts as an id, which it becomes."""
    if type(other) is Var and (type(one) is not Var or other.name == "#any"):
        one, other = other, one
    if type(one) is Var:
        if one.name == "#any" or other == NONE:
            return other
        if type(other) is Var:
            return one if one.name[:3] == other.name[:3] else None
        if is_id(one):
            return other if type(other) is tuple and len(other) > 1 else None
        return other if type(other) is (int if one.name == "#number" else str) else None
    if type(one) is not tuple or type(other) is not tuple:
        return one if one == other else None
    if one[0] != other[0] or len(one) != len(other):
        return None
    parts = []
    for pair in zip(one[1:], other[1:], strict=True):
        if (part := meet(*pair)) is None:
            return None
        parts.append(part)
    return (one[0], *parts)


def cover(one: Term, other: Term) -> Term:
    """One shape that allows all that either does."""
    if one == other:
        return one
    if type(one) is tuple and type(other) is tuple and one[0] == other[0] and len(one) == len(other):
        return (one[0], *map(cover, one[1:], other[1:]))
    return NUMBER if all(type(each) is int or each == NUMBER for each in (one, other)) else UNKNOWN


def fill(term: Term, binding: Binding, depth: int = 0) -> Term:
    """The shape of a rule's term under a binding."""
    if isinstance(term, Var):
        return binding.get(term.name, UNKNOWN)
    if isinstance(term, tuple) and len(term) > 1:
        return UNKNOWN if depth > _MAX_DEPTH else fill_atom(term, binding, depth)
    if not isinstance(term, Op):
        return term
    operands = tuple(fill(part, binding, depth + 1) for part in term.arguments)
    if term.operator[0] != "@" and term.operator != ".." and all(type(each) is int for each in operands):
        with suppress(Inexact):
            return evaluate(Op(term.operator, operands), apply)
    is_negation = (term.operator, len(operands)) == ("-", 1) and operands[0] != NUMBER
    return UNKNOWN if is_negation or term.operator in ("@text", "@lower", "@capture") else NUMBER


def fill_atom(atom: Function, binding: Binding, depth: int = 0) -> Function:
    return (atom[0], *[fill(part, binding, depth + 1) for part in atom[1:]])


def bind(term: Term, shape: Term, binding: Binding) -> bool:
    """Whether a rule's term can have this shape. If so, its variables are narrowed in the binding."""

    def narrow(part: Term, value: Term) -> bool:
        narrowed = meet(fill(part, binding), value)
        if narrowed is not None and type(part) is Var and part.name != "_":
            binding[part.name] = narrowed
        return narrowed is not None

    return match(term, shape, narrow)


def compare(left: Term, relation: str, right: Term) -> bool | None:
    """Whether a comparison holds, or None if that depends on input."""
    ground = is_ground(left) and is_ground(right)
    if relation in ORDERINGS:
        return bool(ORDERINGS[relation](order(left), order(right))) if ground else None
    if meet(left, right) is None:
        return relation == "!="
    return relation == "=" if ground else None


AnyShape = TypeVar("AnyShape", bound=Term)


class ShapeIndex(Generic[AnyShape]):
    """Shapes, indexed by the values in them once they are many."""

    def __init__(self, shapes: Iterable[AnyShape]) -> None:
        self.shapes = dict.fromkeys(shapes)
        self._indexes: dict[Path, dict[Term | None, list[AnyShape]]] = {}

    def __contains__(self, shape: Term) -> bool:
        return shape in self.shapes or any(meet(shape, other) is not None for other in self.near(shape))

    @cached_property
    def covering(self) -> Term:
        return reduce(cover, list[Term](self.shapes))

    def near(self, shape: Term) -> Collection[AnyShape]:
        """Some of the shapes, among which are all that this one can meet."""
        fewest: Collection[AnyShape] = self.shapes
        for path, value in leaves(shape):
            if len(fewest) <= _FEW:
                break
            if type(value) is Var:
                continue
            if path not in self._indexes:
                self._indexes[path] = {}
                for each in self.shapes:
                    self._indexes[path].setdefault(_value_at(each, path), []).append(each)
            same, open = (self._indexes[path].get(key, []) for key in (value, None))
            fewest = same + open if len(same) + len(open) < len(fewest) else fewest
        return fewest


def _value_at(shape: Term, path: Path) -> Term | None:
    """The term there, or None if that is open."""
    for function, n in path:
        if type(shape) is not tuple or signature(shape) != function:
            return None if type(shape) is Var else ("#elsewhere",)
        shape = shape[n]
    return None if type(shape) is Var else shape
