"""Who owes what to whom."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from attrs import evolve, field, frozen

from oat_asp.conversations.payloads import as_json
from oat_asp.conversations.records import brief, name, number, part, public, records
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, Ref, Value
from oat_asp.stream.store import Stream


@frozen
class Commitment:
    """A commitment as its parties' streams have it, by the creditor's account where they differ.

    `deadline` is in seconds from its making and `due` on the stream's clock. `left` is the time from the
    last cycle until then. `outcome` is None until it is settled. `ids` names it in each stream that has it.
    """

    debtor: str
    creditor: str
    conditions: Value | None
    thread: Proposition | None
    deadline: int | None = None
    due: float | None = None
    left: float | None = None
    breached: bool = False
    outcome: str | None = None
    ids: Mapping[str, str] = field(factory=dict)

    @property
    def status(self) -> str:
        return self.outcome or ("overdue" if self.breached else "open")

    def to_json(self) -> dict[str, Any]:
        return {
            "debtor": self.debtor,
            "creditor": self.creditor,
            "conditions": as_json(self.conditions),
            "protocol": self.thread and name(self.thread.get("protocol")),
            "status": self.status,
            "breached": self.breached,
            "deadline": self.deadline,
            "due": self.due,
            "left": self.left,
            "ids": dict(self.ids),
        }

    def __str__(self) -> str:
        verb = "owed" if self.outcome else "owes"
        return printable(
            f"{self.debtor} {verb} {self.creditor} {_conditions(self.conditions)}: {self._standing()}"
        )

    def _standing(self) -> str:
        if self.outcome:
            return self.outcome + (", after the deadline" if self.breached else "")
        if self.left is None:
            return "open, no deadline"
        if self.breached:
            return f"OVERDUE by {_span(-self.left)}" if self.left < 0 else "OVERDUE"
        # Rules count whole seconds, so a deadline is missed a second after it has passed.
        return f"open, due in {_span(max(self.left, 0))}" if self.left > -1 else "open, handed in on time"


def commitments(streams: Mapping[str, Stream], *, settled: bool = False) -> list[Commitment]:
    """Those that stand, and with `settled` the others too. Overdue ones come first, then by due time."""
    merged: dict[tuple[object, ...], Commitment] = {}
    for agent, stream in streams.items():
        seen: Counter[tuple[object, ...]] = Counter()
        for one in _account(agent, stream, settled):
            seen[_identity(one)] += 1
            key = (*_identity(one), seen[_identity(one)])
            other = merged.get(key, one)
            main = one if agent == one.creditor else other
            merged[key] = evolve(main, breached=one.breached or other.breached, ids={**other.ids, **one.ids})
    return sorted(merged.values(), key=_urgency)


def _account(agent: str, stream: Stream, settled: bool) -> Iterable[Commitment]:
    """One agent's commitments, oldest first."""
    last = stream.cycle(stream.length)
    found: dict[str, Commitment] = {}
    revoked: dict[tuple[object, ...], str] = {}
    for cycle, record in records(stream, "commitment", "breach", "settlement", ended=settled):
        one, reference = _read(public(record, agent), agent), record.get("commitment")
        if record.type == "commitment":
            due = None if one.deadline is None else round(cycle.time + one.deadline, 6)
            found[str(record.id)] = evolve(
                one, due=due, left=None if due is None or not last else round(due - last.time, 6)
            )
        elif record.type == "breach":
            if isinstance(reference, Ref) and reference.id in found:
                found[reference.id] = evolve(found[reference.id], breached=True)
        else:
            # Without a reference it settles one that never stood, or corrects a revocation that was crossed.
            id = reference.id if isinstance(reference, Ref) else revoked.pop(_identity(one), str(record.id))
            found[id] = evolve(found.get(id, one), outcome=name(record.get("outcome")), left=None)
            if found[id].outcome == "revoked":
                revoked[_identity(one)] = id
    return found.values()


def _read(record: Proposition, agent: str) -> Commitment:
    source = part(record, "source")
    return Commitment(
        name(record.get("debtor")),
        name(record.get("creditor")),
        record.get("conditions"),
        source if source.type == "thread" else None,
        number(record, "deadline"),
        ids={agent: str(record.id)},
    )


def _identity(one: Commitment) -> tuple[object, ...]:
    return one.debtor, one.creditor, one.conditions, one.thread


def _urgency(one: Commitment) -> tuple[bool, bool, bool, float]:
    return one.outcome is not None, one.status != "overdue", one.left is None, one.left or 0


def _conditions(value: Value | None) -> str:
    if isinstance(value, Proposition) and value.type == "agreed":
        return f"{brief(value.get('task'))}, on the terms {brief(value.get('terms'))}"
    return brief(value)


def _span(seconds: float) -> str:
    for size, unit in ((86400, "days"), (3600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{round(seconds / size, 1):g} {unit}"
    return f"{round(seconds, 1):g} s"
