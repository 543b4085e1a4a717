"""The FastAPI application: its routes, how errors are answered, and the guard against other sites."""

from contextlib import AsyncExitStack
from functools import cache
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.openapi.utils import get_openapi
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.service.access import PAGES, Authenticator
from oat_asp.service.errors import HTTPError, http_error, invalid, log
from oat_asp.service.routes import (
    admin,
    conversations,
    inspector,
    mcp,
    moves,
    outbox,
    percepts,
    set_aside,
    speech,
    tool_calls,
    why,
)
from oat_asp.service.routing import HELD, PUBLIC, SESSION, SHARED, answer, api_router
from oat_asp.service.service import Service
from oat_asp.service.sessions import Sessions

_SAFE = [(b"cache-control", b"no-store"), (b"x-content-type-options", b"nosniff")]

router = api_router()
_PARTS = (percepts, speech, outbox, moves, conversations, mcp, tool_calls, why, inspector, set_aside, admin)
ROUTES = [route for each in _PARTS for route in each.router.routes]


@router.get("/openapi.json", openapi_extra=PUBLIC)
async def get_description() -> Response:
    """This description."""
    return answer(describe())


ROUTES += router.routes


@cache
def describe() -> dict[str, Any]:
    """The OpenAPI description."""
    about = "An agent or a society. Tokens are needed only if the service was started with them."
    described = get_openapi(
        title="oat serve",
        version=version("oat-asp"),
        description=about,
        routes=ROUTES,
        webhooks=speech.webhooks.routes,
    )
    session = {
        "name": SESSION,
        "in": "query",
        "schema": {"type": "string"},
        "description": "With --sessions.",
    }
    for path in described["paths"].keys() - {*SHARED}:
        for operation in described["paths"][path].values():
            operation.setdefault("parameters", []).append(session)
    described["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return described


def application(
    service: Service, sessions: Sessions | None, authenticator: Authenticator, max_body: int | None
) -> ASGIApp:
    """The routes, behind a check that no other site's page sent the request. Every answer is counted."""
    errors = (Fault, HTTPError, RequestValidationError)
    handlers: dict[Any, Any] = dict.fromkeys(errors, _refuse) | dict.fromkeys((404, 405), _no_route)
    api = FastAPI(routes=ROUTES, openapi_url=None, redirect_slashes=False, exception_handlers=handlers)
    api.state.service, api.state.authenticator, api.state.max_body = service, authenticator, max_body
    api.state.sessions = sessions
    paths = {getattr(route, "path", "") for route in ROUTES}

    async def screened(scope: Scope, receive: Receive, send: Send) -> None:
        path, method = scope["path"], "GET" if scope["method"] == "HEAD" else scope["method"]

        async def send_counted(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_SAFE]
                service.metrics.requests(path if path in paths else "other", message["status"]).inc()
            await send(message)

        try:
            authenticator.screen(Headers(scope=scope), page=path in PAGES and method == "GET")
            app: ASGIApp = api
        except HTTPError as error:
            app = await _refuse(Request(scope), error)
        # What a route holds, such as its session, is kept until the last of its answer is sent.
        async with AsyncExitStack() as held:
            await app({**scope, "method": method, HELD: held}, receive, send_counted)

    return screened


async def _refuse(request: Request, error: Fault | HTTPError | RequestValidationError) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        place, *name = first["loc"]
        subject = "the body" if not name else f'"{name[0]}"' if place == "body" else name[0]
        error = invalid(subject, first)
    refusal = http_error(error) if isinstance(error, Fault) else error
    if request.scope["path"] == "/alertmanager":
        log(f"a notification to /alertmanager was refused with {refusal.status}: {refusal.cause}")
    return answer({"error": refusal.cause, **refusal.fields}, refusal.status, refusal.headers)


async def _no_route(request: Request, _error: Exception) -> Response:
    path = request.scope["path"]
    if allowed := ", ".join(describe()["paths"].get(path, ())).upper():
        return answer({"error": f"{path} takes {allowed}"}, 405, {"Allow": allowed})
    return answer({"error": f'there is no route "{excerpt(path)}"; see /openapi.json'}, 404)
