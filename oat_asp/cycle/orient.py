"""Orient: sets a cycle's percepts among what stands and what is remembered, as facts for the rules."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from time import perf_counter

from attrs import frozen

from oat_asp.asp.terms import LARGEST, Row, is_constant
from oat_asp.cycle.chain_intersection import ChainIntersection
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.observe import place
from oat_asp.cycle.sensed import Sensed, situation_handle
from oat_asp.cycle.settings import Settings
from oat_asp.cycle.slots import Slots, handles_in
from oat_asp.cycle.to_terms import contents
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import references
from oat_asp.solver.exchange import Chains, Problem
from oat_asp.stream.record import Cycle, Handle, OpenTerm


@frozen
class Orientation:
    """A cycle as the rules will see it.

    `present` are its percepts, and `replaced` the ids of the standing propositions that they end.
    """

    cycle: Cycle
    memory: Memory
    problem: Problem
    slots: Slots
    present: list[Sensed]
    replaced: list[str]
    seconds: float

    def consult(self, chains: Chains) -> str:
        """Answers the solver's question about chains, from the stream."""
        return ChainIntersection(chains, self.cycle, self.memory, self.slots).facts()


def orient(cycle: Cycle, memory: Memory, settings: Settings, seen: Situation | None = None) -> Orientation:
    """Builds the solver's problem. Raises Fault for a percept that does not fit its type, placed by `seen`.

    Off the fast paths, history that no rule can match is given too.
    """
    started, everything = perf_counter(), not settings.fast
    memory.current = cycle
    present = _present(cycle, memory, seen or cycle.raw)
    keys = {key for each in present if each.atom[0] in memory.schema.standing for key in memory.keys(each)}
    standing = [each for each in memory.standing.values() if not keys or keys.isdisjoint(each.keys)]
    kept, hidden = {each.sensed.handle.label for each in standing}, set(cycle.hidden)
    standing = [each for each in standing if each.sensed.handle.label not in hidden] if hidden else standing
    gone = Counter(
        sensed.handle.label
        for id, each in memory.standing.items()
        if id in hidden or id not in kept
        for sensed in each.keeps
    )
    holds = memory.history.holds
    earlier = {each.handle: each for id, each in memory.history.visible.items() if holds[id] > gone[id]}
    earlier |= {each.handle: each for each in map(memory.recall, cycle.recalled) if each}
    earlier = {id: each for id, each in earlier.items() if id.label not in hidden} if hidden else earlier
    now = [*present, *(each.sensed for each in standing)]
    past = [each for each in earlier.values() if everything or each.is_wanted(cycle.number)]
    given = [*cycle.facts, *_clock(cycle, memory)]
    handles = {each.handle for each in (*now, *past)}
    handles.update(handles_in(given, []), *(each.inner for each in (*now, *past) if each.inner))
    context: list[OpenTerm] = []
    if memory.contextual:
        context += _context(
            earlier | {each.handle: each for each in now}, handles, cycle.time, memory, everything
        )
        handles.update(handles_in(context, []))
    slots = Slots(handles)
    atoms = _facts(now, slots)
    read, terms = memory.senses.read, slots.terms
    atoms += [("_oat_stands", atom) for atom in atoms[len(present) :] if atom[0] in memory.derivable]
    for each, atom in zip(past, _facts(past, slots), strict=True):
        atoms.append(
            atom if each.entry.kind == "action" else ("past", atom, cycle.number - each.handle.cycle)
        )
    atoms += map(slots.close, (*given, *context))
    data = memory.schema.reads_data
    atoms += [slots.close(atom) for each in terms if each.members for atom in contents(each, data)]
    if ("_oat_percept", 1) in read:
        atoms += [("_oat_percept", terms[each.handle]) for each in present if each.entry.kind == "percept"]
    if ("_oat_given", 1) in read:
        atoms += [("_oat_given", terms[each.handle]) for each in now]
    atoms.append(("_oat_first_percept", 1 + bisect_left(list(terms), ("id", cycle.number))))
    replaced = [id for id in memory.standing if id not in kept] if keys else []
    problem = Problem(tuple(atoms), settings.budget, settings.deadline, settings.options, settings.fast)
    return Orientation(cycle, memory, problem, slots, present, replaced, perf_counter() - started)


def _present(cycle: Cycle, memory: Memory, seen: Situation) -> list[Sensed]:
    found = []
    for n, entry in enumerate(cycle.entries):
        try:
            if entry.kind in ("percept", "inner") and (sensed := memory.sense(cycle, n)):
                found.append(sensed)
        except Fault as fault:
            raise fault.at(*place(seen, n)) from None
    return found


def _facts(visible: list[Sensed], slots: Slots) -> list[Row]:
    terms = slots.terms
    return [slots.close(s.atom) if s.inner else (s.atom[0], terms[s.handle], *s.atom[2:]) for s in visible]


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
) -> Iterator[OpenTerm]:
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
            atoms.append(("in", handle, Handle("situation", handle.cycle, 0, sensed.situation)))
        if ("refers", 3) in read:
            atoms += [("refers", handle, role, target) for role, target in _references(sensed, memory)]
        if ("_oat_mentions", 2) in read:
            atoms += [("_oat_mentions", handle, leaf) for leaf in _leaves(sensed.atom[2:])]
        for atom in atoms:
            yield atom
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
        elif type(term) is Handle and term.kind in ("set", "object"):
            yield from _leaves(term.members)
        elif type(term) is not int and term != ("none",):
            yield term
