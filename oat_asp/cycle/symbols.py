"""Gives a word in a plain role one form, whether it came in quotes, as JSON or from Python."""

from __future__ import annotations

from itertools import chain
from operator import attrgetter, itemgetter

from attrs import evolve
from msgspec.structs import replace

from oat_asp.asp.terms import is_constant
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, SetOf, Symbol, Value
from oat_asp.solver.schema import Schema

# Speech keeps what was said as it was said.
_SPEECH = ("speech_act", "overheard")


def with_symbols(situation: Situation, schema: Schema) -> Situation:
    """The situation with a symbol for each text, in a plain role or a set, that is spelt like a constant."""
    values = map(itemgetter(1), chain.from_iterable(map(attrgetter("roles"), situation.propositions)))
    if {str, SetOf}.isdisjoint(map(type, values)):
        return situation
    return evolve(situation, propositions=tuple(_percept(each, schema) for each in situation.propositions))


def _percept(percept: Proposition, schema: Schema) -> Proposition:
    declared = () if percept.type in _SPEECH else schema.types.get(percept.type, ())
    plain = {role.name for role in declared if role.kind in ("name", "set")}
    roles = tuple((role, _value(value) if role in plain else value) for role, value in percept.roles)
    return percept if roles == percept.roles else replace(percept, roles=roles)


def _value(value: Value) -> Value:
    """The text "none" must not pass for a missing value."""
    if isinstance(value, SetOf):
        return evolve(value, items=tuple(map(_value, value.items)))
    return Symbol(value) if isinstance(value, str) and is_constant(value) and value != "none" else value
