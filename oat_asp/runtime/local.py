"""A Runtime whose members are all in this process, so that it can be served or tested."""

from __future__ import annotations

from abc import abstractmethod
from pathlib import Path

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.base import Position, Runtime
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.society.messages import Message, Speech


class LocalRuntime(Runtime):
    """Has the whole transcript, and cycles when it is asked to.

    A service's outbox keeps its progress at `outbox_path`.
    """

    outbox_path: Path | None = None

    @property
    @abstractmethod
    def now(self) -> float:
        """The agents' time, in seconds."""

    @abstractmethod
    def cycle(self, agent: str, situation: Situation, key: IdempotencyKey | None = None) -> Decision:
        """Runs one cycle of an agent on this input, now."""

    @abstractmethod
    def speak(self, sender: str, speech: Speech, key: IdempotencyKey | None = None) -> Message:
        """Stores what a person says. In real time, a hearer that is an agent cycles on it at once."""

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
    def tick(self) -> float | None:
        """Runs the cycles that are due. Returns the seconds until more are, or None if none ever will be."""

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
            if cycle is None:
                raise Fault(
                    f"this request ran in cycle {number}, which has since been pruned; it was not run again"
                )
            return Decision(cycle)
        return None


def outbox_of(store: Path) -> Path:
    """Where a service keeps the progress of its webhooks, for an agent's file or a society's folder."""
    return store / "society.outbox" if store.is_dir() else Path(f"{store.resolve()}-outbox")
