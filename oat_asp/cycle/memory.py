"""What an agent carries from one cycle to the next: its history, and what stands."""

from __future__ import annotations

from collections.abc import Callable
from typing import cast

from oat_asp.asp.terms import unify
from oat_asp.cycle.history import History
from oat_asp.cycle.sensed import Sensed, Standing, situation_handle
from oat_asp.cycle.slots import handles_in
from oat_asp.cycle.to_terms import ToTerms
from oat_asp.cycle.unseen import UnseenStanding
from oat_asp.errors import Fault
from oat_asp.notation.values import Ref, members, references
from oat_asp.solver.exchange import Outline
from oat_asp.solver.schema import Key
from oat_asp.solver.vocabulary import CONTEXT
from oat_asp.stream import setbacks
from oat_asp.stream.record import Cycle, Handle, OpenTerm
from oat_asp.stream.store import Stream


class Memory:
    """The state of an agent once the cycle `after` is over, rebuilt from the stream."""

    def __init__(
        self, outline: Outline, stream: Stream, after: int, warn: Callable[[str], None] = lambda text: None
    ) -> None:
        self.outline = outline
        self.schema, self.senses, self.stream, self.warn = outline.schema, outline.senses, stream, warn
        self.current: Cycle | None = None
        self.percepts = ToTerms(self.schema, self.handle)
        self.own = ToTerms(self.schema, self.handle, own=True)
        self.derivable = {head[0] for rule in outline.derivers for head in rule.heads()}
        self.derivable |= {*self.schema.standing} if ("was", 1) in self.senses.read else set()
        self.contextual = bool(self.senses.read & CONTEXT)
        self._looks_back = bool(self.contextual or self.senses.past or self.senses.did)
        self._load(after)

    def _load(self, after: int) -> None:
        stream = self.stream
        self._time_of = setbacks.Setbacks(stream.notes(setbacks.NOTE), after).time_of
        self.history = History(self.outline, self._time_of)
        self.standing: dict[str, Standing] = {}
        # The ids of the standing propositions with each key, and with each type and roles.
        self.holders: dict[OpenTerm, list[str]] = {}
        self.equals: dict[OpenTerm, list[str]] = {}
        self.unseen = UnseenStanding(self.schema)
        self.previous = stream.cycle(after)
        if self._looks_back:
            self.history.load(stream, after, self._kept)
        for id in self.unseen.sort_out(filter(None, map(stream.get, stream.standing(after)))):
            if sensed := self.recall(id):
                self._stand(sensed, stream.concerning(id, after) if self._looks_back else [])
            elif proposition := stream.get(id):
                self.unseen.add_unfit(proposition)

    def handle(self, reference: Ref) -> Handle:
        """What a resolved reference is to the rules."""
        id, current = reference.id, self.current
        if not reference.dangling:
            situation, _, name = id.rpartition(".")
            if current and situation == current.situation and (place := current.place(name)) is not None:
                return current.handle(place)
            if found := self.stream.locate(id):
                return found[0].handle(found[1])
            if cycle := current if current and id == current.situation else self.stream.situation(id):
                return situation_handle(cycle)
        return Handle("lost", 0, 0, id)

    def sense(self, cycle: Cycle, place: int) -> Sensed | None:
        """An entry as rules see it, or None if they don't."""
        entry = cycle.entries[place]
        kind = entry.proposition.type
        own_record = entry.kind in ("option", "decision")
        forged = entry.kind == "percept" and kind in self.schema.private
        if entry.kind == "action":
            atom: OpenTerm = ("did", cycle.handle(place), entry.term)
        elif kind not in self.schema.types or own_record or forged:
            return None
        else:
            to_terms = self.own if entry.kind == "derived" else self.percepts
            atom = to_terms.atom(entry.proposition, cycle.handle(place))
        return Sensed(entry, atom[1], cycle.situation, self._time_of(cycle), atom, handles_in(atom[2:], []))

    def recall(self, id: str) -> Sensed | None:
        found = self.stream.locate(id)
        return self._earlier(*found) if found else None

    def keys(self, sensed: Sensed) -> list[tuple[str, Key, OpenTerm]]:
        kind = sensed.atom[0]
        roles = [role.name for role in self.schema.types[kind]]
        return [
            (kind, key, tuple([sensed.atom[2 + roles.index(role)] for role in key]))
            for key in self.schema.standing.get(kind, ())
        ]

    def remember(self, cycle: Cycle) -> None:
        """Takes in a finished cycle."""
        before, self.previous, self.current = self.previous, cycle, None
        if before and cycle.time < before.time - setbacks.LEAST:
            self._load(cycle.number)
            return
        kept = self._kept(cycle) if self._looks_back else []
        self.history.add(cycle, kept)
        for id in cycle.began:
            if sensed := self.recall(id):
                self._stand(sensed, [])
        for id in cycle.ended:
            if id in self.standing:
                self._end(id)
            else:
                self.unseen.remove(id)
        for sensed in kept if self.standing else ():
            if sensed.entry.kind == "action":
                for ground in members(sensed.entry.proposition.get("about")):
                    if isinstance(ground, Ref) and ground.id in self.standing:
                        self.standing[ground.id].keeps.append(sensed)
                        self.history.hold([sensed])

    def _stand(self, sensed: Sensed, actions: list[str]) -> None:
        keeps = []
        if self._looks_back:
            ids = [ref.id for ref in references(sensed.entry.proposition) if not ref.dangling]
            keeps = [sensed, *filter(None, map(self.recall, [*ids, *actions]))]
        self.history.hold(keeps)
        id, keys = sensed.handle.label, self.keys(sensed)
        self.standing[id] = Standing(sensed, keys, keeps)
        self.history.note(id)
        for index, key in self._filed(self.standing[id]):
            index[key] = [*index.get(key, ()), id]

    def _end(self, id: str) -> None:
        ended = self.standing.pop(id)
        self.history.release(ended.keeps)
        self.history.note(id)
        for index, key in self._filed(ended):
            if others := [each for each in index.pop(key) if each != id]:
                index[key] = others

    def _filed(self, standing: Standing) -> list[tuple[dict[OpenTerm, list[str]], OpenTerm]]:
        atom = standing.sensed.atom
        found = [(self.holders, key) for key in dict.fromkeys(standing.keys)]
        return [*found, (self.equals, (atom[0], *atom[2:]))] if atom[0] in self.derivable else found

    def _kept(self, cycle: Cycle) -> list[Sensed]:
        found = (self._earlier(cycle, place) for place, entry in enumerate(cycle.entries) if entry.lifted)
        return [sensed for sensed in found if sensed and (sensed.wanted or self.contextual)]

    def _earlier(self, cycle: Cycle, place: int) -> Sensed | None:
        try:
            sensed = self.sense(cycle, place)
        except Fault as fault:
            self.warn(f"warning: {cycle.handle(place).label} no longer fits its declared type: {fault.cause}")
            return None
        if sensed and sensed.entry.kind == "action":
            sensed.wanted = any(unify(pattern, sensed.atom[2]) for pattern in self.senses.did)
        elif sensed:
            ages = [ago for pattern, ago in self.senses.past if unify(pattern, sensed.atom)]
            sensed.wanted = any(type(ago) is not int for ago in ages) or frozenset(cast(list[int], ages))
        return sensed
