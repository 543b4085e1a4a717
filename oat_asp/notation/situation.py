"""One cycle's worth of input."""

from __future__ import annotations

from attrs import field, frozen

from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition, Value


@frozen
class Situation:
    """What an agent is given to perceive in one cycle.

    `time` is in seconds, and `stamp` is its ISO 8601 form when it came as a date or a time of day.
    `name` and `roles` are those of a `(situation ...)` form. `lines` holds the line of each proposition.
    """

    propositions: tuple[Proposition, ...] = ()
    time: float | None = None
    stamp: str | None = None
    name: str | None = None
    roles: tuple[tuple[str, Value], ...] = ()
    file: str | None = field(default=None, eq=False)
    line: int | None = field(default=None, eq=False)
    lines: tuple[int, ...] = field(default=(), eq=False)

    def warning(self, cause: str) -> str:
        """The text of a warning about this input, with its place."""
        return str(Fault(f"warning: {cause}", self.file, self.line))
