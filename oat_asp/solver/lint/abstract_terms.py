"""Terms with holes, each of which stands for all that input could put there."""

from __future__ import annotations

import operator
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cached_property, reduce
from typing import TypeAlias

from oat_asp.asp.terms import NONE, Op, Term, Var, order, show, subterms

Shape: TypeAlias = Term
Binding: TypeAlias = dict[str, Shape]
Path: TypeAlias = tuple[int, ...]

ANY, NUMBER, TEXT, ID = Var("#any"), Var("#number"), Var("#text"), Var("#id")
_MAX_DEPTH = 6
_FEW = 8
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: int(a / b),
}
_RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def id_of(kind: str) -> Shape:
    return Var(f"#id {kind}")


def is_id(shape: Shape) -> bool:
    return type(shape) is Var and shape.name.startswith("#id")


def is_ground(shape: Shape) -> bool:
    kind = type(shape)
    return all(map(is_ground, shape[1:])) if kind is tuple else kind is int or kind is str


def is_word(shape: Shape) -> bool:
    """Whether this is a constant or a string."""
    return type(shape) is str or (type(shape) is tuple and len(shape) == 1)


def is_speech(shape: Shape) -> bool:
    return type(shape) is tuple and len(shape) == 5 and shape[0] == "speak"


def words(term: Term) -> Iterator[str]:
    """The constants, strings and function names in a term."""
    return (part if type(part) is str else part[0] for part in subterms(term) if type(part) in (str, tuple))


def written(shape: Shape) -> str:
    """The shape as an author would write it."""
    if type(shape) is tuple and len(shape) > 1:
        return f"{shape[0]}({', '.join(map(written, shape[1:]))})"
    return "_" if type(shape) is Var and shape.name[0] == "#" else show(shape)


def meet(one: Shape, other: Shape) -> Shape | None:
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
    parts = [one[0]]
    for pair in zip(one[1:], other[1:], strict=True):
        if (part := meet(*pair)) is None:
            return None
        parts.append(part)
    return tuple(parts)


def cover(one: Shape, other: Shape) -> Shape:
    """One shape that allows all that either does."""
    if one == other:
        return one
    if type(one) is tuple and type(other) is tuple and one[0] == other[0] and len(one) == len(other):
        return (one[0], *map(cover, one[1:], other[1:]))
    return NUMBER if all(type(each) is int or each == NUMBER for each in (one, other)) else ANY


def fill(term: Term, binding: Binding, depth: int = 0) -> Shape:
    """The shape of a rule's term under a binding."""
    kind = type(term)
    if kind is Var:
        return binding.get(term.name, ANY)
    if kind is tuple:
        if len(term) == 1:
            return term
        return (
            ANY if depth > _MAX_DEPTH else (term[0], *[fill(part, binding, depth + 1) for part in term[1:]])
        )
    if kind is not Op:
        return term
    values = [fill(part, binding, depth + 1) for part in term.arguments]
    if term.operator == "-" and len(values) == 1:
        return -values[0] if type(values[0]) is int else NUMBER if values[0] == NUMBER else ANY
    known = all(type(value) is int for value in values) and (term.operator != "/" or values[1])
    return _ARITHMETIC[term.operator](*values) if known and term.operator in _ARITHMETIC else NUMBER


def bind(term: Term, shape: Shape, binding: Binding) -> bool:
    """Whether a rule's term can have this shape. If so, its variables are narrowed in the binding."""
    kind = type(term)
    if kind is Var:
        narrowed = meet(binding.get(term.name, ANY), shape)
        if narrowed is not None and term.name != "_":
            binding[term.name] = narrowed
        return narrowed is not None
    if kind is tuple and type(shape) is tuple:
        if term[0] != shape[0] or len(term) != len(shape):
            return False
        return all(bind(term[n], shape[n], binding) for n in range(1, len(term)))
    return meet(fill(term, binding), shape) is not None


def compare(left: Shape, relation: str, right: Shape) -> bool | None:
    """Whether a comparison holds, or None if that depends on input."""
    ground = is_ground(left) and is_ground(right)
    if relation in _RELATIONS:
        return bool(_RELATIONS[relation](order(left), order(right))) if ground else None
    if meet(left, right) is None:
        return relation == "!="
    return relation == "=" if ground else None


class Pool:
    """Shapes, indexed by the values in them once they are many."""

    def __init__(self, shapes: Iterable[Shape]) -> None:
        self.shapes = dict.fromkeys(shapes)
        self._indexes: dict[Path, dict[Shape | None, list[Shape]]] = {}

    def __contains__(self, shape: Shape) -> bool:
        return shape in self.shapes or any(meet(shape, other) is not None for other in self.near(shape))

    @cached_property
    def covering(self) -> Shape:
        return reduce(cover, self.shapes)

    def near(self, shape: Shape) -> Collection[Shape]:
        """Some of the shapes, among which are all that this one can meet."""
        fewest: Collection[Shape] = self.shapes
        for path, value in _values(shape, ()):
            if len(fewest) <= _FEW:
                break
            if path not in self._indexes:
                self._indexes[path] = {}
                for each in self.shapes:
                    self._indexes[path].setdefault(_value_at(each, path), []).append(each)
            same, open = (self._indexes[path].get(key, []) for key in (value, None))
            fewest = same + open if len(same) + len(open) < len(fewest) else fewest
        return fewest


def _values(shape: Shape, path: Path) -> Iterator[tuple[Path, Shape]]:
    if type(shape) is not Var:
        yield path, _value_at(shape, ())
    for n in range(1, len(shape)) if type(shape) is tuple else ():
        yield from _values(shape[n], (*path, n))


def _value_at(shape: Shape, path: Path) -> Shape | None:
    """The number, string or function name there, or None if that is open."""
    for n in path:
        if type(shape) is not tuple or n >= len(shape):
            return None if type(shape) is Var else ()
        shape = shape[n]
    return None if type(shape) is Var else shape[:1] if type(shape) is tuple else shape
