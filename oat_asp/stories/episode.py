"""Picks from a stream the episode around one proposition: the chains that mattered, and what followed."""

from __future__ import annotations

from collections.abc import Iterable

from msgspec.structs import replace

from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, references
from oat_asp.solver.vocabulary import PHASES
from oat_asp.stories.files import exact
from oat_asp.stories.form import Event, is_story
from oat_asp.stream.chains import walk
from oat_asp.stream.record import Cycle, Entry
from oat_asp.stream.store import Stream

# An episode holds the nearest this many propositions, and looks this many cycles on for what followed.
MAX_EPISODE = 200
AFTERMATH = 100
_PARTS = {"percept": "percept", "inner": "percept", "action": "deed"}
_CONSEQUENCES = ("outcome", "action_result", "speech_act")


def part_of(entry: Entry) -> str:
    return _PARTS.get(entry.kind, "thought")


def moment(entry: Entry) -> tuple[int, bool]:
    """Sorts a cycle's entries as they happened: what a late phase derives follows that phase's choice."""
    phase = PHASES.index(entry.phase)
    return phase, phase > 1 and entry.kind == "derived"


class Recollector:
    """Reads a stream, and the cycle that is about to join it."""

    def __init__(self, stream: Stream, current: Cycle | None = None) -> None:
        self.stream, self.current = stream, current

    def locate(self, id: str) -> tuple[Cycle, int] | None:
        situation, _, name = id.rpartition(".")
        current = self.current
        place = current.place(name) if current and situation == current.situation else None
        return (current, place) if current and place is not None else self.stream.locate(id)

    def get(self, id: str) -> Proposition | None:
        found = self.locate(id)
        return found[0].entries[found[1]].proposition if found else None

    def latest_subject(self) -> str:
        """The latest outcome, or else the latest thing said, or else the latest thing done."""
        for kind, made in (("outcome", "derived"), ("speak", "action")):
            for _, entry in self.stream.of_type(kind, latest_first=True):
                if entry.kind == made and not is_story(entry.proposition.get("content")):
                    return str(entry.proposition.id)
        for number in range(self.stream.length, 0, -1):
            cycle = self.stream.cycle(number)
            for action in cycle.actions if cycle else ():
                if action.type != "silence":
                    return str(action.id)
        raise Fault(
            "this agent has done nothing to tell of; name a proposition or a cycle", str(self.stream.path)
        )

    def episode(self, subject: str) -> tuple[Event, ...]:
        found: dict[tuple[int, int], Cycle] = {}
        self._gather([subject], found)
        turning = [(c, c.entries[place]) for (_, place), c in found.items()]
        cycles = {c.number: c for c, e in turning if e.proposition.type == "conduct"} or {
            c.number: c for c, _ in turning[:1]
        }
        choices = [
            str(entry.proposition.id)
            for cycle in cycles.values()
            for entry in cycle.entries
            if entry.kind in ("decision", "action") or entry.proposition.type == "conduct"
        ]
        self._gather(choices, found)
        self._gather(self._aftermath(set(choices), min(cycles, default=0)), found)
        told = [(cycle, cycle.entries[place]) for (_, place), cycle in sorted(found.items())]
        return tuple(
            _event(*each) for each in sorted(told, key=lambda each: (each[0].number, moment(each[1])))
        )

    def _gather(self, ids: Iterable[str], found: dict[tuple[int, int], Cycle]) -> None:
        def onward(id: str) -> Iterable[str] | None:
            each = self.get(id)
            return [ref.id for ref in references(each) if not ref.dangling] if each else None

        for cycle, place in filter(None, map(self.locate, walk(ids, onward))):
            if len(found) >= MAX_EPISODE:
                return
            found[cycle.number, place] = cycle

    def _aftermath(self, choices: set[str], start: int) -> list[str]:
        later = [*self.stream.cycles(start + 1, start + AFTERMATH), *filter(None, [self.current])]
        return [
            str(each.id)
            for cycle in later
            for each in cycle.propositions
            if each.type in _CONSEQUENCES and any(reference.id in choices for reference in references(each))
        ]


def _event(cycle: Cycle, entry: Entry) -> Event:
    """A story that was heard is kept once, as its own event, and not again in the speech that carried it."""
    proposition = entry.proposition
    if is_story(proposition.get("content")):
        roles = tuple(role for role in proposition.roles if role[0] not in ("content", "utterance"))
        proposition = replace(proposition, roles=roles)
    return Event(proposition, part_of(entry), exact(cycle.time))
