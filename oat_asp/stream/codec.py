"""A cycle as stored JSON. This is part of the store's format: change it only with a migration.

A value is a whole number; a string marked `:` symbol, `'` text, `#` decimal, `.` reference or `?` dangling
reference; `{"set": [...]}`, with null in a gap; or `[type, name, situation, role, value, ...]`. A term is a
number, a string, `[name, ...arguments]` or the handle `[kind, cycle, place, label, [...members], null]`. In
`raw`, a number stands for the entry at that place, without its id.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from decimal import Decimal
from itertools import chain, count, repeat
from operator import attrgetter
from typing import Any

import msgspec

from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol
from oat_asp.stream.migration import RENAMED, migrate_derived
from oat_asp.stream.record import Breach, Cycle, Effect, Entry, Handle, OpenTerm, Veto

_MARKS: dict[str, Callable[[str], Any]] = {
    ":": Symbol,
    "'": str,
    "#": Decimal,
    ".": Ref,
    "?": lambda id: Ref(id, dangling=True),
}
_PLAIN = ("recalled", "hidden", "blocked", "began", "ended", "dispatched", "timings")


def pack_value(value: Any) -> Any:
    kind = type(value)
    if kind is Symbol:
        return ":" + value.name
    if kind is Proposition:
        packed = [value.type, value.name, value.situation]
        for role, inner in value.roles:
            packed += role, inner if type(inner) is int else pack_value(inner)
        return packed
    if kind is Ref:
        return ("?" if value.dangling else ".") + value.id
    if kind is str:
        return "'" + value
    if kind is Decimal:
        return f"#{value}"
    return {"set": value.listed(pack_value)} if kind is SetOf else value


def unpack_value(packed: Any) -> Any:
    kind = type(packed)
    if kind is str:
        return _MARKS[packed[0]](packed[1:])
    if kind is list:
        roles = tuple(zip(packed[3::2], map(unpack_value, packed[4::2]), strict=True))
        return Proposition(packed[0], roles, packed[1], packed[2])
    return SetOf.with_gaps(list(map(unpack_value, packed["set"]))) if kind is dict else packed


def _unpack_term(packed: Any) -> OpenTerm:
    if type(packed) is not list:
        return packed
    parts = tuple(map(_unpack_term, packed))
    if parts and parts[-1] is None:
        return Handle(*parts)
    return (RENAMED[parts[0]], *parts[1:]) if parts and parts[0] in RENAMED else parts


def _unpack_entry(packed: Any, kind: Any, phase: Any, term: Any, lifted: bool) -> Entry:
    stored = unpack_value(packed)
    return Entry(
        migrate_derived(stored) if kind == "derived" else stored, kind, phase, _unpack_term(term), lifted
    )


def _pack_raw(cycle: Cycle) -> list[Any]:
    entered = chain(map(attrgetter("proposition"), cycle.entries), repeat(None))
    return [
        place
        if own
        and own.roles is given.roles
        and own.type == given.type
        and given.name is None is given.situation
        else pack_value(given)
        for place, given, own in zip(count(), cycle.raw.propositions, entered)
    ]


def pack(cycle: Cycle) -> str:
    raw = cycle.raw
    record = {name: getattr(cycle, name) for name in _PLAIN} | {
        "unproved": not cycle.optimal,
        "raw": _pack_raw(cycle),
        "entries": [(pack_value(e.proposition), e.kind, e.phase, e.term, e.lifted) for e in cycle.entries],
        "facts": cycle.facts,
        "effects": cycle.effects,
        "breaches": cycle.breaches,
        "vetoes": [(veto.critic, pack_value(veto.action), veto.term) for veto in cycle.vetoes],
        "reports": cycle.reports,
    }
    if raw.name is not None or raw.time is not None or raw.roles:
        record["frame"] = [raw.time, raw.stamp, pack_value(Proposition("situation", raw.roles, raw.name))]
    filled = {name: value for name, value in record.items() if value}
    try:
        return msgspec.json.encode(filled).decode()
    except UnicodeEncodeError:
        # Python code can put half a character in a text, which only an escape can carry.
        return json.dumps(filled)


def unpack(number: int, situation: str, time: float, revision: str, text: str) -> Cycle:
    record = json.loads(text)
    given, stamp, packed = record.get("frame") or (None, None, ["situation", None, None])
    frame = unpack_value(packed)
    entries = [_unpack_entry(*each) for each in record.get("entries", ())]

    def percept(packed: Any) -> Any:
        if type(packed) is not int:
            return unpack_value(packed)
        return Proposition(entries[packed].proposition.type, entries[packed].proposition.roles)

    raw = Situation(tuple(map(percept, record.get("raw", ()))), given, stamp, frame.name, frame.roles)

    def terms(name: str) -> list[OpenTerm]:
        return [_unpack_term(each) for each in record.get(name, ())]

    return Cycle(
        number,
        situation,
        time,
        raw,
        revision,
        entries=entries,
        facts=terms("facts"),
        effects=[Effect(*each) for each in terms("effects")],
        breaches=[Breach(*each) for each in terms("breaches")],
        vetoes=[Veto(c, unpack_value(a), _unpack_term(t)) for c, a, t in record.get("vetoes", ())],
        reports=terms("reports"),
        optimal=not record.get("unproved"),
        **{name: record[name] for name in _PLAIN if name in record},
    )
