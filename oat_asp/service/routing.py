"""What every route shares: its token check, its limits, and the `Call` that its handler is given."""

from __future__ import annotations

import asyncio
import json
import re
from collections.abc import Callable, Coroutine, Mapping
from typing import Any, TypeVar

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from starlette.requests import ClientDisconnect

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import load_json
from oat_asp.notation.limits import checked_text
from oat_asp.notation.safe import excerpt
from oat_asp.runtime.idempotency import IdempotencyKey
from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.access import PAGES, Caller
from oat_asp.service.errors import HTTPError
from oat_asp.service.schemas import ErrorBody
from oat_asp.service.service import Service

BODY_SECONDS = 30
LONGEST_KEY = 255
MAX_BODY = 2**20
PUBLIC: dict[str, Any] = {"security": []}
SESSION = "session"
LONGEST_SESSION = 1000
# These routes are the same for every session.
SHARED = (*PAGES, "/health", "/metrics", "/reload")
HELD = "oat.held"
REPLAYED = {"Idempotent-Replayed": "true"}

_JSON = re.compile(r"application/(json|jsonl|x-ndjson|[\w.\-]+\+json)\s*(;.*)?", re.IGNORECASE)
_T = TypeVar("_T")


def needs(*rights: str) -> dict[str, Any]:
    """A route's `openapi_extra`, which both documents and enforces the rights that a token must have."""
    return {"security": [{"token": list(rights)}, {}]}


class Call(Request):
    """A request that has passed the guards. `decoded` is its JSON body, with exact decimals."""

    service: Service
    caller = Caller(rights=frozenset())
    decoded: Any = None

    async def json(self) -> Any:
        return self.decoded

    async def run(self, job: Callable[[LocalRuntime], _T]) -> _T:
        """Runs a job on the runtime, in its turn. Raises HTTPError if the queue is full."""
        return await self.service.ask(job)

    async def ended(self) -> None:
        """Returns when the client has gone or the service stops. The body must have been read."""
        waits = [asyncio.ensure_future(self.receive()), asyncio.ensure_future(self.service.stopping.wait())]
        try:
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for each in waits:
                each.cancel()

    def key(self, header: str | None) -> IdempotencyKey | None:
        """The key for this request, given its Idempotency-Key header."""
        if header is None:
            return None
        if not 0 < len(header) <= LONGEST_KEY:
            raise HTTPError(400, f"an Idempotency-Key has from 1 to {LONGEST_KEY} characters")
        return IdempotencyKey.of(self.caller.name, header.encode("latin-1"), self.scope["path"], self.decoded)


class GuardedRoute(APIRoute):
    """Checks the token before it reads the body. A route that does not say otherwise needs a token.

    `x-max-body` in a route's `openapi_extra` raises its default limit on the body.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        security = (self.openapi_extra or needs())["security"]
        parameters = [each.alias for each in self.dependant.query_params]

        async def guarded(request: Request) -> Response:
            call, state = Call(request.scope, request.receive), request.app.state
            call.service = state.service
            if security:
                call.caller = state.authenticator.caller(request.headers)
                for right in security[0]["token"]:
                    call.caller.require(right)
            for name, value in request.query_params.items():
                if name == SESSION:
                    if not state.sessions:
                        raise Fault("this service has no sessions; start it with --sessions")
                elif name not in parameters and self.path not in PAGES:
                    known = ", ".join(parameters) or "none"
                    raise Fault(f'{self.path} has no parameter "{excerpt(name)}"; it takes {known}')
                checked_text(value)
            # A browser sends no other site this type without asking first, and is never told that it may.
            declared = request.headers.get("content-type", "" if self.body_field else "application/json")
            if request.method == "POST" and not _JSON.fullmatch(declared):
                raise HTTPError(415, "send the body as JSON, with the header Content-Type: application/json")
            if self.body_field:
                least = (self.openapi_extra or {}).get("x-max-body", 0)
                call._body = await read_body(request, state.max_body or max(least, MAX_BODY))
                call.decoded = _decode(call._body)
                # FastAPI would not take a JSON Lines type for JSON.
                call.scope["headers"] = [(b"content-type", b"application/json"), *call.scope["headers"]]
            if state.sessions and self.path not in SHARED and (session := _session(call, self.path)):
                call.service = await call.scope[HELD].enter_async_context(state.sessions.use(session))
            return await handle(call)

        return guarded


def _session(call: Call, path: str) -> str | None:
    """The session that a request is for. Only /status may be for none."""
    named = call.query_params.getlist(SESSION)
    if len(named) > 1 or not all(0 < len(name) <= LONGEST_SESSION for name in named):
        raise Fault(f"name one session, in 1 to {LONGEST_SESSION:,} characters")
    # Bytes that are not UTF-8 all decode alike, so two names would share a session.
    if any("\ufffd" in name for name in named):
        raise Fault("a session's name is percent-encoded UTF-8")
    session = call.caller.session_meant(named[0] if named else None)
    if session is None and path != "/status":
        raise Fault("say which session this is for, as in ?session=ada%40example.com")
    return session


def api_router() -> APIRouter:
    error = {"application/json": {"schema": ErrorBody.model_json_schema()}}
    refusals: dict[int | str, dict[str, Any]] = {
        "4XX": {"content": error, "description": "The request was refused, for the cause given."},
        "5XX": {"content": error, "description": "The rules or the store failed, or the service stops."},
    }
    return APIRouter(route_class=GuardedRoute, responses=refusals)


def answer(content: object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    return Response(json.dumps(content) + "\n", status, headers, "application/json")


async def read_body(request: Request, limit: int) -> bytes:
    """The body, unless it is over `limit` bytes or comes too slowly."""
    too_large = HTTPError(413, f"the body is larger than {limit:,} bytes")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise too_large
    except TimeoutError:
        cause = f"the body did not arrive within {BODY_SECONDS} seconds"
        raise HTTPError(408, cause, {"Connection": "close"}) from None
    except ClientDisconnect:
        raise HTTPError(400, "the connection closed before the body was complete") from None
    return bytes(body)


def _decode(body: bytes) -> Any:
    try:
        return load_json(body.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise HTTPError(400, "the body is not UTF-8 text") from None
    except Fault as fault:
        raise HTTPError(400, fault.cause if body.strip() else "the body is empty; send JSON") from None
