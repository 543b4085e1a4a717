"""Tool calls, their results, people's answers and a society's gates, as the percepts of oat/guard.lp."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any
from unicodedata import normalize

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import from_json, kind_of, load_json
from oat_asp.notation.limits import TOO_DEEP, checked_text
from oat_asp.notation.values import MAX_DEPTH, Proposition, Ref, SetOf, Symbol, Value, made

_CALL = "call"


@frozen
class Consent:
    """A person's answer about a call. With no `by`, nobody answered, and `reason` says why."""

    given: bool
    by: str | None = None
    reason: str = ""


def call_percepts(tool: object, arguments: object, consent: Consent | None) -> list[Proposition]:
    """Raises Fault unless the rules can be shown exactly this call."""
    if not isinstance(tool, str):
        raise Fault(f"a tool's name is a string, not {kind_of(tool)}")
    if not isinstance(arguments, Mapping):
        raise Fault(f"a tool's arguments are an object, not {kind_of(arguments)}")
    call = Proposition("tool_call", (("tool", _composed(tool)), ("arguments", _data(arguments))), _CALL)
    if consent is None:
        return [call]
    answer = Symbol("yes" if consent.given else "no" if consent.by else "unanswered")
    return [call, made("tool_answer", call=Ref(_CALL), by=consent.by, answer=answer)]


def result_percept(
    tool: str, arguments: object, result: object, failed: bool, text: str | None
) -> Proposition:
    """A result as text, and also as data if it is JSON that rules can hold."""
    written = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=_plain)
    try:
        data = _optional(load_json(written))
    except Fault:
        data = None
    status = Symbol("failed" if failed else "succeeded")
    text = _composed((text or written).replace("\0", "\ufffd").encode(errors="replace").decode())
    return made("tool_result", tool=tool, arguments=_data(arguments), status=status, text=text, data=data)


def gate_percepts(conversations: Iterable[Mapping[str, Any]]) -> Iterator[Proposition]:
    """Where a member's open conversations stand, from their JSON form. Its own approvals do not count."""
    for each in conversations:
        task = _optional(each["task"])
        yield made("conversation_at", state=from_json(each["state"]), task=task)
        for gate, by in each["approvers"].items():
            if by != each["member"]:
                terms = _optional(each["approvals"][gate])
                yield made("gate_passed", gate=from_json(gate), by=by, task=task, terms=terms)


def _plain(obj: object) -> float | str:
    return float(obj) if isinstance(obj, Decimal) else str(obj)


def _optional(obj: object) -> Value | None:
    return None if obj is None else _data(obj)


def _data(obj: object, depth: int = 2) -> Value:
    """Other people's JSON, in which "@type" and "@id" are keys like any other."""
    if depth > MAX_DEPTH:
        raise Fault(TOO_DEEP)
    if isinstance(obj, Mapping):
        fields = ((_composed(str(k)), _data(v, depth + 1)) for k, v in obj.items() if v is not None)
        return Proposition("object", tuple(fields))
    if isinstance(obj, list | tuple):
        return SetOf.with_gaps([None if item is None else _data(item, depth + 1) for item in obj])
    return from_json(_composed(obj) if isinstance(obj, str) else obj)


def _composed(text: str) -> str:
    """An "é" sent as two characters must not slip past a rule that has it as one."""
    return normalize("NFC", checked_text(text))
