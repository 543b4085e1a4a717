"""What a step returns."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from oat_asp.notation.values import Proposition, to_json
from oat_asp.stream.record import Cycle, points


class Decision:
    """One stored cycle: what the agent did, its score, and what the critics rejected."""

    def __init__(self, record: Cycle, warnings: tuple[str, ...] = ()) -> None:
        self._record = record
        self.warnings = warnings

    @property
    def cycle(self) -> int:
        return self._record.number

    @property
    def time(self) -> float:
        """In seconds."""
        return self._record.time

    @property
    def primary(self) -> Proposition:
        """In a blocked cycle this is a silence with no id, since nothing was done."""
        return next(iter(self._record.actions), Proposition("silence"))

    @property
    def subordinates(self) -> list[Proposition]:
        return self._record.actions[1:]

    @property
    def speech(self) -> list[Proposition]:
        """The actions that are speech, to others or to the agent itself."""
        return [action for action in self._record.actions if action.type == "speak"]

    @property
    def score(self) -> int | Decimal:
        return points(self._record.hundredths)

    @property
    def optimal(self) -> bool:
        return self._record.optimal

    @property
    def blocked(self) -> bool:
        return self._record.blocked

    @property
    def vetoes(self) -> list[tuple[str, Proposition]]:
        """Each critic with the action that it rejected."""
        return [(veto.critic, veto.action) for veto in self._record.vetoes]

    @property
    def propositions(self) -> list[Proposition]:
        """All that this cycle added to the stream."""
        return self._record.propositions

    def to_json(self) -> dict[str, Any]:
        """The object that `oat run --format json` prints."""
        record = self._record
        result = {
            "cycle": record.number,
            "time": record.raw.stamp
            or (int(record.time) if record.time == int(record.time) else record.time),
            "score": to_json(self.score),
            "optimal": record.optimal,
            "primary": to_json(self.primary),
            "subordinates": [to_json(action) for action in self.subordinates],
            "vetoes": [{"critic": veto.critic, "action": to_json(veto.action)} for veto in record.vetoes],
        }
        return result | {"blocked": True} if record.blocked else result

    def __repr__(self) -> str:
        return f"Decision({self.to_json()})"


def record_of(decision: Decision) -> Cycle:
    """The full record behind a decision, which is not part of the public interface."""
    return decision._record
