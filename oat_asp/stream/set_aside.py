"""The records of input that an agent could not run, which are kept among its stream's notes."""

from __future__ import annotations

import json
from typing import Any

from attrs import asdict, field, frozen

from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, to_json
from oat_asp.stream.codec import pack_value, unpack_value
from oat_asp.stream.store import Stream

_RECORD = "aside:record:"
_COUNT = "aside:count"
_KEY = "aside:key:"


@frozen
class SetAsideInput:
    """A `situation` that made a cycle fault, or a `text` that could not be read as one.

    With `ids`, the situation holds earlier propositions, which are hidden from the rules. If `inner`, it
    holds what the agent sensed within, such as an effector's result. `key` is the receipt that running it
    would store, and `message` is the id of the mail that it came as.
    `state` is waiting, retried or discarded.
    """

    number: int
    time: float
    cause: str
    place: str = ""
    situation: Situation | None = None
    text: str | None = None
    ids: tuple[str, ...] = field(default=(), converter=tuple[str, ...])
    sender: str | None = None
    message: str | None = None
    key: str | None = None
    state: str = "waiting"
    inner: bool = False

    @property
    def reason(self) -> str:
        return str(Fault(self.cause, self.place))

    def notes(self) -> dict[str, str]:
        """What stores this record, in place of any of the same number."""
        fields, given = asdict(self, recurse=False), self.situation
        if given:
            frame = Proposition("situation", given.roles, given.name)
            fields["situation"] = [given.time, given.stamp, *map(pack_value, (frame, *given.propositions))]
        return {f"{_RECORD}{self.number:09}": json.dumps(fields)}

    def to_json(self) -> dict[str, Any]:
        """`input` is what a line of a .jsonl file would hold, or else the text."""
        given: object = self.text
        if self.situation:
            propositions = [to_json(each) for each in self.situation.propositions]
            given = {"time": self.situation.stamp or self.situation.time, "propositions": propositions}
        about = {"number": self.number, "state": self.state, "time": self.time, "sender": self.sender}
        return about | {"cause": self.reason, "hidden": list(self.ids), "input": given}


def count_set_aside(stream: Stream) -> int:
    """The number of the latest record."""
    return int((stream.note(_COUNT) or (0, "0"))[1])


def add_set_aside(stream: Stream, record: SetAsideInput) -> SetAsideInput:
    """Stores a record durably. Returns it, or the one that already waits under its key."""
    noted = stream.note(_KEY + record.key) if record.key else None
    if noted and (earlier := find_set_aside(stream, int(noted[1]))).state == "waiting":
        return earlier
    keys = [_COUNT, *([_KEY + record.key] if record.key else [])]
    stream.put_notes(record.notes() | dict.fromkeys(keys, str(record.number)))
    return record


def find_set_aside(stream: Stream, number: int) -> SetAsideInput:
    """The record of this number. Raises a Fault if there is none."""
    noted = stream.note(f"{_RECORD}{number:09}")
    if noted is None:
        raise Fault(f"nothing was set aside as number {number}")
    return _unpack(noted[1])


def all_set_aside(stream: Stream) -> list[SetAsideInput]:
    return sorted((_unpack(text) for _, text in stream.notes(_RECORD)), key=lambda record: record.number)


def _unpack(text: str) -> SetAsideInput:
    fields = json.loads(text)
    if fields["situation"]:
        time, stamp, *packed = fields["situation"]
        frame, *propositions = map(unpack_value, packed)
        fields["situation"] = Situation(tuple(propositions), time, stamp, frame.name, frame.roles)
    return SetAsideInput(**fields)
