"""The channel that posts each message as JSON."""

from __future__ import annotations

import asyncio
import json
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from oat_asp.errors import Fault
from oat_asp.service.access import is_loopback
from oat_asp.service.delivery.transport import TIMEOUT, Attempt, Transport


class Webhook(Transport):
    """`token` is sent as a bearer token. Redirects are not followed."""

    def __init__(self, url: str, token: str | None = None) -> None:
        if not _is_web_address(url):
            raise Fault("give a whole URL that starts with http:// or https://")
        self._url = url
        headers = {"Content-Type": "application/json"} | (
            {"Authorization": f"Bearer {token}"} if token else {}
        )
        proxied = not is_loopback(httpx.URL(url).host)
        self._client = httpx.AsyncClient(headers=headers, trust_env=proxied, timeout=None)

    async def send(self, message: Mapping[str, Any]) -> Attempt:
        body, key = json.dumps(message), {"Idempotency-Key": message["delivery"]}
        try:
            async with (
                asyncio.timeout(TIMEOUT),
                self._client.stream("POST", self._url, content=body, headers=key) as response,
            ):
                return Attempt.answered(
                    response.status_code, retry_after(response.headers.get("retry-after"))
                )
        except (httpx.HTTPError, OSError) as error:
            return Attempt(type(error).__name__)

    async def aclose(self) -> None:
        await self._client.aclose()


def retry_after(header: str | None) -> float:
    """The seconds that a Retry-After header asks for, as a number or a date. 0 if it is neither."""
    if re.fullmatch(r"[0-9]+(\.[0-9]*)?|\.[0-9]+", text := (header or "").strip()):
        return float(text)
    try:
        return max(0, mktime_tz(date) - time.time()) if (date := parsedate_tz(text)) else 0
    except (ValueError, OverflowError):
        return 0


def _is_web_address(url: str) -> bool:
    try:
        parsed = httpx.URL(url)
        return parsed.scheme in ("http", "https") and bool(parsed.host) and 0 <= (parsed.port or 0) < 2**16
    except (httpx.InvalidURL, ValueError):
        return False
