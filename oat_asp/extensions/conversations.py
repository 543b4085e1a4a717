"""Finds a closed conversation's last turns when speech names it, and keeps the payloads that moves carry."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from attrs import frozen

from oat_asp.asp.terms import NONE
from oat_asp.conversations.payloads import notes_for
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.stream.record import Cycle, OpenTerm
from oat_asp.stream.store import Stream

_NOTE = "conversation 1 "
_MOVE_ROLES = 9


@frozen
class Conversations(Extension):
    """The store's notes index each closed conversation by its name, and the latest by party and task."""

    loop: Loop

    def prepare(self, cycle: Cycle) -> None:
        memory = self.loop.memory
        notes = (self.loop.stream.note(key) for key in dict.fromkeys(self._named(cycle)))
        for id in dict.fromkeys(id for note in notes if note for id in json.loads(note[1])):
            if turn := memory.recall(id):
                _, _, thread, _, stage, (_, led, followed), mandate, _ = turn.atom
                cycle.facts.append(("_oat_closed_turn", thread, stage, led, followed, mandate))

    def notes(self, cycle: Cycle) -> Mapping[str, str]:
        memory = self.loop.memory
        ended: dict[OpenTerm, list[str]] = defaultdict(list)
        for id in cycle.ended:
            if id in memory.standing and (atom := memory.standing[id].sensed.atom)[0] == "turn":
                ended[atom[2]].append(id)
        for place, entry in enumerate(cycle.entries if ended else ()):
            if (
                entry.kind == "derived"
                and entry.proposition.type == "turn"
                and (turn := memory.sense(cycle, place))
            ):
                ended.pop(turn.atom[2], None)
        notes = dict(note for percept in cycle.raw.propositions for note in notes_for(percept.get("content")))
        for (_, protocol, opener, other, task, number), ids in ended.items():
            party = other if opener == "Self" else opener
            notes[_key(party, task)] = notes[_key(party, task, protocol, opener, number)] = json.dumps(ids)
        return notes

    def _named(self, cycle: Cycle) -> Iterator[str]:
        for place, entry in enumerate(cycle.entries):
            # A percept that does not fit its type is reported, with its place, when the cycle senses it.
            with suppress(Fault):
                if entry.proposition.type == "speech_act" and (act := self.loop.memory.sense(cycle, place)):
                    _, _, party, _, content, _ = act.atom
                    yield _key(party, *_place(content))


def _place(content: OpenTerm) -> tuple[OpenTerm, ...]:
    """As much of a conversation's name as the content gives."""
    if type(content) is not tuple or content[0] != "move" or len(content) != 1 + _MOVE_ROLES:
        return (content,)
    _, task, _, _, protocol, opener, number, *_ = content
    return (task,) if number == NONE else (task, protocol, opener, number)


def _key(*terms: OpenTerm) -> str:
    return _NOTE + hashlib.sha256(json.dumps(terms).encode()).hexdigest()[:32]


def needs(stream: Stream) -> Iterator[str]:
    """The turns that pruning must keep, since a closed conversation's number is never used again."""
    return (id for _, ids in stream.notes(_NOTE) for id in json.loads(ids))


def attach(loop: Loop) -> Extension:
    return Conversations(loop)
