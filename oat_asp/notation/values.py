"""The values that propositions are made of, and their JSON form."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from typing import Any, TypeAlias

from attrs import field, frozen
from msgspec import Struct

MAX_DEPTH = 64
SYMBOL = re.compile(r"[^\W\d][\w#\-]*")


# Symbols and propositions come by the thousand. A Struct is made and compared in C, and the collector of
# reference cycles can skip it, since no value holds itself.
class Symbol(Struct, frozen=True, gc=False):
    """A known entity or word, written `:Self`. Free text is a plain `str` instead."""

    name: str


# An agent, in its own stream.
SELF = Symbol("Self")


@frozen
class Ref:
    """A reference to a proposition (`S1.f2`, or `f2` until resolved) or to a situation (`S1`)."""

    id: str
    dangling: bool = field(default=False, eq=False)


@frozen
class SetOf:
    """A set or list of values, in the order written. `gaps` are the places at which a JSON array had null."""

    items: tuple[Value, ...]
    gaps: tuple[int, ...] = field(default=(), eq=False, repr=False)

    @classmethod
    def with_gaps(cls, items: list[Value | None]) -> SetOf:
        gaps = tuple([place for place, item in enumerate(items) if item is None])
        return cls(tuple([item for item in items if item is not None]), gaps)

    def listed(self, change: Callable[[Value], Any], null: Any = None) -> list[Any]:
        """Each item as `change` gives it, with `null` in the gaps."""
        changed, gaps = map(change, self.items), set(self.gaps)
        return [null if place in gaps else next(changed) for place in range(len(self.items) + len(gaps))]


class Proposition(Struct, frozen=True, gc=False):
    """A typed statement with roles. An embedded one has neither name nor situation."""

    type: str
    roles: tuple[tuple[str, Value], ...] = ()
    name: str | None = None
    situation: str | None = None

    @property
    def id(self) -> str | None:
        return f"{self.situation}.{self.name}" if self.situation and self.name else self.name

    def get(self, role: str) -> Value | None:
        """The value of a role, or None when it is missing."""
        for key, value in self.roles:
            if key == role:
                return value
        return None

    def __getitem__(self, role: str) -> Any:
        """The value of a role in its JSON form: a string, a number, a list or a dict."""
        return to_json(dict(self.roles)[role])

    def __contains__(self, role: str) -> bool:
        return self.get(role) is not None


Value: TypeAlias = "Symbol | str | int | Decimal | Ref | SetOf | Proposition"


def word(text: str) -> Symbol | str:
    """A symbol if the text can be written as one, and free text otherwise."""
    return Symbol(text) if SYMBOL.fullmatch(text) else text


def made(kind: str, /, **roles: Value | None) -> Proposition:
    """A proposition with those of the roles that have a value."""
    return Proposition(kind, tuple((role, value) for role, value in roles.items() if value is not None))


def type_of(value: Value | None) -> str | None:
    """The type of an embedded proposition, or None for any other value."""
    return value.type if isinstance(value, Proposition) else None


def spelling_of(value: Value | None) -> str:
    """A symbol's name, a proposition's type, or any other value as text; nothing for None."""
    return (
        value.name if isinstance(value, Symbol) else type_of(value) or ("" if value is None else str(value))
    )


def members(value: Value | None) -> tuple[Value, ...]:
    """The value as a set: a single value is a set of one."""
    if value is None:
        return ()
    return value.items if isinstance(value, SetOf) else (value,)


def leaves(value: Value) -> Iterator[Value]:
    """The symbols, texts, numbers and references in a value, at any depth."""
    if isinstance(value, Proposition):
        for _, inner in value.roles:
            yield from leaves(inner)
    elif isinstance(value, SetOf):
        for inner in value.items:
            yield from leaves(inner)
    else:
        yield value


def embedded(value: Value) -> Iterator[Proposition]:
    """The propositions in a value, at any depth, outermost first."""
    for each in members(value):
        if isinstance(each, Proposition):
            yield each
            for _, inner in each.roles:
                yield from embedded(inner)


def references(value: Value) -> Iterator[Ref]:
    """The references in a value, at any depth."""
    return (leaf for leaf in leaves(value) if isinstance(leaf, Ref))


def map_leaves(value: Value, change: Callable[[Value], Value]) -> Value:
    """The value with `change` applied to each of its leaves."""
    if isinstance(value, Proposition):
        return map_roles(value, change)
    if isinstance(value, SetOf):
        return SetOf(tuple(map_leaves(inner, change) for inner in value.items), value.gaps)
    return change(value)


def map_roles(proposition: Proposition, change: Callable[[Value], Value]) -> Proposition:
    """The proposition with `change` applied to each of its leaves."""
    roles = tuple((role, map_leaves(inner, change)) for role, inner in proposition.roles)
    return Proposition(proposition.type, roles, proposition.name, proposition.situation)


def to_json(value: Value) -> Any:
    """The value as objects that `json.dumps` takes. Symbols and texts both become strings."""
    if isinstance(value, Symbol):
        return value.name
    if isinstance(value, Proposition):
        result: dict[str, Any] = {"@type": value.type}
        if value.name is not None:
            result["@id"] = value.id
        for role, inner in value.roles:
            result["@" + role if "@" in role and is_reserved_role(role) else role] = to_json(inner)
        return result
    if isinstance(value, Ref):
        return {"@id": value.id}
    if isinstance(value, SetOf):
        return value.listed(to_json)
    if isinstance(value, Decimal):
        return int(value) if str(value).lstrip("-").isdigit() else float(value)
    return value


def is_reserved_role(role: str) -> bool:
    """Whether a role is spelt like `@type` or `@id`. In JSON such a role takes one more `@`."""
    return role.startswith("@") and role.lstrip("@") in ("type", "id")


def swapping(old: Value, new: Value) -> Callable[[Value], Value]:
    """The change of leaves that puts one in place of another."""
    return lambda leaf: new if leaf == old else leaf
