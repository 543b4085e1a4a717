"""What an agent carries from one cycle to the next: its history, and what stands."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import cast

from oat_asp.asp.terms import ANY, Term, is_open, name_of, unify
from oat_asp.cycle.history import History
from oat_asp.cycle.sensed import Sensed, Standing, situation_handle
from oat_asp.cycle.slots import handles_in
from oat_asp.cycle.to_terms import ToTerms
from oat_asp.cycle.unseen import UnseenStanding
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, members, references
from oat_asp.solver.exchange import Outline
from oat_asp.solver.schema import Key, Role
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
        # The patterns that can match an action, and a proposition, by its type. Those under None match any.
        self._did = _by_type([(pattern, ANY) for pattern in self.senses.did])
        self._past = _by_type(self.senses.past)
        # The types whose percepts concern no cycle but their own, and have no facts but their atom.
        tagged = (
            self.contextual
            or None in self._past
            or self.senses.read & {("_oat_given", 1), ("_oat_percept", 1)}
        )
        lasting = {*self.schema.standing, *self.schema.private, *self._past}
        self.passing = set() if tagged else self.schema.types.keys() - lasting
        self._keys = {
            kind: [(key, _values_of(key, self.schema.types[kind])) for key in keys]
            for kind, keys in self.schema.standing.items()
        }
        self._sensing: Cycle | None = None
        self._sensed: dict[int, tuple[Proposition, Sensed]] = {}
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
        self.previous, self._sensing = stream.cycle(after), None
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
            if known := self.history.visible.get(id):
                return known.handle
            if found := self.stream.locate(id):
                return found[0].handle(found[1])
            if cycle := current if current and id == current.situation else self.stream.situation(id):
                return situation_handle(cycle)
        return Handle("lost", 0, 0, id)

    def sense(self, cycle: Cycle, place: int) -> Sensed | None:
        """An entry as rules see it, or None if they don't."""
        entry = cycle.entries[place]
        if cycle is self.current and cycle is not self._sensing:
            self._sensing, self._sensed = cycle, {}
        known = self._sensed if cycle is self._sensing else {}
        if place in known and known[place][0] is entry.proposition:
            return known[place][1]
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
        sensed = Sensed(entry, atom[1], cycle.situation, self._time_of(cycle), atom, handles_in(atom[2:], []))
        known[place] = entry.proposition, sensed
        return sensed

    def recall(self, id: str) -> Sensed | None:
        if known := self.history.visible.get(id):
            return known
        found = self.stream.locate(id)
        return self._earlier(*found) if found else None

    def keys(self, sensed: Sensed) -> list[tuple[str, Key, OpenTerm]]:
        atom = sensed.atom
        return [(atom[0], key, values(atom)) for key, values in self._keys.get(atom[0], ())]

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
        every = self.contextual or None in self._past
        found = [
            self._earlier(cycle, place)
            for place, entry in enumerate(cycle.entries)
            if entry.lifted and (every or entry.kind == "action" or entry.proposition.type in self._past)
        ]
        return [sensed for sensed in found if sensed and (sensed.wanted or self.contextual)]

    def _earlier(self, cycle: Cycle, place: int) -> Sensed | None:
        try:
            sensed = self.sense(cycle, place)
        except Fault as fault:
            self.warn(f"warning: {cycle.handle(place).label} no longer fits its declared type: {fault.cause}")
            return None
        if sensed:
            term, patterns = (
                (sensed.atom[2], self._did) if sensed.entry.kind == "action" else (sensed.atom, self._past)
            )
            able = [*patterns.get(term[0] if type(term) is tuple else "", ()), *patterns.get(None, ())]
            ages = [ago for pattern, ago in able if pattern is None or unify(pattern, term)]
            sensed.wanted = any(type(ago) is not int for ago in ages) or frozenset(cast(list[int], ages))
        return sensed


def _by_type(patterns: Iterable[tuple[Term, Term]]) -> dict[str | None, list[tuple[Term | None, Term]]]:
    """Patterns with their ages in cycles. One that fits anything becomes None."""
    found: dict[str | None, dict[tuple[Term | None, Term], None]] = {}
    for pattern, ago in patterns:
        kind = name_of(pattern) if type(pattern) is tuple else None
        found.setdefault(kind, {})[
            None if is_open(pattern) else pattern, ago if type(ago) is int else ANY
        ] = None
    return {kind: list(each) for kind, each in found.items()}


def _values_of(key: Key, roles: Sequence[Role]) -> Callable[[OpenTerm], OpenTerm]:
    """A function from an atom to the values of a key's roles."""
    names = [role.name for role in roles]
    return itemgetter(0, *(2 + names.index(name) for name in key))
