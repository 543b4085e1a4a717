"""Prints what a Runtime does: for a person, in the notation, or as JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence

from oat_asp.cycle.decision import Decision, record_of
from oat_asp.notation.brief import brief
from oat_asp.notation.printer import situation_to_text, to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, word
from oat_asp.runtime.base import Runtime
from oat_asp.runtime.observer import Observer
from oat_asp.runtime.society.messages import Message, is_aloud
from oat_asp.stream.record import Cycle
from oat_asp.tools.console.output import warn, write_line
from oat_asp.tools.console.timeline import Timeline


class Printer(Observer):
    """Becomes the runtime's observer. `failed` tells whether a cycle was blocked, or input set aside.

    Text is a society's conversation, a lone agent's words to a `person`, or else its timeline.
    """

    def __init__(
        self,
        runtime: Runtime,
        form: str,
        person: str | None = None,
        deeds: bool = False,
        write: Callable[[str], None] = write_line,
    ) -> None:
        runtime.observer = self
        self._blocked = False
        self.timeline = Timeline(write)
        self._runtime, self._form, self._write = runtime, form, write
        self._person, self._deeds = person, deeds
        self._doing: dict[str, list[str]] = {}

    @property
    def failed(self) -> bool:
        return self._blocked or self._runtime.faults > 0

    def cycled(self, agent: str, decision: Decision, said: Sequence[Message], seconds: float) -> None:
        self._blocked |= decision.blocked
        cycle, in_society = record_of(decision), self._runtime.manifest is not None
        if self._form == "json":
            fields = decision.to_json()
            messages = [message.to_json() for message in said]
            self._write(
                json.dumps({"member": agent, **fields, "messages": messages} if in_society else fields)
            )
        elif self._form == "oat":
            self._write(f";; {agent}\n" * in_society + f"{as_notation(cycle)}\n")
        elif in_society:
            for line in [*self._new_deeds(agent, cycle.actions), *said]:
                self._write(str(line))
        elif self._person:
            self._chat(self._person, cycle.actions)
        else:
            self.timeline.add(cycle)

    def said(self, message: Message) -> None:
        if self._form == "json":
            fields = {"member": message.sender, "time": message.time, "messages": [message.to_json()]}
            self._write(json.dumps(fields))
        else:
            self._write(f";; {message}\n" if self._form == "oat" else str(message))

    def warned(self, text: str) -> None:
        warn(text)

    def _chat(self, person: str, actions: list[Proposition]) -> None:
        name = self._runtime.name
        for deed in self._new_deeds(name, actions) if self._deeds else ():
            warn(deed)
        for speech in filter(is_aloud, actions):
            hearer = "" if speech.get("to") == word(person) else f" to {brief(speech.get('to'))}"
            self._write(printable(f"{name}{hearer}: {speech['utterance']}"))

    def _new_deeds(self, name: str, actions: list[Proposition]) -> list[str]:
        """A deed is told when it begins, and not again while it lasts."""
        before = self._doing.get(name, [])
        self._doing[name] = [
            f"thinks {to_text(each.get('utterance') or '')}"
            if each.type == "speak"
            else f"does {brief(each)}"
            for each in actions
            if each.type != "silence" and not is_aloud(each)
        ]
        return [printable(f"  ({name} {deed})") for deed in self._doing[name] if deed not in before]


def as_notation(cycle: Cycle) -> str:
    raw = cycle.raw
    return situation_to_text(
        Situation(tuple(cycle.propositions), cycle.time, raw.stamp, cycle.situation, raw.roles)
    )
