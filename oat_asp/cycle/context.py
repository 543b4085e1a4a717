"""What rules are told about a proposition, and about the moment, beyond the proposition itself."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oat_asp.asp.terms import is_constant
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.sensed import Sensed, situation_handle
from oat_asp.notation.values import references
from oat_asp.solver.datalog.lasting import age_at
from oat_asp.stream.record import Cycle, Handle, OpenTerm


def moment(cycle: Cycle, memory: Memory) -> Iterator[OpenTerm]:
    """This situation, the last one, and the milliseconds between them."""
    read, previous = memory.senses.read, memory.previous
    if ("_oat_now", 1) in read:
        yield "_oat_now", situation_handle(cycle)
    if previous and ("_oat_previous", 1) in read:
        yield "_oat_previous", situation_handle(previous)
    if previous and ("_oat_elapsed", 1) in read:
        yield "_oat_elapsed", age_at(1000 * (cycle.time - previous.time), 0)


def context_of(sensed: Sensed, memory: Memory) -> list[OpenTerm]:
    """Those of `in`, `refers` and `_oat_mentions` that the rules read."""
    read, handle = memory.senses.read, sensed.handle
    atoms: list[OpenTerm] = []
    if ("in", 2) in read:
        atoms.append(("in", handle, Handle("situation", handle.cycle, 0, sensed.situation)))
    if ("refers", 3) in read:
        atoms += [("refers", handle, role, target) for role, target in _references(sensed, memory)]
    if ("_oat_mentions", 2) in read:
        atoms += [("_oat_mentions", handle, leaf) for leaf in _leaves(sensed.atom[2:])]
    return atoms


def _references(sensed: Sensed, memory: Memory) -> Iterator[tuple[OpenTerm, Handle]]:
    proposition = sensed.entry.proposition
    is_action = sensed.entry.kind == "action"
    declared = () if is_action else [role.name for role in memory.schema.types[proposition.type]]
    for role, value in proposition.roles:
        if is_action or role in declared:
            for reference in references(value):
                if not reference.dangling:
                    yield (role,) if is_constant(role) else role, memory.handle(reference)


def _leaves(terms: Iterable[OpenTerm]) -> Iterator[OpenTerm]:
    for term in terms:
        if type(term) is tuple and len(term) > 1:
            yield from _leaves(term[1:])
        elif type(term) is Handle and term.kind in ("set", "object"):
            yield from _leaves(term.members)
        elif type(term) is not int and term != ("none",):
            yield term
