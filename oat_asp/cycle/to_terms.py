"""Propositions as rules see them: from values to terms, by the declared types."""

from __future__ import annotations

from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal
from functools import lru_cache

from oat_asp.asp.terms import LARGEST, NONE, is_constant
from oat_asp.errors import Fault
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, members
from oat_asp.solver.schema import Role, Schema
from oat_asp.stream.record import Handle, OpenTerm

SPEAK = tuple(map(Role, ("to", "type", "content", "manner")))
TUPLE = "Tuple"
_NONE = Symbol("none")
_NUMERIC = ("name", "number")


@lru_cache(maxsize=8192)
def _name(text: str) -> OpenTerm:
    return (text,) if is_constant(text) else text


def set_of(items: list[OpenTerm]) -> Handle:
    """One handle for each distinct set, whatever the order of its members."""
    ordered = dict(sorted({repr(item): item for item in items}.items()))
    return Handle("set", 0, 0, ",".join(ordered), tuple(ordered.values()))


class ToTerms:
    """With `own`, the values came from the rules, and go back to them unchecked."""

    def __init__(self, schema: Schema, handle: Callable[[Ref], OpenTerm], own: bool = False) -> None:
        self.types = schema.types | {"speak": SPEAK}
        self.handle = handle
        self.own = own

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

    def term(self, value: Value) -> OpenTerm:
        if isinstance(value, Symbol):
            return (value.name,) if self.own and value.name.startswith("_oat_") else _name(value.name)
        if isinstance(value, str):
            return value
        if isinstance(value, Ref):
            return self.handle(value)
        if isinstance(value, Proposition):
            return self._embedded(value)
        if isinstance(value, SetOf):
            return set_of([self.term(item) for item in value.items])
        return int(value) if -LARGEST <= value <= LARGEST and value == int(value) else str(value)

    def _embedded(self, proposition: Proposition) -> OpenTerm:
        kind, roles = proposition.type, proposition.roles
        positional = all(role == f"arg{n}" for n, (role, _) in enumerate(roles, 1))
        declared = self.types.get(kind)
        if declared is not None and not (roles and positional and all(r.name != "arg1" for r in declared)):
            return (kind, *self.roles(proposition))
        legal = (
            is_constant(kind.removeprefix("-")) or kind == TUPLE or (self.own and kind.startswith("_oat_"))
        )
        if positional and legal:
            return ("" if kind == TUPLE else kind, *(self.term(value) for _, value in roles))
        return _name(kind)

    def _role(self, kind: str, role: Role, value: Value | None) -> OpenTerm:
        if value is None or (role.kind == "number" and value == _NONE):
            return NONE
        if role.kind == "set":
            return set_of([self._plain(kind, role, item) for item in members(value)])
        if isinstance(value, int | Decimal) and role.kind == "number":
            return _scaled(kind, role, value)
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
        return _scaled(kind, role, value) if isinstance(value, int | Decimal) else self.term(value)


def _scaled(kind: str, role: Role, value: int | Decimal) -> int:
    scaled = value * 10**role.places
    if not -LARGEST <= scaled <= LARGEST:
        advice = "use a larger unit or fewer places"
        if isinstance(value, int) and not role.places:
            advice = f"declare it as text({role.name}) if it is an identifier, or else use a larger unit"
        raise Fault(
            f"overflow: the role {role.name} of {kind} is {excerpt(str(value))}, out of range for clingo, "
            f"which reaches ±{Decimal(LARGEST).scaleb(-role.places)} here; {advice}"
        )
    if isinstance(scaled, int):
        return scaled
    if not role.places and scaled != int(scaled):
        raise Fault(
            f"the role {role.name} of {kind} is {value}, not a whole number; "
            f"declare it as decimal({role.name}, Places)"
        )
    return int(scaled.to_integral_value(ROUND_HALF_UP))
