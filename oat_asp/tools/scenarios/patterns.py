"""Whether a value is what a scenario describes."""

from __future__ import annotations

from collections.abc import Iterator

from msgspec.structs import replace

from oat_asp.cycle.loop import Loop
from oat_asp.cycle.to_terms import SPEAK
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, members
from oat_asp.tools.patterns import ANYTHING

_MISSING = Symbol("none")


def with_roles(value: Value, loop: Loop) -> Value:
    """The value with its positional arguments under the roles that the agent declares."""
    if isinstance(value, SetOf):
        return SetOf(tuple(with_roles(item, loop) for item in value.items))
    if not isinstance(value, Proposition):
        return value
    declared = SPEAK if value.type == "speak" else loop.schema.types.get(value.type, ())
    fits = len(value.roles) <= len(declared)
    names = {f"arg{n}": role.name for n, role in enumerate(declared, 1) if fits}
    return replace(value, roles=tuple((names.get(r, r), with_roles(inner, loop)) for r, inner in value.roles))


def matches(pattern: Value, value: Value | None, loop: Loop) -> bool:
    """Roles that the pattern leaves out are free. A reference stands for what it refers to."""
    if pattern == ANYTHING:
        return True
    if isinstance(pattern, SetOf):
        items = members(value)
        return len(items) == len(pattern.items) and all(matches(each, value, loop) for each in pattern.items)
    if isinstance(value, SetOf):
        return any(matches(pattern, item, loop) for item in value.items)
    if isinstance(value, Ref):
        named = pattern.id if isinstance(pattern, Ref) else _word(pattern)
        if named in (value.id, value.id.rpartition(".")[2]):
            return True
        value = None if value.dangling else loop.stream.get(value.id)
    if value is None:
        return pattern == _MISSING
    if isinstance(pattern, Proposition):
        # An undeclared term may share its name with a library's type, whose roles the pattern was given.
        value = with_roles(value, loop)
        return (
            isinstance(value, Proposition)
            and value.type == pattern.type
            and all(matches(inner, value.get(role), loop) for role, inner in pattern.roles)
        )
    return _word(pattern) == (value.type if isinstance(value, Proposition) else _word(value))


def names_in(pattern: Value) -> Iterator[str]:
    """The types and roles that a pattern names, and the hearer and type of speech."""
    if isinstance(pattern, Symbol) and pattern != ANYTHING:
        yield pattern.name
    if isinstance(pattern, Proposition):
        yield pattern.type
        for role, inner in pattern.roles:
            if not role.removeprefix("arg").isdigit():
                yield role
            if isinstance(inner, Proposition) or pattern.type == "speak":
                yield from names_in(inner)


def _word(value: Value) -> object:
    return value.name if isinstance(value, Symbol) else value
