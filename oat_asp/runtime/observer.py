"""How a console or a service follows what a Runtime does."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.cycle.decision import Decision
from oat_asp.runtime.society.messages import Message


class Observer:
    """Is told of each event once it is stored. Subclasses override what they need."""

    def cycled(self, agent: str, decision: Decision, said: Sequence[Message], seconds: float) -> None:
        """An agent ran a cycle, which took `seconds` and sent `said` to other members."""

    def said(self, message: Message) -> None:
        """A member of a society spoke with no cycle here: a person, or an agent in another process."""

    def warned(self, text: str) -> None:
        """There is something that the operator should know, such as a blocked cycle."""
