"""Observe, second step: the facts of one cycle, from its percepts and from internal sensing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from attrs import frozen

from oat_asp.cycle.memory import Memory, Sensed, Standing, situation_handle
from oat_asp.cycle.naming import place
from oat_asp.cycle.slots import Fact, Slots, fact, handles_in
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import references
from oat_asp.solver.terms import LARGEST, Signature, is_constant
from oat_asp.stream.record import Cycle, Handle, OpenTerm


@frozen
class Sensing:
    """`replaced` are the standing propositions that a percept of this cycle ends."""

    text: str
    predicates: frozenset[Signature]
    slots: Slots
    present: list[Sensed]
    replaced: list[str]


def sense(cycle: Cycle, memory: Memory, seen: Situation | None = None, everything: bool = False) -> Sensing:
    """With `everything`, history that no rule can match is sensed too. `seen` places a faulty percept."""
    memory.current = cycle
    present = _present(cycle, memory, seen or cycle.raw)
    keys = {key for each in present if each.atom[0] in memory.schema.standing for key in memory.keys(each)}
    standing = [each for each in memory.standing.values() if not keys or keys.isdisjoint(each.keys)]
    earlier = {each.handle: each for each in memory.visible(standing)}
    earlier |= {each.handle: each for each in map(memory.recall, cycle.recalled) if each}
    facts = [each.fact for each in present]
    facts += _standing(standing, memory)
    facts += _past(earlier.values(), cycle.number, everything)
    facts += map(fact, [*cycle.facts, *_clock(cycle, memory)])
    if ("_oat_percept", 1) in memory.senses.read:
        facts += [fact(("_oat_percept", each.handle)) for each in present if each.entry.kind == "percept"]
    handles = handles_in(facts)
    visible = earlier | {each.handle: each for each in (*(s.sensed for s in standing), *present)}
    if memory.contextual:
        context = list(_context(visible, handles, cycle.time, memory, everything))
        handles |= handles_in(context)
        facts += context
    if ("_oat_given", 1) in memory.senses.read:
        facts += [fact(("_oat_given", each.handle)) for each in (*(s.sensed for s in standing), *present)]
    first = 1 + sum(handle.kind == "id" and handle.cycle < cycle.number for handle in handles)
    facts.append(Fact(f"_oat_first_percept({first})", (), ("_oat_first_percept", 1)))
    slots = Slots(handles)
    predicates = {each.predicate for each in facts}
    if any(name.startswith("past ") for name, _ in predicates):
        predicates.add(("past", 2))
    kept = {each.sensed.handle.label for each in standing}
    replaced = [id for id in memory.standing if id not in kept] if keys else []
    return Sensing(slots.write(facts), frozenset(predicates), slots, present, replaced)


def _present(cycle: Cycle, memory: Memory, seen: Situation) -> list[Sensed]:
    found = []
    for n, entry in enumerate(cycle.entries):
        try:
            if entry.kind in ("percept", "inner") and (sensed := memory.sense(cycle, n)):
                found.append(sensed)
        except Fault as fault:
            raise fault.at(*place(seen, n)) from None
    return found


def _standing(standing: list[Standing], memory: Memory) -> Iterator[Fact]:
    for each in standing:
        own = each.sensed.fact
        yield own
        if each.sensed.atom[0] in memory.derivable:
            yield Fact(f"_oat_stands({own.template})", own.handles, ("_oat_stands", 1))


def _past(earlier: Iterable[Sensed], now: int, everything: bool) -> Iterator[Fact]:
    for each in earlier:
        ago, wanted = now - each.handle.cycle, each.wanted
        if everything or wanted is True or (wanted and ago in wanted):
            own = each.fact
            if each.entry.kind == "action":
                yield own
            else:
                yield Fact(f"past({own.template},{ago})", own.handles, (f"past {each.atom[0]}", 2))


def _clock(cycle: Cycle, memory: Memory) -> Iterator[OpenTerm]:
    read, previous = memory.senses.read, memory.previous
    if ("_oat_now", 1) in read:
        yield "_oat_now", situation_handle(cycle)
    if previous and ("_oat_previous", 1) in read:
        yield "_oat_previous", situation_handle(previous)
    if previous and ("_oat_elapsed", 1) in read:
        yield "_oat_elapsed", _whole(1000 * (cycle.time - previous.time))


def _whole(amount: float) -> int:
    """Time that steps back counts as none."""
    return min(max(int(amount + 1e-6), 0), LARGEST)


def _context(
    visible: dict[Handle, Sensed], held: set[Handle], now: float, memory: Memory, everything: bool
) -> Iterator[Fact]:
    """`age`, `in` and `refers`, for each visible proposition whose id the rules can come by."""
    read = memory.senses.read
    waiting = sorted(visible if everything or memory.senses.browses else held & visible.keys())
    done = set(waiting)
    for handle in waiting:
        sensed = visible[handle]
        atoms: list[OpenTerm] = []
        if ("age", 2) in read:
            atoms.append(("age", handle, _whole(now - sensed.time)))
        if ("in", 2) in read:
            atoms.append(("in", handle, sensed.situation))
        if ("refers", 3) in read:
            atoms += [("refers", handle, role, target) for role, target in _references(sensed, memory)]
        if ("_oat_mentions", 2) in read:
            atoms += [("_oat_mentions", handle, leaf) for leaf in _leaves(sensed.atom[2:])]
        for atom in atoms:
            yield fact(atom)
            if type(atom[-1]) is Handle and atom[-1] in visible and atom[-1] not in done:
                done.add(atom[-1])
                waiting.append(atom[-1])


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
        elif type(term) is Handle and term.kind == "set":
            yield from _leaves(term.members)
        elif type(term) is not int and term != ("none",):
            yield term
