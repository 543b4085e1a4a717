"""A language model at an OpenAI-compatible address: its settings, and one bounded request."""

from __future__ import annotations

import asyncio
import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from attrs import field, frozen

from oat_asp.config import SWITCH, Must, from_table, matching, number, one_of
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt, printable

MAX_REPLY_BYTES = 100_000
# A reasoning model spends most of these on thinking, before its short answer.
MAX_TOKENS = 4000
_LONGEST_REASON = 300


class Unusable(Exception):
    """The model answered, with something that cannot be used."""


class Unreachable(Unusable):
    """The model did not answer."""


def _is_web_address(url: object) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url if isinstance(url, str) else "")
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    return False


@frozen
class ModelEndpoint:
    """`timeout` bounds a whole request, in seconds."""

    url: str | None = field(
        default=None, repr=False, validator=Must("like http://127.0.0.1:8080/v1", _is_web_address)
    )
    model: str = field(default="default", validator=matching(r"[^\x00-\x1f]*", "a name in quotes"))
    timeout: float = field(default=10, validator=number(0.001, 600))
    interpret: str = field(default="unclear", validator=one_of("unclear", "always", "never"))
    reflect: bool = field(default=False, validator=SWITCH)
    temperature: float | None = field(default=None, validator=number(0, 2))

    @classmethod
    def read(cls, table: Mapping[str, Any]) -> ModelEndpoint | None:
        """The `[language_model]` settings, under the environment's. With no address there is no model."""
        named = {"url": os.environ.get("OAT_MODEL_URL"), "model": os.environ.get("OAT_MODEL")}
        given = {**table, **{key: value for key, value in named.items() if value}}
        endpoint = from_table(cls, given | {"url": given.get("url") or None}, "language_model")
        if endpoint.url and not find_spec("httpx"):
            raise Fault("a language model is set, which needs the extra: pip install 'oat-asp[model]'")
        return endpoint if endpoint.url else None

    def complete(self, messages: list[tuple[str, str]], schema: Mapping[str, Any] | None = None) -> str:
        """The text of the model's reply to these (role, text) messages."""
        body: dict[str, Any] = {"model": self.model, "max_completion_tokens": MAX_TOKENS}
        body |= {} if self.temperature is None else {"temperature": self.temperature}
        body["messages"] = [{"role": role, "content": text} for role, text in messages]
        if schema:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "act", "strict": True, "schema": schema},
            }
        # Only cancellation bounds a reply that trickles in, and the caller may be inside an event loop.
        with ThreadPoolExecutor(1) as thread:
            reply = thread.submit(asyncio.run, self._post(body)).result()
        try:
            choice = json.loads(reply)["choices"][0]
            refusal, text = choice["message"].get("refusal"), choice["message"].get("content")
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise Unusable("its reply is not a chat completion") from None
        if choice.get("finish_reason") == "length":
            raise Unusable(f"it ran out of its {MAX_TOKENS:,} tokens")
        if refusal or not isinstance(text, str) or not text.strip():
            raise Unusable(f"it refused: {excerpt(str(refusal))}" if refusal else "its reply is empty")
        return text.strip()

    async def _post(self, body: Mapping[str, Any]) -> bytes:
        import httpx

        key = os.environ.get("OAT_MODEL_KEY", "").strip()
        headers = {"Accept-Encoding": "identity"} | ({"Authorization": f"Bearer {key}"} if key else {})
        address, reply = str(self.url).rstrip("/") + "/chat/completions", b""
        try:
            async with (
                httpx.AsyncClient(timeout=None) as client,
                asyncio.timeout(self.timeout),
                client.stream("POST", address, json=body, headers=headers) as response,
            ):
                async for chunk in response.aiter_raw():
                    reply += chunk
                    if len(reply) > MAX_REPLY_BYTES:
                        break
        except TimeoutError:
            raise Unreachable(f"it did not answer within {self.timeout:g} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            # The error's own text may repeat the key or the address.
            raise Unreachable(f"its server cannot be reached ({type(error).__name__})") from None
        if response.status_code != 200:
            raise Unreachable(f"its server answered {response.status_code}{_reason(reply, key)}")
        if len(reply) > MAX_REPLY_BYTES:
            raise Unusable(f"its reply is longer than {MAX_REPLY_BYTES:,} bytes")
        return reply


def _reason(reply: bytes, key: str) -> str:
    """A colon and what a server said of its refusal, without the key; or nothing."""
    text = reply.decode(errors="replace")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        text = str(json.loads(text)["error"]["message"])
    text = " ".join((text.replace(key, "...") if key else text).split())
    return f": {printable(text[:_LONGEST_REASON])}" if text else ""
