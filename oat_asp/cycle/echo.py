"""The fast path for input that recurs to an agent with no memory: the earlier record, under new ids.

Such a cycle follows from its percepts alone, so converting, sensing, lifting and packing are all skipped.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable
from time import perf_counter
from typing import Any

from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, SetOf, references
from oat_asp.stream.codec import pack_outcome
from oat_asp.stream.record import Cycle, Entry, Handle

_KEPT_BYTES, _KEPT_HASHES = 2**18, 1024
# They stand for the situation and the cycle in a packed record. Input can hold no NUL.
_NAME, _PACKED_NAME, _NUMBER = "\0", "\\u0000", 7_777_777_777_777

Mover = Callable[[Cycle], Any]


class Echo:
    """A finished cycle that can be filled into a later one."""

    def __init__(self, model: Cycle) -> None:
        self.model = model
        self._entries = [(each, _mover(each.proposition.roles), _mover(each.term)) for each in model.entries]
        self._lists = {name: _mover(tuple(getattr(model, name))) for name in _LISTS}
        self._packed = pack_outcome(self.fill(Cycle(_NUMBER, _NAME, 0, model.raw)))
        # An id can also be spelt out in an utterance or in a set's label, where it would not be changed.
        self.faithful = model.situation not in self._packed and self.packed(model) == pack_outcome(model)

    def fill(self, cycle: Cycle) -> Cycle:
        started, model, situation = perf_counter(), self.model, cycle.situation
        for entry, roles, term in self._entries:
            old = entry.proposition
            new = Proposition(old.type, roles(cycle) if roles else old.roles, old.name, situation)
            cycle.entries.append(
                Entry(new, entry.kind, entry.phase, term(cycle) if term else entry.term, entry.lifted)
            )
        for name, moved in self._lists.items():
            setattr(cycle, name, list(moved(cycle) if moved else getattr(model, name)))
        cycle.revision, cycle.blocked, cycle.reused = model.revision, model.blocked, True
        cycle.timings = {"sense": 0, "rules": 0, "lift": round(perf_counter() - started, 6)}
        return cycle

    def packed(self, cycle: Cycle) -> str:
        return self._packed.replace(_PACKED_NAME, cycle.situation).replace(str(_NUMBER), str(cycle.number))


_LISTS = ("effects", "breaches", "vetoes", "reports")


def _mover(part: Any) -> Mover | None:
    """A function that gives this part of a record with a later cycle's ids, or None if it holds no id."""
    kind = type(part)
    if kind is Ref:
        rest = _after_situation(part.id)
        return None if _is_fixed(part.id) else lambda cycle: Ref(cycle.situation + rest, part.dangling)
    if kind is Handle:
        rest = _after_situation(part.label)
        if part.kind == "set" or _is_fixed(part.label):
            return None
        return lambda cycle: part._replace(cycle=part.cycle and cycle.number, label=cycle.situation + rest)
    if kind is Proposition or kind is SetOf:
        inner = _mover(part.roles if kind is Proposition else part.items)
        if inner is None:
            return None
        return lambda cycle: SetOf(inner(cycle)) if kind is SetOf else Proposition(part.type, inner(cycle))
    pairs = [(each, _mover(each)) for each in part] if isinstance(part, tuple) else []
    if not any(moved for _, moved in pairs):
        return None
    make = getattr(kind, "_make", tuple)
    return lambda cycle: make([moved(cycle) if moved else each for each, moved in pairs])


def _after_situation(id: str) -> str:
    return "".join(id.partition(".")[1:])


def _is_fixed(id: str) -> bool:
    """The stand-in for a derived proposition that was kept out of the stream names no situation."""
    return id.startswith("unlifted_")


class Echoes:
    """The JSON input that has come more than once, converted, with the cycle that it led to."""

    def __init__(self) -> None:
        self._seen: set[int] = set()
        self._situations: dict[bytes, Situation] = {}
        self._echoes: dict[int, Echo | None] = {}
        self._bytes = 0

    def convert(self, percepts: list[Any], convert: Callable[[list[Any]], Situation]) -> Situation:
        try:
            # Unlike equality, this form tells 1 from 1.0 and True, and keeps the order of roles.
            key = marshal.dumps(percepts, 2)
        except ValueError:
            return convert(percepts)
        if known := self._situations.get(key):
            return known
        situation = convert(percepts)
        if hash(key) not in self._seen:
            if len(self._seen) >= _KEPT_HASHES:
                self._seen.clear()
            self._seen.add(hash(key))
        elif not any(each.situation or any(references(each)) for each in situation.propositions):
            self._situations[key], self._echoes[id(situation.propositions)] = situation, None
            self._bytes += len(key) + 200
            while self._bytes > _KEPT_BYTES:
                self._bytes -= len(oldest := next(iter(self._situations))) + 200
                del self._echoes[id(self._situations.pop(oldest).propositions)]
        return situation

    def find(self, situation: Situation) -> Echo | None:
        return None if situation.name else self._echoes.get(id(situation.propositions))

    def learn(self, cycle: Cycle) -> None:
        key = id(cycle.raw.propositions)
        if key in self._echoes and cycle.optimal and not cycle.raw.name and (echo := Echo(cycle)).faithful:
            self._echoes[key] = echo
