"""What drives one agent or a society, under every command. It is used from one thread at a time."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self

from oat_asp.conversations.moves import Conversation, Move, conversations, open_moves
from oat_asp.cycle.decision import Decision
from oat_asp.cycle.schema_warnings import SchemaWarnings
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.notation.situation import Situation
from oat_asp.runtime.observer import Observer
from oat_asp.runtime.quarantine import Quarantine
from oat_asp.runtime.retrying import choose
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.runtime.society.messages import Message
from oat_asp.stream.set_aside import all_set_aside
from oat_asp.stream.store import Stream

if TYPE_CHECKING:
    from oat_asp.runtime.society.people import Person

# A place in all that was said. Positions only grow, and are the same after a restart.
Position = tuple[int, int]
PAGE = 200


class UnknownMember(Fault):
    """A name that no member has."""


class NotAPerson(Fault):
    """An attempt to speak for an agent."""


class Runtime(ABC):
    """Runs the cycles of the agents in `loops`, and tells its `observer` of each.

    A lone agent has no `manifest`, and its `people` is None, since anyone may speak to it.
    `news` changes whenever something has been said.
    """

    def __init__(
        self,
        name: str,
        quarantines: Mapping[str, Quarantine],
        manifest: Manifest | None = None,
        persons: Sequence[Person] = (),
    ) -> None:
        self.name, self.quarantines, self.manifest = name, quarantines, manifest
        self.loops = loops = {member: each.loop for member, each in quarantines.items()}
        self.persons = {person.name: person for person in persons}
        self.people = list(self.persons) if manifest else None
        self.streams: Mapping[str, Stream] = {member: loop.stream for member, loop in loops.items()}
        self.observer = Observer()
        self.news = 0
        self._schema_warnings = {member: SchemaWarnings(loop) for member, loop in loops.items()}

    @abstractmethod
    def say(self, person: str, line: str) -> None:
        """Stores a line that a person typed as their speech. Raises a Fault if it cannot be said."""

    @abstractmethod
    def settle(self) -> None:
        """Runs until the agents have replied to what was said."""

    @abstractmethod
    def wait(self, seconds: float) -> None:
        """Lets that much of the agents' time pass."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def idle(self, seconds: float) -> None:
        """Runs what is due after that long without input."""
        self.wait(seconds)

    def warn(self, text: str) -> None:
        self.observer.warned(text)

    @property
    def faults(self) -> int:
        """How many inputs have been set aside since it was opened, or tried again in vain."""
        return sum(each.faults for each in self.quarantines.values())

    def retry(self, wanted: str) -> None:
        """Runs again what was set aside under a NUMBER, MEMBER:NUMBER or `all`, a cycle for each."""
        records = {agent: all_set_aside(stream) for agent, stream in self.streams.items()}
        for agent, record in choose(records, wanted):
            if record.situation is not None or not wanted.lower().endswith("all"):
                self.quarantines[agent].retry(record.number)
        for agent, quarantine in self.quarantines.items():
            while quarantine.retries:
                self._cycle_soon(agent)

    @abstractmethod
    def _cycle_soon(self, agent: str) -> None:
        """Has the agent cycle with no input, or waits a moment for it to."""

    def moves(self, member: str) -> list[Move]:
        """The protocol moves that are open to a member."""
        return open_moves(self.streams, member)

    def conversations(self, member: str | None = None, *, closed: bool = False) -> list[Conversation]:
        """The open conversations, or those of one member, and with `closed` the others too."""
        held = conversations(self.streams, closed=closed)
        return [each for each in held if member in (None, each.agent, each.party)]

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
        """The name, if it is a member's. Raises UnknownMember if not."""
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

    def _check_names(self, agent: str, situation: Situation) -> None:
        """Warns of names in the input that just miss those of the rules."""
        for cause in self._schema_warnings[agent].among(situation):
            self.warn(situation.warning(cause))

    def _report(self, agent: str, decision: Decision, said: Sequence[Message], seconds: float) -> None:
        """Tells the observer of a new cycle, and of what is wrong with it."""
        self.observer.cycled(agent, decision, said, seconds)
        for warning in decision.warnings:
            self.warn(f"{agent}: {warning}" if self.manifest else warning)
        if decision.blocked:
            critics = ", ".join(dict.fromkeys(critic for critic, _ in decision.vetoes))
            cause = f"critics reject every bundle: {critics}" if critics else "the rules allow no bundle"
            cause = cause if decision.optimal else "the budget ended before any bundle passed the critics"
            whose = f" of {agent}" if self.manifest else ""
            self.warn(f"cycle {decision.cycle}{whose} is blocked, as {cause}")


def position_text(position: Position) -> str:
    return f"{position[0]}.{position[1]}" if position[1] else str(position[0])


def message_json(position: Position, message: Message) -> dict[str, Any]:
    return {"position": position_text(position), **message.to_json()}
