"""Orient: sets a cycle's percepts among what stands and what is remembered, as facts for the rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from time import perf_counter

from oat_asp.asp.terms import Row
from oat_asp.cycle.chain_intersection import ChainIntersection
from oat_asp.cycle.context import context_of, moment
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.observe import place
from oat_asp.cycle.sensed import Sensed
from oat_asp.cycle.settings import Settings
from oat_asp.cycle.slots import Slots, handles_in
from oat_asp.cycle.to_terms import contents
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.solver.datalog.lasting import age_at
from oat_asp.solver.exchange import Chains, Problem
from oat_asp.stream.record import Cycle, Handle, OpenTerm


class Orientation:
    """A cycle as the rules will see it. `problem` states all of it for clingo; `Feed` gives only its changes.

    `present` are its percepts, and `replaced` the ids of the standing propositions that they end.
    """

    def __init__(self, cycle: Cycle, memory: Memory, settings: Settings, present: list[Sensed]) -> None:
        self.cycle, self.memory, self.settings, self.present = cycle, memory, settings, present
        self.seconds = 0.0
        stands = memory.schema.standing
        keys = (
            [key for each in present if each.atom[0] in stands for key in memory.keys(each)] if stands else []
        )
        self.replaced = {id for key in keys for id in memory.holders.get(key, ())}
        self._hidden = set(cycle.hidden)
        self._dropped = self.replaced | self._hidden
        self._recalled = {each.handle.label: each for each in map(memory.recall, cycle.recalled) if each}
        # How often each id is held by standing propositions that this cycle does not see.
        self._released: dict[str, int] = {}
        for id in self._dropped & memory.standing.keys() if self._dropped else ():
            for kept in (each.handle.label for each in memory.standing[id].keeps):
                self._released[kept] = self._released.get(kept, 0) + 1

    @property
    def exceptions(self) -> list[str]:
        """The ids that this cycle sees otherwise than memory holds them."""
        return [*self._dropped, *self._recalled, *self._released]

    @property
    def lasting(self) -> list[Sensed]:
        """The percepts that bring facts of the kinds that last from cycle to cycle."""
        memory = self.memory
        if memory.contextual or ("_oat_given", 1) in memory.senses.read:
            return self.present
        return [each for each in self.present if each.inner or each.atom[0] in memory.schema.standing]

    def standing(self, id: str) -> Sensed | None:
        """The proposition, if it stands for this cycle."""
        found = self.memory.standing.get(id)
        return found.sensed if found and id not in self._dropped else None

    def earlier(self, id: str) -> Sensed | None:
        """The proposition or action, if it is part of this cycle's history."""
        history = self.memory.history
        if id in self._hidden:
            return None
        held = history.holds.get(id, 0) > self._released.get(id, 0)
        return history.visible[id] if held else self._recalled.get(id)

    @property
    def problem(self) -> Problem:
        """Off the fast paths, history that no rule can match is given too."""
        return self.limits(self._whole[0])

    @property
    def slots(self) -> Slots:
        """What the ids in `problem` stand for."""
        return self._whole[1]

    def limits(self, atoms: tuple[Row, ...] = ()) -> Problem:
        settings = self.settings
        return Problem(atoms, settings.budget, settings.deadline, settings.options, settings.fast)

    def consult(self, chains: Chains, slots: Slots | None = None) -> str:
        """Answers the solver's question about chains, from the stream."""
        slots = self.slots if slots is None else slots
        return ChainIntersection(chains, self.cycle, self.memory, slots).facts()

    @cached_property
    def _whole(self) -> tuple[tuple[Row, ...], Slots]:
        cycle, memory, present = self.cycle, self.memory, self.present
        now = [*present, *filter(None, map(self.standing, memory.standing))]
        earlier = sorted(
            filter(None, map(self.earlier, {*memory.history.visible, *self._recalled})), key=_arose
        )
        past = [each for each in earlier if not self.settings.fast or each.is_wanted(cycle.number)]
        given = [*cycle.facts, *moment(cycle, memory)]
        handles = {each.handle for each in (*now, *past)}
        handles.update(handles_in(given, []), *(each.inner for each in (*now, *past) if each.inner))
        if memory.contextual:
            context = list(self._context({each.handle: each for each in (*earlier, *now)}, handles))
            handles.update(handles_in(context, []))
            given += context
        slots = Slots(handles)
        atoms = _facts(now, slots)
        read, terms = memory.senses.read, slots.terms
        atoms += [("_oat_stands", atom) for atom in atoms[len(present) :] if atom[0] in memory.derivable]
        for each, atom in zip(past, _facts(past, slots), strict=True):
            atoms.append(
                atom if each.entry.kind == "action" else ("past", atom, cycle.number - each.handle.cycle)
            )
        atoms += map(slots.close, given)
        data = memory.schema.reads_data
        atoms += [slots.close(atom) for each in terms if each.members for atom in contents(each, data)]
        if ("_oat_percept", 1) in read:
            atoms += [
                ("_oat_percept", terms[each.handle]) for each in present if each.entry.kind == "percept"
            ]
        if ("_oat_given", 1) in read:
            atoms += [("_oat_given", terms[each.handle]) for each in now]
        atoms.append(("_oat_first_percept", 1 + bisect_left(list(terms), ("id", cycle.number))))
        return tuple(atoms), slots

    def _context(self, visible: dict[Handle, Sensed], held: set[Handle]) -> Iterator[OpenTerm]:
        """`age`, `in` and `refers`, for each visible proposition whose id the rules can come by."""
        senses = self.memory.senses
        waiting = sorted(visible if senses.browses or not self.settings.fast else held & visible.keys())
        done = set(waiting)
        for handle in waiting:
            if ("age", 2) in senses.read:
                yield "age", handle, age_at(self.cycle.time, visible[handle].time)
            for atom in context_of(visible[handle], self.memory):
                yield atom
                if type(atom[-1]) is Handle and atom[-1] in visible and atom[-1] not in done:
                    done.add(atom[-1])
                    waiting.append(atom[-1])


def orient(cycle: Cycle, memory: Memory, settings: Settings, seen: Situation | None = None) -> Orientation:
    """Senses the cycle's percepts. Raises Fault for one that does not fit its type, placed by `seen`."""
    started = perf_counter()
    memory.current = cycle
    orientation = Orientation(cycle, memory, settings, _present(cycle, memory, seen or cycle.raw))
    orientation.seconds = perf_counter() - started
    return orientation


def _present(cycle: Cycle, memory: Memory, seen: Situation) -> list[Sensed]:
    found = []
    for n, entry in enumerate(cycle.entries):
        try:
            if entry.kind in ("percept", "inner") and (sensed := memory.sense(cycle, n)):
                found.append(sensed)
        except Fault as fault:
            raise fault.at(*place(seen, n)) from None
    return found


def _arose(sensed: Sensed) -> Handle:
    return sensed.handle


def _facts(visible: list[Sensed], slots: Slots) -> list[Row]:
    terms = slots.terms
    return [slots.close(s.atom) if s.inner else (s.atom[0], terms[s.handle], *s.atom[2:]) for s in visible]
