"""Speech as it passes between members: with real names, and with no private id."""

from __future__ import annotations

import hashlib
import json
import math
from typing import Any

from attrs import asdict, frozen

from oat_asp.conversations.payloads import as_json
from oat_asp.errors import Fault
from oat_asp.notation.limits import checked_text
from oat_asp.notation.parser import parse_value
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.values import (
    SELF,
    Proposition,
    Ref,
    Symbol,
    Value,
    made,
    map_leaves,
    references,
    swapping,
)
from oat_asp.runtime.society.manifest import Manifest

VERSION = 1
# The type of the message which tells a sender that what it said was set aside.
NOTICE = "set_aside"


@frozen
class Speech:
    """What a member means to say. In the content, `Self` is the speaker."""

    to: str
    type: str
    content: Value | None = None
    in_response_to: str | None = None
    utterance: str = ""
    manner: str = "plain"


@frozen
class Message:
    """A speech act that was made. With no `type` it is plain words, which the hearer interprets."""

    id: str
    sender: str
    to: str
    type: str
    content: Value | None
    in_response_to: str | None
    utterance: str
    manner: str
    time: float

    def to_json(self) -> dict[str, Any]:
        return asdict(self, recurse=False) | {"content": as_json(self.content)}

    def __str__(self) -> str:
        words = self.utterance or ("" if self.content is None else to_text(self.content))
        force = f" ({self.type})" if self.type else ""
        return printable(f"{self.sender} to {self.to}{force}: {words}".removesuffix(": "))


def speech_act(speaker: Value, speech: Speech, message_id: str | None = None) -> Proposition:
    """The percept of speech whose content and `in_response_to` are already in the hearer's own terms."""
    return made(
        "speech_act",
        speaker=speaker,
        type=Symbol(speech.type) if speech.type else None,
        content=speech.content,
        in_response_to=Ref(speech.in_response_to) if speech.in_response_to else None,
        manner=Symbol(speech.manner) if speech.manner else None,
        utterance=speech.utterance or None,
        message=Symbol(message_id) if message_id else None,
    )


def plain_time(seconds: float) -> float:
    """A whole number of seconds as an int, so that it prints without a fraction."""
    return int(seconds) if seconds == int(seconds) else seconds


def is_aloud(action: Proposition) -> bool:
    """Whether an action is speech to someone other than the agent itself."""
    return action.type == "speak" and action.get("to") != SELF


def public_id(owner: str, *parts: str) -> str:
    """An opaque name, unique in the society, for something of that member's."""
    return f"{owner}#{hashlib.blake2b(json.dumps(parts).encode(), digest_size=8).hexdigest()}"


def spoken_by(
    manifest: Manifest, name: str, speech: Speech, time: float, key: str | None, count: int
) -> Message:
    """A person's speech as a message. Its id follows from the key, or else from how much was said before."""
    speaker, hearer = manifest.member(name), manifest.member(speech.to)
    if not speaker.person:
        raise Fault(f"{speaker.name} is an agent, and only its rules speak for it")
    if hearer.referee:
        raise Fault(f"{hearer.name} is party to no conversation; speak to the member that this is for")
    if not speech.type and not speech.utterance.strip():
        raise Fault("speech needs a type or words")
    message = Message(
        id=public_id(speaker.name, *(("count", str(count)) if key is None else ("key", key))),
        sender=speaker.name,
        to=hearer.name,
        type=speech.type,
        content=speech.content and map_leaves(speech.content, swapping(SELF, Symbol(speaker.name))),
        in_response_to=speech.in_response_to,
        utterance=speech.utterance,
        manner=speech.manner,
        time=time,
    )
    return decode(encode(message))


def encode(message: Message) -> bytes:
    """The stored form. Content is in the notation, which keeps symbols and texts apart."""
    content = None if message.content is None else to_text(message.content)
    return json.dumps({"version": VERSION, **asdict(message, recurse=False), "content": content}).encode()


def decode(data: bytes) -> Message:
    """The message in a stored form, which may have come from another machine."""
    try:
        fields = json.loads(data)
        version = fields.pop("version")
        message = Message(**fields | {"content": None})
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        raise Fault("this is not a message") from None
    if version != VERSION:
        raise Fault(f"this message is not of version {VERSION}; upgrade oat-asp")
    for name, value in fields.items():
        if name == "time":
            sound = type(value) is int or type(value) is float and math.isfinite(value)
        elif value is None:
            sound = name in ("content", "in_response_to")
        else:
            sound = isinstance(value, str) and checked_text(value) is value
        if not sound:
            raise Fault(f"the {name} of this message is of the wrong kind")
    if fields.get("content") is None:
        return message
    content = parse_value(fields["content"])
    if any(references(content)):
        raise Fault("a message may not refer to propositions by id, since ids are private")
    return Message(**fields | {"content": content})
