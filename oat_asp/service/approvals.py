"""Tool calls that wait for a person's answer. They are not stored: after a restart, each is denied."""

from __future__ import annotations

import asyncio
import secrets
from collections.abc import Awaitable, Mapping
from time import monotonic
from typing import Any

from attrs import frozen

from oat_asp.guard.percepts import Consent
from oat_asp.runtime.society.manifest import Manifest
from oat_asp.service.access import Caller
from oat_asp.service.errors import HTTPError

MOST_WAITING = 100


@frozen
class WaitingCall:
    """`shown` has its tool, its arguments and the reason for asking."""

    caller: str | None
    shown: Mapping[str, Any]
    until: float
    consent: asyncio.Future[Consent]


class Approvals:
    def __init__(self, manifest: Manifest | None) -> None:
        members = manifest.members.values() if manifest else ()
        self._programs = {each.name for each in members if not each.person or each.program}
        self._people = {each.name for each in members} - self._programs
        self._waiting: dict[str, WaitingCall] = {}

    async def ask(
        self, caller: Caller, shown: Mapping[str, Any], seconds: float, gone: Awaitable[None]
    ) -> Consent:
        """Waits for an answer until the time is up, or the asker has `gone`."""
        leaving = asyncio.ensure_future(gone)
        id, consent = secrets.token_hex(12), asyncio.get_running_loop().create_future()
        try:
            if len(self._waiting) >= MOST_WAITING:
                return Consent(False, reason=f"{MOST_WAITING} calls are waiting for one already.")
            self._waiting[id] = WaitingCall(caller.name, shown, monotonic() + seconds, consent)
            await asyncio.wait([consent, leaving], timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            leaving.cancel()
            self._waiting.pop(id, None)
        return consent.result() if consent.done() else Consent(False, reason="Nobody answered in time.")

    def listed(self, caller: Caller) -> list[dict[str, Any]]:
        return [
            {"id": id, "caller": each.caller, **each.shown}
            | {"seconds_left": max(round(each.until - monotonic()), 0), "may_answer": may_answer}
            for id, each in self._waiting.items()
            if (may_answer := self._may_answer(caller, each))
            or caller.name == each.caller
            or "inspect" in caller.rights
        ]

    def answer(self, caller: Caller, id: str, allow: bool, reason: str) -> None:
        if id not in self._waiting:
            raise HTTPError(404, "no call with this id is waiting; it was answered, withdrawn or has expired")
        if not self._may_answer(caller, self._waiting[id]):
            raise HTTPError(403, "only a person may answer, and not about a call of their own")
        self._waiting.pop(id).consent.set_result(Consent(allow, caller.name or "The user", reason))

    def _may_answer(self, caller: Caller, call: WaitingCall) -> bool:
        if caller.name is not None and (caller.name == call.caller or caller.name in self._programs):
            return False
        return "approve" in caller.rights or (caller.name in self._people and "speak" in caller.rights)
