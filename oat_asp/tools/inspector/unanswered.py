"""The questions and warnings of one agent that still wait for their hearers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from oat_asp.conversations.records import name
from oat_asp.notation.values import Proposition, references
from oat_asp.stream.chains import grounds
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream

ASKING = ("question", "warning", "reminder", "escalation")
ENDING = ("all_clear", "stand_down", "correction")
_MOST_READ = 5000
_MOST_LOOSE = 20
_MOST_PEOPLE = 10


class _Asked(NamedTuple):
    cycle: Cycle
    speech: Proposition


class Unanswered:
    """Follows which of an agent's messages still wait.

    A message that is about standing propositions waits while it is the latest about one that still stands. An
    acknowledgment or an all clear ends its wait, and so does a later standing proposition that links the
    matter to someone's words, such as an `ownership`. Any other message waits until its hearer answers it.
    `people` are the last who spoke or were spoken to.
    """

    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        self.people: list[str] = []
        self._read = 0
        # By hearer and by matter. A message about nothing that stands is its own matter.
        self._asked: dict[tuple[str, str], _Asked] = {}

    def catch_up(self) -> None:
        speech = self.stream.of_type("speak", "speech_act", latest_first=True, first=self._read + 1)
        for cycle, entry in reversed(list(islice(speech, _MOST_READ))):
            each, said = entry.proposition, entry.kind == "action"
            person = name(each.get("to" if said else "speaker"))
            if person != "Self":
                self.people = [*(known for known in self.people if known != person), person][-_MOST_PEOPLE:]
            if not said:
                self._hear(person, each)
            elif name(each.get("type")) in ENDING:
                for matter in self._matters(each):
                    self._asked.pop((person, matter), None)
            elif name(each.get("type")) in ASKING and not self._is_about_a_tool_call(each):
                matters = self._matters(each)
                self._asked.update({(person, id): _Asked(cycle, each) for id in matters or [str(each.id)]})
        self._read, standing = self.stream.length, set(self.stream.standing())
        loose = [key for key, asked in self._asked.items() if key[1] == asked.speech.id][-_MOST_LOOSE:]
        self._asked = {key: asked for key, asked in self._asked.items() if key[1] in standing or key in loose}

    def waiting(self, person: str) -> list[_Asked]:
        """The latest first."""
        own = {matter: asked for (hearer, matter), asked in self._asked.items() if hearer == person}
        taken = dict(self._taken()) if own else {}
        found = {
            asked.speech.id: asked
            for matter, asked in own.items()
            if taken.get(matter, 0) < asked.cycle.number
        }
        return sorted(found.values(), key=lambda asked: -asked.cycle.number)

    def _hear(self, person: str, act: Proposition) -> None:
        answered, acknowledges = _ids(act, "in_response_to"), name(act.get("type")) == "acknowledgment"
        for (hearer, matter), (_, speech) in list(self._asked.items()):
            if matter == speech.id:
                ends = (
                    speech.id in answered
                    if answered
                    else acknowledges or name(speech.get("type")) == "question"
                )
            else:
                ends = speech.id in answered and acknowledges
            if ends and hearer == person:
                del self._asked[hearer, matter]

    def _is_about_a_tool_call(self, speech: Proposition) -> bool:
        """Such a question is answered by allowing the call, or declining it."""
        return any(each and each.type == "tool_call" for each in map(self.stream.get, _ids(speech, "about")))

    def _matters(self, speech: Proposition) -> list[str]:
        """The standing propositions that it is about. Percepts count only if there is no conclusion."""
        found = {id: self.stream.locate(id) for id in _ids(speech, "about")}
        kinds = {
            id: place[0].entries[place[1]].kind
            for id, place in found.items()
            if place and id in place[0].began
        }
        return [id for id, kind in kinds.items() if kind == "derived"] or list(kinds)

    def _taken(self) -> Iterator[tuple[str, int]]:
        """Each matter that a standing proposition links to a speech act, with the cycle in which it did."""
        for cycle, place in filter(None, map(self.stream.locate, self.stream.standing())):
            linked = {id: self.stream.get(id) for id in grounds(cycle.entries[place].proposition)}
            if any(each and each.type == "speech_act" for each in linked.values()):
                yield from ((id, cycle.number) for id in linked)


def _ids(proposition: Proposition, role: str) -> list[str]:
    return [ref.id for ref in references(proposition.get(role) or "")]
