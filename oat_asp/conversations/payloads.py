"""Tasks and details that rules cannot hold whole: long texts, and JSON that is no declared proposition.

Such a value travels as a `move_payload`. Rules see its digest and a summary, so an approval is bound to it
exactly. Its JSON text goes along in a role that rules do not see, and is kept in a note of the stream.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Container, Iterator
from typing import Any

from msgspec.structs import replace

from oat_asp.asp.terms import LARGEST
from oat_asp.notation.jsonform import from_json
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, SetOf, Value, to_json
from oat_asp.stream.store import Stream

PAYLOAD = "move_payload"
LONGEST_TEXT = 2000

_SUMMARY = 200
_SPECIAL_WORDS = ("none", "Self")


def carried(given: object, types: Container[str]) -> Value | None:
    """The value for a move's task or detail, given as JSON. `types` are those that the hearer declares."""
    if given is None:
        return None
    if _rules_can_hold(given, types):
        return from_json(given)
    text = _dumped(given)
    roles = (("digest", _digest(text)), ("summary", _summary(given, text)), ("json", text))
    return Proposition(PAYLOAD, roles)


def content_from_json(given: object, types: Container[str]) -> Value | None:
    """The content of speech. If it is written as a move, its task and detail are carried whole."""
    if isinstance(given, dict) and given.get("@type") == "move":
        given = given | {role: carried(given.get(role), types) for role in ("task", "detail")}
    return None if given is None else from_json(given)


def as_json(value: Value | None) -> Any:
    """The value as JSON, with each payload as it was sent."""
    return None if value is None else _unwrapped(to_json(value))


def lines_in_full(value: Value | None) -> list[str]:
    """A payload as lines for a person to read, since its summary leaves some out. Other values give none."""
    if not isinstance(value, Proposition) or value.type != PAYLOAD:
        return []
    whole = as_json(value)
    text = whole if isinstance(whole, str) else json.dumps(whole, ensure_ascii=False, indent=2)
    return [printable(line.expandtabs()) for line in text.split("\n")]


def notes_for(value: Value | None) -> Iterator[tuple[str, str]]:
    """The notes by which a stream keeps the payloads in a value."""
    if isinstance(value, Proposition) and value.type == PAYLOAD:
        if isinstance(text := value.get("json"), str):
            yield _note_key(_digest(text)), text
    elif isinstance(value, Proposition):
        for _, inner in value.roles:
            yield from notes_for(inner)


def restored(value: Value, stream: Stream) -> Value:
    """A value that came from the rules, with the text of each payload put back."""
    if isinstance(value, SetOf):
        return SetOf(tuple(restored(item, stream) for item in value.items))
    if not isinstance(value, Proposition):
        return value
    if value.type != PAYLOAD:
        return replace(value, roles=tuple((role, restored(inner, stream)) for role, inner in value.roles))
    note = None if "json" in value else stream.note(_note_key(str(value.get("digest"))))
    return replace(value, roles=(*value.roles, ("json", note[1]))) if note else value


def _rules_can_hold(given: object, types: Container[str]) -> bool:
    if isinstance(given, str):
        # A word with # in it could be taken for the id of a message.
        is_special = given in _SPECIAL_WORDS or ("#" in given and " " not in given)
        return len(given) <= LONGEST_TEXT and not is_special and given.replace("\n", "").isprintable()
    if isinstance(given, dict) and isinstance(kind := given.get("@type"), str) and kind != PAYLOAD:
        positional = [f"arg{place}" for place in range(1, len(given))]
        return kind in types or bool(types and positional and given.keys() == {"@type", *positional})
    return type(given) is int and abs(given) <= LARGEST


def _dumped(given: object) -> str:
    """Half a character cannot be stored, so it stays an escape."""
    return json.dumps(given, ensure_ascii=False, default=float).encode(errors="backslashreplace").decode()


def _summary(given: object, text: str) -> str:
    """A line for an utterance. An object gives its short texts, and names its other parts."""
    whole = given if isinstance(given, str) else text
    if isinstance(given, list) and given and all(map(_is_line, given)):
        whole = "; ".join(given)
    elif isinstance(given, dict) and given:
        said = "; ".join(filter(_is_line, given.values()))
        rest = ", ".join(key for key, inner in given.items() if not _is_line(inner))
        whole = f"{said} (with {rest})" if said and rest else said or f"its {rest}"
    start = " ".join("".join(c if c.isprintable() else " " for c in whole[:_SUMMARY]).split())
    return start if len(whole) <= _SUMMARY else f"{start}... ({len(whole):,} characters)"


def _is_line(given: object) -> bool:
    return isinstance(given, str) and 0 < len(given) <= _SUMMARY and "\n" not in given


def _unwrapped(obj: Any) -> Any:
    if isinstance(obj, list):
        return [_unwrapped(item) for item in obj]
    if not isinstance(obj, dict):
        return obj
    text = obj.get("json")
    if obj.get("@type") == PAYLOAD and isinstance(text, str) and _digest(text) == obj.get("digest"):
        return json.loads(text)
    return {key: _unwrapped(inner) for key, inner in obj.items()}


def _digest(text: str) -> str:
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()


def _note_key(digest: str) -> str:
    return f"payload {digest}"
