"""What an agent's later cycles can depend on, so that a search follows only one path to each state."""

from __future__ import annotations

from collections.abc import Hashable, Iterable

from oat_asp.asp.terms import ANY
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.notation.values import references
from oat_asp.solver.properties.vocabulary import TRANSCRIPT
from oat_asp.stream.chains import walk
from oat_asp.stream.record import Cycle, Handle, OpenTerm
from oat_asp.tools.scenarios.monitor import Monitor
from oat_asp.tools.verify.world import World


def state_of(world: World, cycles: int) -> Hashable:
    """Equal for two paths only if no later step, in a run of so many cycles, can tell them apart."""
    loop = world.loops.get("")
    if loop is None or loop.previous is None or not can_merge(world):
        return world.path
    return _State(loop, loop.previous, world.monitors.get(""), cycles).key()


def can_merge(world: World) -> bool:
    """Sensors, societies and extensions with hooks keep state that cannot be seen from here."""
    loop, monitor = world.loops.get(""), world.monitors.get("")
    if loop is None or loop.sensors or (monitor and TRANSCRIPT in monitor.read):
        return False
    return all(each is monitor or type(each) is Extension for each in loop.extensions)


class _State:
    """Ids are replaced by their rank, and times and cycles count back from the last, if rules read them."""

    def __init__(self, loop: Loop, last: Cycle, monitor: Monitor | None, cycles: int) -> None:
        self.loop, self.last = loop, last
        senses = loop.memory.senses
        self.read = senses.read | (monitor.read if monitor else set())
        self.forgets = loop.schema.memory < cycles
        agos = [ago for _, ago in senses.past]
        agos += [atom[2] for atom in monitor.properties.reads if atom[0] == "past"] if monitor else []
        self.counts_past = any(ago != ANY for ago in agos)
        self.wanted = {
            id
            for id, each in loop.memory.history.visible.items()
            if senses.browses
            or each.wanted is True
            or max(each.wanted or [0]) > last.number - each.handle.cycle
        }
        self.recalled = {each.handle.label for each in monitor.recalled()} if monitor else set()
        self.standing = set(loop.stream.standing(last.number))
        self.pending = {id: loop.stream.outcome(id) for id in last.dispatched if self._heeds_results()}

    def _heeds_results(self) -> bool:
        return (
            ("action_result", 4) in self.read or ("past", 2) in self.read or self.loop.memory.senses.browses
        )

    def key(self) -> Hashable:
        stream = self.loop.stream

        def onward(id: str) -> Iterable[str] | None:
            return [each.id for each in references(found)] if (found := stream.get(id)) else None

        ids = walk({*self.wanted, *self.recalled, *self.standing, *self.pending}, onward)
        located = sorted(filter(None, map(stream.locate, ids)), key=lambda each: (each[0].number, each[1]))
        self.ranks = {cycle.handle(place).label: rank for rank, (cycle, place) in enumerate(located)}
        first = max(self.last.number - self.loop.schema.memory, 1)
        window = map(stream.cycle, range(first, self.last.number)) if self._ages_expire() else ()
        times = tuple(self.last.time - cycle.time for cycle in window if cycle)
        return times, *(self._item(*each) for each in located)

    def _ages_expire(self) -> bool:
        return self.forgets and bool(self.loop.memory.senses.reaches)

    def _item(self, cycle: Cycle, place: int) -> Hashable:
        id, entry, memory = cycle.handle(place).label, cycle.entries[place], self.loop.memory
        roles = id in self.wanted, id in self.recalled, id in self.standing, id in memory.history.visible
        sensed = memory.sense(cycle, place) if any(roles[:3]) or ("_oat_mentions", 2) in self.read else None
        is_counted = self.forgets or ("in", 2) in self.read or (self.counts_past and entry.kind != "action")
        links = [
            (role, self.ranks.get(each.id))
            for role, value in entry.proposition.roles
            for each in references(value)
        ]
        return (
            entry.proposition.type,
            entry.kind,
            roles,
            sensed and self._renamed(sensed.atom),
            tuple(links),
            self.pending.get(id),
            self.last.time - cycle.time if ("age", 2) in self.read else None,
            self.last.number - cycle.number if is_counted else None,
        )

    def _renamed(self, term: OpenTerm) -> OpenTerm:
        if type(term) is Handle:
            name = self.last.number - term.cycle if term.kind == "situation" else self.ranks.get(term.label)
            inner = tuple(map(self._renamed, term.members))
            return None, term.kind, inner or (term.label if name is None else name)
        return tuple(map(self._renamed, term)) if type(term) is tuple else term
