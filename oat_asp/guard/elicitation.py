"""Asks the person at an MCP client about a call.

After an `initialize` handshake, a server sends the client a request. In the stateless versions of the
protocol, from 2026-07-28, it answers the call with `input_required`, and the client calls again.
"""

from __future__ import annotations

import json
import secrets
from collections.abc import Awaitable, Callable
from time import monotonic
from typing import Any

import anyio
from mcp import types

from oat_asp.guard.percepts import Consent
from oat_asp.guard.verdicts import Verdict
from oat_asp.notation.safe import printable

_PREFIX = "oat-guard-"
_QUESTION = "approval"


class Resumable:
    """Verdicts on calls that a client will send again with a `requestState`. Each is good once."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._kept: dict[str, float] = {}
        self._verdicts: dict[str, Verdict] = {}

    def keep(self, state: object, verdict: Verdict) -> None:
        for key in [key for key, until in self._kept.items() if until < monotonic()]:
            del self._kept[key], self._verdicts[key]
        key = _key(state, verdict.tool, verdict.arguments)
        self._kept[key], self._verdicts[key] = monotonic() + self._seconds, verdict

    def take(self, params: dict[str, Any]) -> Verdict | None:
        """The verdict, if this is the same call with that state, in time."""
        if not params.keys() & {"requestState", "inputResponses"}:
            return None
        key = _key(params.get("requestState"), params.get("name"), params.get("arguments") or {})
        verdict = self._verdicts.pop(key, None)
        return verdict if self._kept.pop(key, 0) >= monotonic() else None


class Elicitation:
    def __init__(self, send: Callable[[types.JSONRPCMessage], Awaitable[None]], seconds: float) -> None:
        self._send, self._seconds = send, seconds
        self._capabilities: object = None
        self._asked = Resumable(seconds)
        self._waiting: dict[str, anyio.Event] = {}
        self._answers: dict[str, object] = {}

    def note(self, request: types.JSONRPCRequest) -> None:
        """Learns from the handshake whether the client can ask."""
        if request.method == "initialize":
            self._capabilities = (request.params or {}).get("capabilities")

    async def ask(self, question: Verdict, params: dict[str, Any]) -> Consent | dict[str, Any]:
        """The answer, or for a stateless client the result that has it ask."""
        stateless = is_stateless(params)
        capabilities = (
            params["_meta"].get(types.CLIENT_CAPABILITIES_META_KEY) if stateless else self._capabilities
        )
        modes = capabilities.get("elicitation") if isinstance(capabilities, dict) else None
        if not isinstance(modes, dict) or (modes and "form" not in modes):
            return Consent(False, reason=f"{question.reason} This MCP client cannot ask anyone.")
        id, form = _PREFIX + secrets.token_hex(16), _form(question)
        if stateless:
            self._asked.keep(id, question)
            requests = {_QUESTION: {"method": "elicitation/create", "params": form}}
            return {"resultType": "input_required", "inputRequests": requests, "requestState": id}
        self._waiting[id] = answered = anyio.Event()
        try:
            await self._send(
                types.JSONRPCRequest(jsonrpc="2.0", id=id, method="elicitation/create", params=form)
            )
            with anyio.move_on_after(self._seconds):
                await answered.wait()
                return _consent(self._answers.pop(id))
            return Consent(False, reason=f"Nobody answered in {self._seconds:g} s.")
        finally:
            del self._waiting[id]
            if not answered.is_set():
                withdrawal = {"method": "notifications/cancelled", "params": {"requestId": id}}
                with anyio.move_on_after(1, shield=True):
                    await self._send(
                        types.JSONRPCNotification.model_validate({"jsonrpc": "2.0", **withdrawal})
                    )

    def takes(self, reply: types.JSONRPCResponse | types.JSONRPCError) -> bool:
        """Whether this answers a question of the guard's, and so is not for the server."""
        id = str(reply.id)
        if id in self._waiting and not self._waiting[id].is_set():
            self._answers[id] = reply.result if isinstance(reply, types.JSONRPCResponse) else None
            self._waiting[id].set()
        return id.startswith(_PREFIX)

    def answer_in(self, params: dict[str, Any]) -> Consent | None:
        """Takes a stateless client's answer out of its second call. It holds only for the call as shown."""
        if not str(params.get("requestState")).startswith(_PREFIX):
            return None
        asked = self._asked.take(params)
        del params["requestState"]
        answers = params.pop("inputResponses", None)
        if asked is None:
            return Consent(False, reason="The answer came too late, or was about another call.")
        return _consent(answers.get(_QUESTION) if isinstance(answers, dict) else None)


def is_stateless(params: dict[str, Any]) -> bool:
    return isinstance(meta := params.get("_meta"), dict) and types.PROTOCOL_VERSION_META_KEY in meta


def _form(question: Verdict) -> dict[str, Any]:
    """A form with no fields, which the person accepts or declines."""
    lines = [f"Allow {question.tool}?", question.reason]
    lines += json.dumps(question.arguments, indent=2, ensure_ascii=False).split("\n")
    return {
        "message": "\n".join(map(printable, lines)),
        "requestedSchema": {"type": "object", "properties": {}},
    }


def _consent(result: object) -> Consent:
    action = result.get("action") if isinstance(result, dict) else None
    if action in ("accept", "decline"):
        return Consent(action == "accept", "The user")
    return Consent(False, reason="The question was dismissed.")


def _key(*parts: object) -> str:
    return json.dumps(parts, sort_keys=True)
