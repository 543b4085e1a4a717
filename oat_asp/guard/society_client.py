"""Reads a served society's gates, and puts questions to its people."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from oat_asp.errors import Fault
from oat_asp.guard.percepts import Consent, gate_percepts
from oat_asp.guard.verdicts import Verdict
from oat_asp.notation.values import Proposition

ANSWER_SECONDS = 5


class SocietyClient:
    """Talks to `oat serve` at `url`, as the member whose token it has."""

    def __init__(self, url: str, token: str | None) -> None:
        if not url.startswith(("http://", "https://")):
            raise Fault("a society's address starts with http:// or https://")
        if token and not (token.isascii() and token.isprintable()):
            raise Fault("a token is printable ASCII")
        headers = {"Authorization": f"Bearer {token.strip()}"} if token else {}
        self._options: dict[str, Any] = {"base_url": url, "headers": headers, "trust_env": False}
        with _reaching():
            self._http = httpx.Client(**self._options, timeout=ANSWER_SECONDS)

    def gates(self) -> list[Proposition]:
        """The member's conversations as they stand now. Raises Fault if the society does not say."""
        with _reaching():
            return list(gate_percepts(_body(self._http.get("/conversations"))))

    def ask(self, question: Verdict, seconds: float) -> Consent:
        """Waits for a person to answer on the society's live page. Raises Fault."""
        with _reaching():
            return _consent(self._http.post("/approvals", **_asking(question, seconds)))

    async def ask_async(self, question: Verdict, seconds: float) -> Consent:
        """As `ask`. Cancelling it withdraws the question."""
        with _reaching():
            async with httpx.AsyncClient(**self._options) as http:
                return _consent(await http.post("/approvals", **_asking(question, seconds)))

    def close(self) -> None:
        self._http.close()


@contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Fault(f"the society cannot be reached ({type(error).__name__}); try again later") from None
    except (ValueError, LookupError, TypeError, AttributeError):
        raise Fault("what answers at the society's address is not oat serve") from None


def _body(response: httpx.Response) -> Any:
    if response.status_code != 200:
        raise Fault(f"the society answered {response.status_code}: {response.json()['error']}")
    return response.json()


def _asking(question: Verdict, seconds: float) -> dict[str, Any]:
    body = {
        "tool": question.tool,
        "arguments": question.arguments,
        "reason": question.reason,
        "wait": seconds,
    }
    return {"json": body, "timeout": seconds + ANSWER_SECONDS}


def _consent(response: httpx.Response) -> Consent:
    body = _body(response)
    return Consent(body["allow"] is True, body["by"], body["reason"])
