"""Observe, first step: gives a situation and its percepts their ids, and resolves their references."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import count

from attrs import evolve

from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, SetOf, Value, map_leaves
from oat_asp.stream.record import Cycle, Entry
from oat_asp.stream.store import Stream

_MAY_REFER = frozenset((Ref, SetOf, Proposition))


def fresh_names(prefix: str, taken: Container[str | None]) -> Iterator[str]:
    return (name for n in count(1) if (name := f"{prefix}{n}") not in taken)


def open_cycle(number: int, raw: Situation, time: float, stream: Stream, reserved: Container[str]) -> Cycle:
    """A cycle for this input. A situation name that the stream already has is replaced."""
    if raw.name is None and (given := next((p.situation for p in raw.propositions if p.situation), None)):
        raw = evolve(raw, name=given)
    name = raw.name
    attempts = (f"S{number}" + f"_{n}" * (n > 1) for n in count(1))
    while name is None or stream.situation(name) or (name != raw.name and name in reserved):
        name = next(attempts)
    return Cycle(number, name, time, raw)


def admit(cycle: Cycle, seen: Situation, inner: Sequence[Proposition], stream: Stream) -> list[str]:
    """Enters percepts and what was sensed within. Returns a warning for each dangling reference."""
    given = [*seen.propositions, *inner]
    taken: set[str | None] = set()
    for n, proposition in enumerate(given):
        if proposition.name is not None:
            if proposition.name in taken:
                raise Fault(
                    f"two propositions of one situation have the id {proposition.name}", *place(seen, n)
                )
            taken.add(proposition.name)
    fresh = fresh_names("f", taken)
    warnings = []

    def resolve(value: Value) -> Value:
        if not isinstance(value, Ref) or value.dangling:
            return value
        id = _resolved(value.id, cycle, taken, stream)
        if id is None:
            warnings.append(
                str(Fault(f"warning: .{value.id} refers to nothing, and grounds nothing", *place(seen, n)))
            )
        return Ref(id or value.id, dangling=id is None)

    percepts = len(seen.propositions)
    for n, proposition in enumerate(given):
        roles = proposition.roles
        for _, value in roles if n < percepts else ():
            if type(value) in _MAY_REFER:
                roles = tuple((role, map_leaves(value, resolve)) for role, value in roles)
                break
        named = Proposition(proposition.type, roles, proposition.name or next(fresh), cycle.situation)
        cycle.entries.append(Entry(named, "percept" if n < percepts else "inner"))
    return warnings


def place(situation: Situation, index: int) -> tuple[str | None, int | None]:
    """The file and line of a percept."""
    return situation.file, situation.lines[index] if index < len(situation.lines) else situation.line


def _resolved(reference: str, cycle: Cycle, present: Container[str | None], stream: Stream) -> str | None:
    here = (cycle.situation, cycle.raw.name)
    situation, _, name = reference.rpartition(".")
    if name in present and (not situation or situation in here):
        return f"{cycle.situation}.{name}"
    if reference in here:
        return cycle.situation
    found = stream.resolve(reference)
    earlier = None if found else stream.called(reference)
    return earlier.situation if earlier else found
