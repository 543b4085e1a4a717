"""Lifts the propositions that rules derived, and works out what stands afterwards."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import cast

from msgspec.json import encode
from msgspec.structs import replace

from oat_asp.asp.terms import NONE, Function, Row, Term, Var, in_order, show, unify
from oat_asp.cycle.from_terms import FromTerms
from oat_asp.cycle.observe import fresh_names
from oat_asp.cycle.orient import Orientation
from oat_asp.cycle.slots import Slots
from oat_asp.cycle.to_terms import ToTerms
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Ref, Value, map_roles, references
from oat_asp.solver.datalog.lasting import SLOT_NAMES
from oat_asp.solver.exchange import Answer
from oat_asp.stream.record import Cycle, Entry, Handle, OpenTerm

_FEW_REPORTS = 500


class _Opened(dict[OpenTerm, OpenTerm]):
    """Terms with ids where they have slots and names, each worked out once. `lost` are unlifted percepts."""

    def __init__(self, slots: Slots, names: dict[Term, Handle], same: Mapping[Term, Term]) -> None:
        self._slots, self._names, self._same = slots, names, same
        self.lost: dict[Handle, Handle] = {}

    def __missing__(self, term: OpenTerm) -> OpenTerm:
        opened = term
        if type(term) is tuple and len(term) > 1:
            slot = term if term[0] in SLOT_NAMES else self._same.get(term) if self._same else None
            if found := self._slots.handle(slot) if slot else self._names.get(term):
                opened = self.lost.get(found, found)
            elif (parts := tuple(map(self.__getitem__, term))) != term:
                opened = parts
        self[term] = opened
        return opened


class Derived:
    """`names` maps each name that the rules gave a new proposition to its id."""

    def __init__(
        self, cycle: Cycle, answer: Answer, orientation: Orientation, slots: Slots | None = None
    ) -> None:
        self.cycle, self.answer, self.orientation = cycle, answer, orientation
        self.memory, self.outline = orientation.memory, orientation.memory.outline
        self.slots = orientation.slots if slots is None else slots
        self.names: dict[Term, Handle] = {}
        self.from_terms = FromTerms(self.outline.schema, self._members)
        self._sets: dict[OpenTerm, list[OpenTerm]] | None = None
        self._opened = _Opened(self.slots, self.names, answer.same)

    def open(self, term: Term | None) -> OpenTerm:
        """The term with ids where it has slots and names."""
        return self._opened[term]

    def open_all(self, terms: Iterable[Term | None]) -> tuple[OpenTerm, ...]:
        return tuple(map(self._opened.__getitem__, terms))

    def all_names(self) -> dict[Term, Handle]:
        """`names`, and those under which a standing proposition was derived again."""
        return {name: self.slots.open(id) for name, id in self.answer.same.items()} | self.names

    def reports(self) -> list[OpenTerm]:
        """The reported atoms, opened. A few come in term order, and many in the order of their JSON."""
        if len(atoms := self.answer.reports) <= _FEW_REPORTS:
            return list(map(self.open_all, in_order(atoms)))
        marks = [
            encode(name) for name in {*SLOT_NAMES, *(cast(Function, each)[0] for each in self.all_names())}
        ]
        found: list[OpenTerm] = []
        for _, group in groupby(atoms, len):
            columns = list(zip(*group, strict=True))
            named = (any(map(encode(column).__contains__, marks)) for column in columns)
            found += zip(
                *(self.open_all(c) if n else c for c, n in zip(columns, named, strict=True)), strict=True
            )
        return sorted(found, key=encode)

    def _renamed(self) -> None:
        """Forgets what rested on the names."""
        self._sets = None
        self._opened.clear()

    def lift(self) -> None:
        cycle, atoms = self.cycle, self.answer.atoms
        if not self.answer.derived and "unlifted" not in atoms:
            self._update_standing()
            return
        grounds = {told[1] for _, told in atoms.get("_oat_told", ()) if told[0] == "about"}
        unlifted = {term for (term,) in atoms.get("unlifted", ())} - grounds
        self._keep_out(set(filter(None, map(self.slots.handle, unlifted))))
        derived = [(phase, atom) for phase, atom in self.answer.derived if atom[1] not in self.answer.same]
        self.names |= {a[1]: Handle("lost", 0, 0, f"unlifted_{a[0]}") for _, a in derived if a[1] in unlifted}
        derived = self._not_yet_standing([each for each in derived if each[1][1] not in unlifted])
        derived = self._grounds_first(derived)
        fresh = fresh_names("e", {entry.proposition.name for entry in cycle.entries})
        start = len(cycle.entries)
        labels = [next(fresh) for _ in derived]
        final = {
            self.names[atom[1]]: Handle("id", cycle.number, start + n, f"{cycle.situation}.{labels[n]}")
            for n, (_, atom) in enumerate(derived)
        }
        self.names |= {name: final[handle] for name, handle in self.names.items() if handle in final}
        self._renamed()
        for label, (phase, atom) in zip(labels, derived, strict=True):
            proposition = replace(self._proposition(atom), name=label, situation=cycle.situation)
            cycle.entries.append(
                Entry(proposition, "derived", phase, tuple(map(self.open, cast(Function, atom[1]))))
            )
        self._update_standing()

    def _grounds_first(self, derived: list[tuple[str, Row]]) -> list[tuple[str, Row]]:
        """Orders a phase's propositions so that each follows those that it refers to."""
        if len(derived) < 2:
            return derived
        self._renamed()
        waiting = {self.names[atom[1]].label: (phase, atom) for phase, atom in derived}
        ordered = []
        for first in list(waiting):
            path = [first]
            opened: dict[str, tuple[str, Row]] = {}
            while path:
                if each := waiting.pop(path[-1], None):
                    opened[path[-1]] = each
                    ids = [ref.id for ref in references(self._proposition(each[1]))]
                    path += [id for id in reversed(ids) if id in waiting and waiting[id][0] == each[0]]
                elif each := opened.pop(path.pop(), None):
                    ordered.append(each)
        return ordered

    def _proposition(self, atom: Row) -> Proposition:
        return self.from_terms.proposition((atom[0], *map(self.open, atom[2:])))

    def _members(self, handle: OpenTerm) -> Sequence[OpenTerm] | None:
        if self._sets is None:
            self._sets = defaultdict(list)
            for owner, member in self.answer.atoms.get("member", ()):
                self._sets[self.open(owner)].append(self.open(member))
        if handle in self._sets:
            return self._sets[handle]
        return (
            ()
            if any(type(each) is not Var and unify(each, handle) for each in self.outline.built_sets)
            else None
        )

    def _keep_out(self, handles: set[Handle]) -> None:
        """Marks this cycle's unlifted percepts. References to them dangle."""
        cycle = self.cycle
        for handle in handles:
            if handle.kind == "id" and handle.cycle == cycle.number:
                cycle.entries[handle.place].lifted = False
                self._opened.lost[handle] = Handle("lost", 0, 0, handle.label)
        gone = {handle.label for handle in self._opened.lost}

        def cut(value: Value) -> Value:
            return Ref(value.id, dangling=True) if isinstance(value, Ref) and value.id in gone else value

        for entry in cycle.entries if gone else ():
            if any(reference.id in gone for reference in references(entry.proposition)):
                entry.proposition = map_roles(entry.proposition, cut)

    def check(self) -> None:
        """Raises Fault for a derived proposition that cannot be lifted."""
        seen: dict[Term, Term] = {}
        for _, atom in self.answer.derived:
            name = atom[1]
            if type(name) is not tuple or len(name) == 1 or name[0] in SLOT_NAMES:
                cause = f"its first argument must be a compound term that names it, such as {atom[0]}_of(Id)"
                raise self._fault(atom, cause)
            if name in seen:
                cause = f"{show(seen[name])} has the same name; a name must be unique in its cycle"
                raise self._fault(atom, cause)
            seen[name] = atom
            for role, value in zip(self.outline.schema.types[str(atom[0])], atom[2:], strict=True):
                if role.kind == "number" and type(value) is not int and not (role.optional and value == NONE):
                    raise self._fault(atom, f"its role {role.name} must be a number")

    def _fault(self, atom: Row, cause: str) -> Fault:
        rule = next(
            (r for r in reversed(self.outline.derivers) if any(unify(h, atom) for h in r.heads())), None
        )
        return Fault(f"{show(atom)}: {cause}", *((rule.file, rule.line) if rule else ()))

    def _not_yet_standing(self, derived: list[tuple[str, Row]]) -> list[tuple[str, Row]]:
        """Gives each a provisional id, and drops those whose roles equal a standing proposition's."""
        provisional = {atom[1]: Handle("id", -1, n, f"\0{n}") for n, (_, atom) in enumerate(derived)}
        self.names |= provisional
        schema, memory = self.outline.schema, self.memory
        known = {handle.label: handle for handle in provisional.values()}
        to_terms = ToTerms(schema, lambda ref: known.get(ref.id) or memory.handle(ref), own=True)
        size = 0 if any(atom[0] in schema.standing for _, atom in derived) else len(derived)
        while size != len(derived):
            size = len(derived)
            self._renamed()
            same = {
                (each.atom[0], *each.atom[2:]): each.handle
                for each in self.orientation.sensed
                if each.entry.lifted and each.atom[0] in schema.standing
            }
            for _, atom in derived:
                if atom[0] in schema.standing:
                    roles = (atom[0], *to_terms.roles(self._proposition(atom)))
                    old = provisional[atom[1]]
                    new = same.setdefault(roles, self._standing_with(roles) or old)
                    if new != old:
                        self.names |= {name: new for name, id in self.names.items() if id == old}
                        self._opened.clear()
            derived = [each for each in derived if self.names[each[1][1]] == provisional[each[1][1]]]
        return derived

    def _standing_with(self, roles: OpenTerm) -> Handle | None:
        """The latest proposition that stands with this type and these roles."""
        ids = [id for id in self.memory.equals.get(roles, ()) if id not in self.orientation.replaced]
        return self.memory.standing[ids[-1]].sensed.handle if ids else None

    def _update_standing(self) -> None:
        cycle, memory, kinds = self.cycle, self.memory, self.outline.schema.standing
        if not kinds:
            return
        named = (self.open(term) for (term,) in self.answer.atoms.get("ended", ()))
        ended = {*self.orientation.replaced, *(term.label for term in named if type(term) is Handle)}
        holders: dict[OpenTerm, list[str]] = {}
        began = []
        for place, entry in enumerate(cycle.entries):
            if entry.lifted and entry.proposition.type in kinds and (sensed := memory.sense(cycle, place)):
                began.append(sensed.handle.label)
                for key in memory.keys(sensed):
                    ended.update(holders.get(key) or memory.holders.get(key, ()))
                    holders[key] = [sensed.handle.label]
        cycle.began = [id for id in began if id not in ended]
        over = sorted(memory.standing[id].sensed.handle for id in ended if id in memory.standing)
        cycle.ended = [handle.label for handle in over] + memory.unseen.ended_by(cycle)
