"""The channel that sends a message's words to chat, pagers, mail and phones, through Apprise."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextvars import ContextVar
from typing import Any

import requests
from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType, OverflowMode

from oat_asp.errors import Fault
from oat_asp.notation.safe import HIDDEN
from oat_asp.service.delivery.transport import TIMEOUT, Attempt, Transport
from oat_asp.service.delivery.webhook import retry_after

# Apprise tells of a failure only in its log.
_STATUS = re.compile(r"error[=: ]+([1-5]\d\d)\b")
_RATE_LIMIT_PAUSE = 5
# Where a mention starts: @everyone, or Slack's and Discord's <!channel>, <@user>, <#room> and <url|label>.
_MENTION = re.compile(r"(?<![A-Za-z0-9])@(?=\S)|@(?=everyone|here)|<(?=[!@#]|\w+:)")
_CALLS = ("warning", "reminder", "question")
# The pauses that receivers have asked for during the present try.
_pauses: ContextVar[list[float]] = ContextVar("pauses")
_plain_send = requests.Session.send


def _noting_pauses(session: requests.Session, request: Any, **options: Any) -> requests.Response:
    response = _plain_send(session, request, **options)
    _pauses.get([]).append(retry_after(response.headers.get("Retry-After")))
    return response


# Apprise does not pass Retry-After on, and its services take no session on which to set a hook.
requests.Session.send = _noting_pauses  # type: ignore[method-assign, assignment]


class Notifier(Transport):
    """`service` names the kind of address, and holds no secret. What is too long for it goes in parts."""

    def __init__(self, url: str) -> None:
        asset = AppriseAsset(app_id="oat", image_url_mask="", image_url_logo="", http_redirects=False)
        plugin = Apprise.instantiate(url, asset)
        if plugin is None or not plugin.enabled:
            raise Fault("Apprise cannot use this URL; `apprise --details` lists the forms that it knows")
        if "overflow=" not in url:
            plugin.overflow_mode = OverflowMode.SPLIT
        self.service = re.sub(r"\W+", "", str(plugin.service_name)).lower()
        self._apprise = Apprise(plugin, asset)

    async def send(self, message: Mapping[str, Any]) -> Attempt:
        sender = message["service"] if message["sender"] == "Self" else message["sender"]
        pauses: list[float] = []
        _pauses.set(pauses)
        result = await self._apprise.async_notify(
            body=as_text(message["utterance"].strip() or message["type"]),
            title=as_text(f"{sender} to {message['to']}: {message['type'].replace('_', ' ')}"),
            notify_type=_urgency(message["type"], message["manner"]),
            body_format=NotifyFormat.TEXT,
            timeout=3 * TIMEOUT,
        )
        with result:
            if result:
                return Attempt()
            complaints = " ".join(entry.message for entry in result.logs())
        statuses = list(map(int, _STATUS.findall(complaints)))
        if not statuses or 200 <= statuses[-1] < 300:
            # Unless the service is out of reach, the fault may be this message's, and must not block others.
            unreachable = bool(result.timeout_count) or "connection" in complaints.lower()
            return Attempt("no connection" if unreachable else "not taken", rejected=not unreachable)
        pause = max(pauses, default=0) or _RATE_LIMIT_PAUSE * (statuses[-1] == 429)
        return Attempt.answered(statuses[-1], pause)

    async def aclose(self) -> None:
        self._apprise.clear()


def as_text(words: str) -> str:
    """The words with no control characters, and with a space of no width that breaks each mention."""
    shown = HIDDEN.sub(lambda found: found[0] if found[0] == "\n" else " ", words)
    return _MENTION.sub("\\g<0>\u200b", shown)


def _urgency(kind: str, manner: str) -> NotifyType:
    if kind == "escalation" or manner in ("urgent", "critical"):
        return NotifyType.FAILURE
    return (
        NotifyType.WARNING
        if kind in _CALLS
        else NotifyType.SUCCESS
        if kind == "all_clear"
        else NotifyType.INFO
    )
