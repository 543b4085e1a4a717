"""Observe: gathers a cycle's percepts, gives them ids, and resolves their references."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from functools import lru_cache
from itertools import chain, count, islice, repeat
from operator import attrgetter, itemgetter

from attrs import evolve

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.plugins import Plugins, sensor_name
from oat_asp.cycle.symbols import with_symbols
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol, Value, map_leaves
from oat_asp.stream.record import Cycle, Entry, Outcome
from oat_asp.stream.store import Stream

_MAY_REFER = frozenset((Ref, SetOf, Proposition))


def observe(
    raw: Situation,
    memory: Memory,
    plugins: Plugins,
    extensions_for: Callable[[Situation], Sequence[Extension]] = lambda _: (),
    reserved: Container[str] = (),
) -> tuple[Cycle, Situation]:
    """Opens the next cycle with the input, what sensors add to it, and what the agent senses within.

    Returns it with the situation as sensors and extensions left it. It takes no name that is `reserved`.
    """
    previous, stream = memory.previous, memory.stream
    time = raw.time if raw.time is not None else previous.time + 1 if previous else 0
    cycle = open_cycle(previous.number + 1 if previous else 1, raw, time, stream, reserved)
    seen = raw if raw.time is not None else evolve(raw, time=time)
    inner = [*_action_results(previous, stream)]
    for sensor in plugins.sensors:
        if added := plugins.read(sensor, seen):
            seen = evolve(seen, propositions=seen.propositions + added)
        elif added is None:
            memory.warn(f"warning: the sensor {sensor_name(sensor)} timed out; see plugin_timeout")
            action = Proposition("sensor", (("arg1", Symbol(sensor_name(sensor))),))
            inner.append(Proposition("action_result", (("action", action), ("status", Symbol("unknown")))))
    seen = with_symbols(seen, memory.schema)
    extensions = extensions_for(seen)
    for extension in extensions:
        seen = extension.perceive(seen)
    inner += [found for each in extensions for found in each.sense()]
    for warning in _admit(cycle, seen, inner, stream):
        memory.warn(warning)
    memory.current = cycle
    for extension in extensions:
        extension.prepare(cycle)
    return cycle, seen


def fresh_names(prefix: str, taken: Container[str | None]) -> Iterator[str]:
    """Yields f1, f2 and so on for the prefix f, without those that are taken."""
    return (name for n in count(1) if (name := f"{prefix}{n}") not in taken)


def open_cycle(number: int, raw: Situation, time: float, stream: Stream, reserved: Container[str]) -> Cycle:
    """A cycle for this input. A situation name that the stream already has is replaced."""
    if raw.name is None and (given := next((p.situation for p in raw.propositions if p.situation), None)):
        raw = evolve(raw, name=given)
    name = raw.name
    attempts = (f"S{number}" + f"_{n}" * (n > 1) for n in count(1))
    while (
        name is None
        or stream.situation(name)
        or (stream.number_of(name) if name == raw.name else name in reserved)
    ):
        name = next(attempts)
    return Cycle(number, name, time, raw)


def _admit(cycle: Cycle, seen: Situation, inner: Sequence[Proposition], stream: Stream) -> list[str]:
    """Enters percepts and what was sensed within. Returns a warning for each dangling reference."""
    if _admit_in_bulk(cycle, seen.propositions, inner):
        return []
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


def _admit_in_bulk(cycle: Cycle, percepts: Sequence[Proposition], inner: Sequence[Proposition]) -> bool:
    """Enters them at once, unless one has an id of its own or a percept may hold a reference."""
    given = [*percepts, *inner]
    roles = list(map(attrgetter("roles"), given))
    values = map(itemgetter(1), chain.from_iterable(roles[: len(percepts)]))
    if set(map(attrgetter("name"), given)) - {None} or not _MAY_REFER.isdisjoint(map(type, values)):
        return False
    names = _first_names(1 << len(given).bit_length())
    named = map(Proposition, map(attrgetter("type"), given), roles, names, repeat(cycle.situation))
    cycle.entries += map(Entry, named, chain(repeat("percept", len(percepts)), repeat("inner")))
    return True


@lru_cache(maxsize=16)
def _first_names(length: int) -> list[str]:
    return list(islice(fresh_names("f", ()), length))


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


def _action_results(previous: Cycle | None, stream: Stream) -> Iterator[Proposition]:
    """How the last cycle's effectors ended. One with no recorded outcome was cut short by a crash."""

    def resolved(value: Value) -> Value:
        id = stream.resolve(value.id) if isinstance(value, Ref) else None
        return Ref(id or value.id, dangling=not id) if isinstance(value, Ref) else value

    for action in previous.dispatched if previous else ():
        status, value = stream.outcome(action) or Outcome("unknown", None)
        roles: list[tuple[str, Value]] = [("action", Ref(action)), ("status", Symbol(status))]
        roles += [] if value is None else [("value", map_leaves(value, resolved))]
        yield Proposition("action_result", tuple(roles))
