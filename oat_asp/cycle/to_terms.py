"""Propositions as rules see them: from values to terms, by the declared types."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from hashlib import sha256
from itertools import repeat
from operator import attrgetter
from typing import Any, cast

from oat_asp.asp.terms import LARGEST, NONE, is_constant, word_term
from oat_asp.errors import Fault
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, members
from oat_asp.solver.schema import Role, Schema
from oat_asp.stream.record import Handle, OpenTerm

SPEAK = tuple(map(Role, ("to", "type", "content", "manner")))
TUPLE = "Tuple"
NUMERAL = "#number"
NULL = ("#null",)
# Marks the "@type" and "@id" among an object's fields, which are not roles.
LABEL = "#label"
_NONE = Symbol("none")
_LONGEST_LABEL = 4096
_NUMERIC = ("name", "number")


_name: Callable[[str], OpenTerm] = lru_cache(maxsize=8192)(word_term)


def set_of(items: list[OpenTerm]) -> Handle:
    """One handle for each distinct set, whatever the order of its members."""
    return _collection("set", [item for _, item in sorted({repr(item): item for item in items}.items())])


def _collection(kind: str, items: Sequence[OpenTerm]) -> Handle:
    """A handle named by its contents. Names that hold other names would double at each level."""
    label = ",".join(map(repr, items))
    if len(label) > _LONGEST_LABEL and "Handle(kind=" in label:
        label = sha256(label.encode()).hexdigest()
    return Handle(kind, 0, 0, label, tuple(items))


def contents(handle: Handle, data: bool) -> Iterator[OpenTerm]:
    """The facts through which rules read a set, and with `data` also a list or an object."""
    for place, member in enumerate(handle.members, 1):
        if handle.kind == "object":
            yield "_oat_field", handle, member[1], _unmarked(member[2])
            continue
        if member != NULL:
            yield "member", handle, _unmarked(member)
        if data:
            yield "_oat_item", handle, place, _unmarked(member)


def _unmarked(term: OpenTerm) -> OpenTerm:
    return NONE if term == NULL else term[1] if type(term) is tuple and term[0] == NUMERAL else term


class ToTerms:
    """With `own`, the values came from the rules, and go back to them unchecked."""

    def __init__(self, schema: Schema, handle: Callable[[Ref], OpenTerm], own: bool = False) -> None:
        self.types = schema.types | {"speak": SPEAK}
        self.handle = handle
        self.own = own
        self.data = schema.reads_data

    def atom(self, proposition: Proposition, id: Handle) -> OpenTerm:
        """The atom of a proposition of a declared type."""
        return (proposition.type, id, *self.roles(proposition))

    def roles(self, proposition: Proposition) -> list[OpenTerm]:
        values = dict(proposition.roles)
        found = []
        for role in self.types[proposition.type]:
            value = values.get(role.name)
            if (
                type(value) is int
                and role.kind in _NUMERIC
                and not role.places
                and -LARGEST <= value <= LARGEST
            ):
                found.append(value)
            elif type(value) is Symbol and role.kind == "name" and not self.own:
                found.append(_name(value.name))
            elif value in (None, _NONE) and role.kind == "number" and not role.optional and not self.own:
                others = excerpt(", ".join(name for name in values if name != role.name))
                raise Fault(
                    f"{proposition.type} has no number for its role {role.name}"
                    + f" (it has {others})" * bool(others)
                    + "; give one, or declare it optional(...)"
                )
            else:
                found.append(self._role(proposition.type, role, value))
        return found

    def columns(self, kind: str, propositions: Sequence[Proposition]) -> list[Iterable[OpenTerm]] | None:
        """The terms of each role, for percepts that all have the same roles and hold only words and numbers.

        Otherwise, or if one does not fit its type, it returns None.
        """
        given = {}
        try:
            for column in zip(*map(attrgetter("roles"), propositions), strict=True):
                names, values = zip(*column, strict=True)
                if names.count(names[0]) < len(names):
                    return None
                given[names[0]] = values
            found = [self._column(kind, role, given.get(role.name)) for role in self.types[kind]]
        except (ValueError, Fault):
            return None
        return None if None in found else cast(list[Iterable[OpenTerm]], found)

    def _column(self, kind: str, role: Role, values: Sequence[Any] | None) -> Iterable[OpenTerm] | None:
        if values is None:
            return repeat(NONE) if role.kind != "number" or role.optional else None
        kinds = set(map(type, values))
        if kinds == {int} and role.kind in _NUMERIC and not role.places:
            return values if min(values) >= -LARGEST and max(values) <= LARGEST else None
        if kinds == {Symbol} and role.kind == "name":
            return map(_name, map(attrgetter("name"), values))
        if role.kind == "set" or not kinds <= {
            int,
            Decimal,
            *((Symbol, str) if role.kind != "number" else ()),
        }:
            return None
        return [self._role(kind, role, value) for value in values]

    def term(self, value: Value) -> OpenTerm:
        if isinstance(value, Symbol):
            return (value.name,) if self.own and value.name.startswith("_oat_") else _name(value.name)
        if isinstance(value, str):
            return value
        if isinstance(value, Ref):
            return self.handle(value)
        if isinstance(value, Proposition):
            return self._embedded(value)
        if isinstance(value, SetOf) and self.data:
            return _collection("set", value.listed(self._datum, NULL))
        if isinstance(value, SetOf):
            return set_of([self.term(item) for item in value.items])
        return int(value) if -LARGEST <= value <= LARGEST and value == int(value) else str(value)

    def _datum(self, value: Value) -> OpenTerm:
        """A value in a list or an object. A number that clingo cannot hold is marked, to come back as one."""
        term = self.term(value)
        return (NUMERAL, term) if type(term) is str and isinstance(value, int | Decimal) else term

    def _embedded(self, proposition: Proposition) -> OpenTerm:
        kind, roles = proposition.type, proposition.roles
        positional = all(role == f"arg{n}" for n, (role, _) in enumerate(roles, 1))
        declared = self.types.get(kind)
        if declared is not None and not (roles and positional and all(r.name != "arg1" for r in declared)):
            return (kind, *self.roles(proposition))
        legal = (
            is_constant(kind.removeprefix("-")) or kind == TUPLE or (self.own and kind.startswith("_oat_"))
        )
        if self.data and (kind == "object" or (roles and not legal)):
            return self._object(proposition)
        if positional and legal:
            return ("" if kind == TUPLE else kind, *(self.term(value) for _, value in roles))
        return _name(kind)

    def _object(self, proposition: Proposition) -> Handle:
        """A JSON object. One of JSON-LD, whose type is no clingo name, keeps its "@type" and "@id"."""
        kind = proposition.type
        labels = {"@id": proposition.id, "@type": kind if kind != "object" else None}
        by_key = sorted(proposition.roles, key=lambda role: role[0])
        fields = [(LABEL, key, label) for key, label in labels.items() if label]
        return _collection("object", [*fields, *(("", _name(key), self._datum(v)) for key, v in by_key)])

    def _role(self, kind: str, role: Role, value: Value | None) -> OpenTerm:
        if value is None or (role.kind == "number" and value == _NONE):
            return NONE
        if role.kind == "set":
            return set_of([self._plain(kind, role, item) for item in members(value)])
        if isinstance(value, int | Decimal) and role.kind == "number":
            return role.scaled(kind, value)
        if role.kind == "name" or self.own:
            return self._plain(kind, role, value)
        if role.kind == "text":
            return (
                value
                if isinstance(value, str)
                else value.name
                if isinstance(value, Symbol)
                else to_text(value)
            )
        raise Fault(f"the role {role.name} of {kind} must be a number, not {excerpt(to_text(value))}")

    def _plain(self, kind: str, role: Role, value: Value) -> OpenTerm:
        return role.scaled(kind, value) if isinstance(value, int | Decimal) else self.term(value)
