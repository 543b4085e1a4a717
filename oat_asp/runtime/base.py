"""What drives one agent or a society, under every command. It is used from one thread at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from oat_asp.conversations import Move
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.schema_warnings import SchemaWarnings
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.observer import Observer
from oat_asp.runtime.society import Message, Speech
from oat_asp.stream.store import Stream

# A place in all that was said. Positions only grow, and are the same after a restart.
Position = tuple[int, int]
PAGE = 200


class UnknownMember(Fault):
    """A name that no member has."""


class NotAPerson(Fault):
    """An attempt to speak for an agent."""


class Runtime(ABC):
    """`loops` has each agent by name, and `people` is None where anyone may speak.

    `news` changes whenever something has been said. The outbox keeps its progress at `outbox_path`.
    """

    def __init__(self, name: str, loops: Mapping[str, Loop], people: list[str] | None) -> None:
        self.name, self.loops, self.people = name, loops, people
        self.streams: Mapping[str, Stream] = {member: loop.stream for member, loop in loops.items()}
        self.observer = Observer()
        self._schema_warnings = {member: SchemaWarnings(loop) for member, loop in loops.items()}
        self.news = 0
        self.outbox_path: Path | None = None

    @abstractmethod
    def cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None) -> Decision:
        """One cycle of an agent, now."""

    @abstractmethod
    def speak(self, sender: str, speech: Speech, key: IdempotencyKey | None) -> Message:
        """Stores what a person says, and lets a hearer that is an agent cycle on it."""

    @abstractmethod
    def spoken(self, sender: str, key: IdempotencyKey) -> Message | None:
        """The message that was made under this key, if one was."""

    @abstractmethod
    def transcript(self, after: Position) -> list[tuple[Position, Message]]:
        """The next page of all that was said."""

    @abstractmethod
    def end(self) -> Position:
        """A position after all that has been said so far."""

    @abstractmethod
    def moves(self, member: str) -> list[Move]:
        """The moves open to a member, in the terms in which that member would make them."""

    @abstractmethod
    def tick(self) -> float | None:
        """Runs the cycles that are due. Gives the seconds until more are, or None if none ever will be."""

    @abstractmethod
    def close(self) -> None: ...

    def agent(self, name: str | None) -> str:
        """The agent that a request means. It need not say where there is only one."""
        if name is None and len(self.loops) == 1:
            return next(iter(self.loops))
        if name in self.loops:
            return str(name)
        known = f"the agents are {', '.join(self.loops)}"
        if name is None:
            raise Fault(f"say which member this is for; {known}")
        raise UnknownMember(f'no agent is called "{excerpt(name)}"; {known}')

    def member(self, name: str) -> str:
        if self.people is None or name in self.people or name in self.loops:
            return name
        known = ", ".join([*self.people, *self.loops])
        raise UnknownMember(f'no member is called "{excerpt(name)}"; the members are {known}')

    def person(self, name: str | None) -> str:
        """The person who speaks. A society's only person need not be named."""
        if name is None and self.people and len(self.people) == 1:
            return self.people[0]
        if name is None:
            raise Fault('say who speaks, as in "sender": "Operator"')
        if self.member(name) in self.loops:
            raise NotAPerson(f"{name} is an agent, and only its rules speak for it")
        return name

    def local_id(self, agent: str, id: str) -> str:
        """The id that a message has in an agent's own stream. Any other id is returned as it is."""
        return id

    def recall(self, agent: str, key: IdempotencyKey) -> Decision | None:
        """The cycle that was stored under this key, if one was."""
        stream, start = self.streams[agent], f"key:http:{key.name}:"
        sql = "SELECT key, cycle FROM notes WHERE key > ? AND key < ?"
        for receipt, number in stream.query(sql, start, f"{start}~"):
            key.check(receipt.removeprefix(start))
            cycle = stream.cycle(number)
            return Decision(cycle) if cycle else None
        return None

    def note(self, agent: str, decision: Decision, seconds: float) -> None:
        """Counts a new cycle, and logs what is wrong with it."""
        self.observer.cycled(agent, decision, (), seconds)
        for cause in self._schema_warnings[agent].among(record_of(decision).raw):
            self.observer.warned(f"warning: {cause}")
        for warning in decision.warnings:
            self.observer.warned(warning)
        if decision.blocked:
            critics = ", ".join(dict.fromkeys(critic for critic, _ in decision.vetoes))
            self.observer.warned(
                f"cycle {decision.cycle} of {agent} is blocked" + (f" by {critics}" if critics else "")
            )


def position_text(position: Position) -> str:
    return f"{position[0]}.{position[1]}" if position[1] else str(position[0])


def message_json(position: Position, message: Message) -> dict[str, Any]:
    return {"position": position_text(position), **message.to_json()}
