"""A society's run as `oat run` prints it: as a conversation, in the notation, or as JSON."""

from __future__ import annotations

import json

import click

from oat_asp.cli.views import as_notation, brief, write_line
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, Symbol
from oat_asp.runtime.society import Message, Tick


class Transcript:
    """Prints what is said and done as soon as it is stored. `blocked` tells whether any cycle was."""

    def __init__(self, form: str) -> None:
        self.form = form
        self.blocked = False
        self._doing: dict[str, list[str]] = {}

    def tick(self, tick: Tick) -> None:
        said: dict[str, list[Message]] = {}
        for message in tick.messages:
            if message.sender in tick.decisions:
                said.setdefault(message.sender, []).append(message)
            else:
                self.message(message)
        for name, decision in tick.decisions.items():
            self._cycle(name, decision, said.get(name, []))

    def message(self, message: Message) -> None:
        """Speech that comes with no cycle, as a person's does."""
        if self.form == "json":
            fields = {"member": message.sender, "time": message.time, "messages": [message.to_json()]}
            write_line(json.dumps(fields))
        elif self.form == "oat":
            write_line(f";; {message}\n")
        else:
            write_line(str(message))

    def _cycle(self, name: str, decision: Decision, said: list[Message]) -> None:
        if self.form == "json":
            messages = [message.to_json() for message in said]
            write_line(json.dumps({"member": name, **decision.to_json(), "messages": messages}))
        elif self.form == "oat":
            write_line(f";; {name}\n{as_notation(record_of(decision))}\n")
        else:
            self._tell(name, decision, said)
        for warning in decision.warnings:
            click.echo(printable(f"{name}: {warning}"), err=True)
        if decision.blocked:
            self.blocked = True
            critics = ", ".join(dict.fromkeys(critic for critic, _ in decision.vetoes)) or "its rules"
            click.echo(printable(f"cycle {decision.cycle} of {name} is blocked by {critics}"), err=True)

    def _tell(self, name: str, decision: Decision, said: list[Message]) -> None:
        """A deed is told when it begins, and not again while it lasts."""
        actions = [decision.primary, *decision.subordinates]
        deeds = [_deed(action) for action in actions if action.type != "silence" and not _is_aloud(action)]
        for deed in deeds:
            if deed not in self._doing.get(name, ()):
                write_line(printable(f"  ({name} {deed})"))
        self._doing[name] = deeds
        for message in said:
            write_line(str(message))


def _is_aloud(action: Proposition) -> bool:
    return action.type == "speak" and action.get("to") != Symbol("Self")


def _deed(action: Proposition) -> str:
    if action.type == "speak":
        return f"thinks {to_text(action.get('utterance') or '')}"
    return f"does {brief(action)}"
