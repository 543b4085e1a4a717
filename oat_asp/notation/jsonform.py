"""Reads JSON as values. `values.to_json` goes the other way."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import groupby, repeat
from typing import Any, cast

from msgspec.structs import replace

from oat_asp.errors import Fault
from oat_asp.notation.limits import TOO_DEEP, checked_decimal, checked_integer, checked_text, read_number
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import MAX_DEPTH, Proposition, Ref, SetOf, Symbol, Value, is_reserved_role, word

_TRUTHS = (Symbol("false"), Symbol("true"))
_CACHED_LENGTH = 64
_SMALL = 2**30
_RUN = 6


def from_json(obj: object) -> Value:
    """The value that a JSON object stands for. Values may stand in it as they are."""
    return _value(obj, 1)


def proposition_from_json(obj: object) -> Proposition:
    """The proposition that a JSON object with an `@type` stands for."""
    if isinstance(obj, Proposition):
        return obj
    if not isinstance(obj, dict):
        raise Fault(f'a proposition is an object with an "@type", not {kind_of(obj)}')
    if "@type" not in obj:
        raise Fault('a proposition needs an "@type", as in {"@type": "distance", "meters": 12.5}')
    found = _proposition(obj, 1)
    kind = found.type.strip()
    return replace(found, type=kind) if kind and kind != found.type else found


def propositions_from_json(objs: Sequence[object]) -> list[Proposition]:
    """As `proposition_from_json` for each. A run of objects with the same keys is read column by column."""
    if len(objs) < _RUN or set(map(type, objs)) != {dict}:
        return list(map(proposition_from_json, objs))
    found: list[Proposition] = []
    for keys, group in groupby(cast(Sequence[dict[Any, Any]], objs), tuple):
        run = list(group)
        first = proposition_from_json(run[0])
        columns = dict(zip(keys, zip(*map(dict.values, run), strict=True), strict=True))
        kinds, names = columns.pop("@type"), [role for role, _ in first.roles]
        alike = len(run) >= _RUN and kinds.count(kinds[0]) == len(run) and names and names == list(columns)
        if alike and not any(None in column for column in columns.values()):
            roles = [zip(repeat(name), _column(column)) for name, column in columns.items()]
            found += map(Proposition, repeat(first.type), zip(*roles, strict=True))
        else:
            found += first, *map(proposition_from_json, run[1:])
    return found


def _column(objs: Sequence[Any]) -> Iterable[Value]:
    whole = set(map(type, objs)) == {int} and min(objs) > -_SMALL and max(objs) < _SMALL
    return objs if whole else map(_value, objs, repeat(2))


def load_json(text: str) -> Any:
    """Decode JSON with exact decimals, refusing repeated keys and numbers out of range."""
    try:
        return (_DECODER if _LONG_NUMBER in text.translate(_AS_ZEROS) else _QUICK_DECODER).decode(text)
    except json.JSONDecodeError as error:
        place = "the end" if error.pos >= len(text.rstrip()) else f"column {error.colno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise Fault(f"this is not valid JSON: {cause[0].lower()}{cause[1:]} at {place}") from None
    except RecursionError:
        raise Fault(TOO_DEEP) from None


def kind_of(obj: object) -> str:
    """What a JSON object is, in words for a message."""
    if obj is None or isinstance(obj, bool):
        return json.dumps(obj)
    if isinstance(obj, str):
        return f'the string "{excerpt(obj)}"'
    if isinstance(obj, int | float | Decimal):
        return "a number"
    if isinstance(obj, list | tuple):
        return "an array"
    return "an object" if isinstance(obj, dict) else f"a Python {type(obj).__name__}"


def _value(obj: object, depth: int) -> Value:
    if isinstance(obj, str):
        return _short_word(obj) if len(obj) <= _CACHED_LENGTH else word(checked_text(obj))
    if isinstance(obj, int):
        return _TRUTHS[obj] if isinstance(obj, bool) else checked_integer(int(obj))
    if isinstance(obj, float):
        return checked_decimal(Decimal(float.__repr__(obj)))
    if isinstance(obj, Decimal):
        return checked_decimal(obj)
    if isinstance(obj, dict):
        if len(obj) == 1 and "@id" in obj:
            return Ref(_label(obj, "@id"))
        return _proposition(obj, depth)
    if isinstance(obj, list | tuple):
        if depth > MAX_DEPTH:
            raise Fault(TOO_DEEP)
        return SetOf.with_gaps([None if item is None else _value(item, depth + 1) for item in obj])
    if isinstance(obj, Symbol | Ref | SetOf | Proposition):
        return obj
    raise Fault(f"{kind_of(obj)} is not a value; use a string, a number, an array or an object")


@lru_cache(maxsize=4096)
def _short_word(text: str) -> Symbol | str:
    return word(checked_text(text))


def _proposition(obj: dict[Any, Any], depth: int) -> Proposition:
    if depth > MAX_DEPTH:
        raise Fault(TOO_DEEP)
    roles = []
    for role, inner in obj.items():
        if inner is None or role == "@type" or role == "@id":
            continue
        if not isinstance(role, str):
            raise Fault(f"the name of a role is a string, not {kind_of(role)}")
        if not role.isidentifier():
            role = role[1:] if is_reserved_role(role) else checked_text(role)
        small = type(inner) is int and -_SMALL < inner < _SMALL
        roles.append((role, inner if small else _value(inner, depth + 1)))
    kind = _label(obj, "@type") if "@type" in obj else "object"
    if obj.get("@id") is None:
        return Proposition(kind, tuple(roles))
    full_id = _label(obj, "@id")
    situation, _, name = full_id.rpartition(".")
    if situation and name:
        return Proposition(kind, tuple(roles), name, situation)
    return Proposition(kind, tuple(roles), full_id)


def _label(obj: dict[Any, Any], key: str) -> str:
    label = obj[key]
    if not isinstance(label, str) or not label:
        raise Fault(f'"{key}" must be a name in quotes, not {kind_of(label)}')
    return checked_text(label)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    result = dict(pairs)
    if len(result) < len(pairs):
        seen = set()
        for key, _ in pairs:
            if key in seen:
                raise Fault(f'the key "{excerpt(key)}" is given twice; several values go in an array')
            seen.add(key)
    return result


_DECODER = json.JSONDecoder(
    parse_float=read_number, parse_int=read_number, object_pairs_hook=_without_repeats
)
# A whole number with fewer digits than these needs no check.
_LONG_NUMBER = "0" * 100
_AS_ZEROS = str.maketrans("123456789", "0" * 9)
_QUICK_DECODER = json.JSONDecoder(parse_float=read_number, object_pairs_hook=_without_repeats)
