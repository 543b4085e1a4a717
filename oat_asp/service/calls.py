"""One request, from its bytes to its answer, with every guard that all routes share."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from urllib.parse import parse_qsl

from attrs import define, frozen
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import load_json
from oat_asp.notation.limits import checked_text
from oat_asp.notation.safe import excerpt
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.service.access import Authenticator, Caller, Headers
from oat_asp.service.errors import HTTPError, refusal_of
from oat_asp.service.service import Service

BODY_SECONDS = 30
LONGEST_KEY = 255

_JSON = re.compile(rb"application/(json|jsonl|x-ndjson|[\w.\-]+\+json)\s*(;.*)?", re.IGNORECASE)
_SAFE = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]
_NOBODY = Caller(rights=frozenset())


@define
class Call:
    """What a route is given. `body` is decoded JSON."""

    service: Service
    caller: Caller
    path: str
    headers: Headers
    query: Mapping[str, str]
    body: Any = None

    @property
    def key(self) -> IdempotencyKey | None:
        key = self.headers.get(b"idempotency-key")
        if key is None:
            return None
        if not 0 < len(key) <= LONGEST_KEY:
            raise HTTPError(400, f"an Idempotency-Key has from 1 to {LONGEST_KEY} characters")
        return IdempotencyKey.of(self.caller.name, key, self.path, self.body)

    def number(self, name: str, default: int, least: int, most: int) -> int:
        text = self.query.get(name, str(default))
        if not re.fullmatch("[0-9]{1,15}", text) or not least <= int(text) <= most:
            raise Fault(f'{name} must be a whole number from {least} to {most}, not "{excerpt(text)}"')
        return int(text)


@frozen
class Route:
    """`right` is what a token needs: "" for any token, and None for no token at all."""

    method: str
    path: str
    handler: Callable[[Call], Awaitable[Response]]
    right: str | None
    parameters: tuple[str, ...] = ()
    body: bool = False
    page: bool = False


class Endpoint:
    """The routes of one path, as an ASGI application."""

    def __init__(self, routes: list[Route], service: Service, gate: Authenticator, max_body: int) -> None:
        self.routes = {route.method: route for route in routes}
        self.label = routes[0].path if routes else "other"
        self.service, self.gate, self.max_body = service, gate, max_body

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            try:
                response = await self._answer(scope, receive)
            except Fault as fault:
                raise refusal_of(fault) from None
        except HTTPError as refusal:
            response = answer({"error": refusal.cause}, refusal.status, refusal.headers)
        self.service.metrics.requests(self.label, response.status_code).inc()
        response.raw_headers += _SAFE
        await response(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive) -> Response:
        headers: Headers = dict(scope["headers"])
        route = self.routes.get("GET" if scope["method"] == "HEAD" else scope["method"])
        self.gate.screen(headers, page=bool(route and route.page))
        if not self.routes:
            raise HTTPError(404, f'there is no route "{excerpt(scope["path"])}"; see /openapi.json')
        if route is None:
            allowed = ", ".join(self.routes)
            raise HTTPError(405, f"{self.label} takes {allowed}", {"Allow": allowed})
        caller = _NOBODY if route.right is None else self.gate.caller(headers)
        if route.right:
            caller.require(route.right)
        query = _query(scope["query_string"], route) if scope["query_string"] else {}
        call = Call(self.service, caller, route.path, headers, query)
        if route.method == "POST" and not _is_json(headers.get(b"content-type"), route.body):
            raise HTTPError(415, "send the body as JSON, with the header Content-Type: application/json")
        if route.body:
            call.body = _decoded(await self._read(headers, receive))
        return await route.handler(call)

    async def _read(self, headers: Headers, receive: Receive) -> bytes:
        body, size, more = b"", int(headers.get(b"content-length", 0)), True
        try:
            async with asyncio.timeout(BODY_SECONDS):
                while more and size <= self.max_body:
                    message = await receive()
                    if message["type"] != "http.request":
                        raise HTTPError(400, "the connection closed before the body was complete")
                    body += message.get("body", b"")
                    size, more = len(body), message.get("more_body", False)
        except TimeoutError:
            cause = f"the body did not arrive within {BODY_SECONDS} seconds"
            raise HTTPError(408, cause, {"Connection": "close"}) from None
        if size > self.max_body:
            raise HTTPError(413, f"the body is larger than {self.max_body:,} bytes")
        return body


def answer(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content) + "\n", status, headers, "application/json")


def _is_json(content_type: bytes | None, needed: bool) -> bool:
    """A browser sends no other site this type without asking first, and is never told that it may."""
    return not needed if content_type is None else bool(_JSON.fullmatch(content_type))


def _query(raw: bytes, route: Route) -> dict[str, str]:
    query = dict(parse_qsl(raw.decode(errors="replace"), keep_blank_values=True))
    for name, value in query.items():
        if name not in route.parameters and not route.page:
            known = ", ".join(route.parameters) or "none"
            raise Fault(f'{route.path} has no parameter "{excerpt(name)}"; it takes {known}')
        checked_text(value)
    return query


def _decoded(body: bytes) -> Any:
    try:
        return load_json(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HTTPError(400, "the body is not UTF-8 text") from None
    except Fault as fault:
        raise HTTPError(400, fault.cause if body.strip() else "the body is empty; send JSON") from None
