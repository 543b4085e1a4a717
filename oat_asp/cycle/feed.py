"""Tells the Datalog engine what has changed since its last cycle, in the form that `lasting.py` describes."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

from oat_asp.asp.terms import Row, Signature
from oat_asp.cycle.context import context_of, moment
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.orient import Orientation
from oat_asp.cycle.sensed import Sensed
from oat_asp.cycle.slots import LastingSlots, first_id, handles_in
from oat_asp.cycle.to_terms import contents
from oat_asp.solver.datalog.evaluation import Evaluation
from oat_asp.solver.datalog.lasting import JUST_NOW, Ages
from oat_asp.solver.datalog.network import grouped
from oat_asp.solver.datalog.table import Rows
from oat_asp.stream.record import Handle, OpenTerm

# How the rules see one id: as a percept of this cycle, as standing, and as history.
_View = tuple[Sensed | None, Sensed | None, Sensed | None]
_UNSEEN: _View = None, None, None


class _Given(NamedTuple):
    """The facts for one id: those that `depend` on how it is seen, and its `context`, which does not."""

    view: _View
    sensed: Sensed
    depend: list[Row]
    context: list[Row]


class ChangeFeed:
    """Remembers the facts that it gave for each id. It can follow any memory of the same rules."""

    def __init__(self, evaluation: Evaluation) -> None:
        self.slots = LastingSlots()
        self._inlet = evaluation.inlet
        self._given: dict[str, _Given] = {}
        self._facts: tuple[list[OpenTerm], list[Row]] = [], []
        self._changed: set[str] = set()
        self._ages = Ages(evaluation.compiled.limits) if evaluation.compiled.limits else None
        self._inlet.change([("#aged", JUST_NOW, 0)], ())

    def give(self, orientation: Orientation) -> None:
        cycle, memory = orientation.cycle, orientation.memory
        self.slots.begin(cycle, self._inlet.held)
        added: list[Row] = []
        removed: list[Row] = []
        self._follow(orientation, added, removed)
        if cycle.facts != self._facts[0]:
            removed += self._facts[1]
            atoms = [*cycle.facts, *_contents(handles_in(cycle.facts, []), memory)]
            self._facts = cycle.facts[:], list(map(self.slots.close, atoms))
            added += self._facts[1]
        if added or removed:
            self._inlet.change(added, removed)
        self._inlet.give(self._passing(orientation))

    def _follow(self, orientation: Orientation, added: list[Row], removed: list[Row]) -> None:
        """Finds the facts that come and go with each id that may be seen otherwise than it was."""
        memory, given = orientation.memory, self._given
        ids, history = self._changed, memory.history
        if history.changed is not ids:
            ids = {*given, *history.visible, *memory.standing}
        present = {each.handle.label: each for each in orientation.lasting}
        # What is so for this cycle alone is looked at again in the next.
        self._changed = history.changed = {*present, *orientation.exceptions}
        came, went = [], []
        for id in ids | self._changed:
            view = present.get(id), orientation.standing(id), orientation.earlier(id)
            old = given.get(id)
            if view == (old.view if old else _UNSEEN):
                continue
            sensed = view[0] or view[1] or view[2]
            kept = old.context if old and old.sensed is sensed else None
            if old:
                removed += given.pop(id).depend
                if kept is None:
                    removed += old.context
                    went.append(old.sensed.time)
            if sensed:
                if kept is None:
                    added += (kept := self._context(sensed, memory))
                    came.append(sensed.time)
                given[id] = _Given(view, sensed, rows := self._rows(view, sensed, memory), kept)
                added += rows
        if self._ages:
            self._ages.advance(orientation.cycle.time, came, went, added, removed)

    def _rows(self, view: _View, sensed: Sensed, memory: Memory) -> list[Row]:
        present, standing, earlier = view
        stands = standing or (present and sensed.atom[0] in memory.schema.standing)
        close, rows = self.slots.close, []
        if (present or standing) and ("_oat_given", 1) in memory.senses.read:
            rows.append(("_oat_given", close(sensed.handle)))
        if stands or (earlier and earlier.wanted):
            atom = (
                close(sensed.atom)
                if sensed.inner
                else (sensed.atom[0], close(sensed.handle), *sensed.atom[2:])
            )
            if stands:
                rows.append(atom)
            if standing and atom[0] in memory.derivable:
                rows.append(("_oat_stands", atom))
            if earlier and earlier.wanted:
                rows.append(atom if sensed.entry.kind == "action" else ("past", atom, sensed.handle.cycle))
        if sensed.inner and (present or standing or sensed.wanted):
            rows += map(close, _contents(sensed.inner, memory))
        return rows

    def _context(self, sensed: Sensed, memory: Memory) -> list[Row]:
        if not memory.contextual:
            return []
        rows = list(map(self.slots.close, context_of(sensed, memory)))
        if ("age", 2) in memory.senses.read:
            rows.append(("#born", self.slots.close(sensed.handle), sensed.time))
        return rows

    def _passing(self, orientation: Orientation) -> dict[Signature, Rows]:
        """The facts of this cycle alone: percepts that do not stand, and the clock."""
        cycle, memory, close = orientation.cycle, orientation.memory, self.slots.close
        first, standing = first_id(cycle), memory.schema.standing
        atoms: list[Row] = [("#cycle", cycle.number), ("#time", cycle.time), ("_oat_first_percept", first)]
        atoms += map(close, moment(cycle, memory))
        atoms += [
            close(each.atom)
            if each.inner
            else (each.atom[0], ("_oat_id", first + each.handle.place), *each.atom[2:])
            for each in orientation.sensed
            if each.atom[0] not in standing
        ]
        if ("_oat_percept", 1) in memory.senses.read:
            percepts = (each for each in orientation.sensed if each.entry.kind == "percept")
            atoms += [("_oat_percept", close(each.handle)) for each in percepts]
        groups = grouped(atoms)
        for kind, places, columns in orientation.passing:
            ids = zip(repeat("_oat_id"), range(first + places.start, first + places.stop))
            groups.setdefault((kind, len(columns) + 1), set()).update(zip(repeat(kind), ids, *columns))
        return groups


def feed_of(evaluation: Evaluation) -> ChangeFeed:
    if not isinstance(evaluation.fed_by, ChangeFeed):
        evaluation.fed_by = ChangeFeed(evaluation)
    return evaluation.fed_by


def _contents(handles: Iterable[Handle], memory: Memory) -> list[OpenTerm]:
    return [atom for each in handles if each.members for atom in contents(each, memory.schema.reads_data)]
