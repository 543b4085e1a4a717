"""Orient: sets a cycle's percepts among what stands and what is remembered, as facts for the rules."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import groupby
from operator import attrgetter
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

_SENSED = ("percept", "inner")
_RUN = 4


class Orientation:
    """A cycle as the rules will see it. `problem` states all of it; `ChangeFeed` gives its changes.

    `sensed` are its percepts, but for those that are `passing`: these concern this cycle alone, and are kept
    by type, as their places and a column of terms for each role. `replaced` are the ids of the standing
    propositions that the percepts end.
    """

    def __init__(self, cycle: Cycle, memory: Memory, settings: Settings, seen: Situation) -> None:
        started = perf_counter()
        self.cycle, self.memory, self.settings = cycle, memory, settings
        self._seen = seen
        self.passing: list[tuple[str, range, list[Iterable[OpenTerm]]]] = []
        self.sensed = present = self._sense(
            self._set_apart() if memory.passing else range(len(cycle.entries))
        )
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
        self.seconds = perf_counter() - started

    @property
    def exceptions(self) -> list[str]:
        """The ids that this cycle sees otherwise than memory holds them."""
        return [*self._dropped, *self._recalled, *self._released]

    @property
    def lasting(self) -> list[Sensed]:
        """The percepts that bring facts of the kinds that last from cycle to cycle."""
        memory = self.memory
        if memory.contextual or ("_oat_given", 1) in memory.senses.read:
            return self.sensed
        return [each for each in self.sensed if each.inner or each.atom[0] in memory.schema.standing]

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

    def _set_apart(self) -> list[int]:
        """Fills in `passing`, from the runs of percepts of one type. Returns the places of the others."""
        entries, start = self.cycle.entries, 0
        others: list[int] = []
        for kind, group in groupby(map(attrgetter("proposition"), entries), attrgetter("type")):
            places = range(start, start := start + len(run := list(group)))
            many = len(run) >= _RUN and kind in self.memory.passing and entries[start - 1].kind in _SENSED
            if many and (columns := self.memory.percepts.columns(kind, run)) is not None:
                self.passing.append((kind, places, columns))
            else:
                others += places
        return others

    def _sense(self, places: Iterable[int]) -> list[Sensed]:
        found, cycle = [], self.cycle
        for n in places:
            try:
                if cycle.entries[n].kind in _SENSED and (sensed := self.memory.sense(cycle, n)):
                    found.append(sensed)
            except Fault as fault:
                raise fault.at(*place(self._seen, n)) from None
        return found

    @cached_property
    def _whole(self) -> tuple[tuple[Row, ...], Slots]:
        cycle, memory = self.cycle, self.memory
        present = self._sense(range(len(cycle.entries))) if self.passing else self.sensed
        now = [*present, *filter(None, map(self.standing, memory.standing))]
        earlier = sorted(
            filter(None, map(self.earlier, {*memory.history.visible, *self._recalled})),
            key=attrgetter("handle"),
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
    memory.current = cycle
    return Orientation(cycle, memory, settings, seen or cycle.raw)


def _facts(visible: list[Sensed], slots: Slots) -> list[Row]:
    terms = slots.terms
    return [slots.close(s.atom) if s.inner else (s.atom[0], terms[s.handle], *s.atom[2:]) for s in visible]
