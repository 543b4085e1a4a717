"""The table of routes, and the few that tend the service itself."""

from __future__ import annotations

from importlib.metadata import version

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette import routing
from starlette.applications import Starlette
from starlette.responses import Response

from oat_asp.service.access import Authenticator
from oat_asp.service.calls import Call, Endpoint, Route, answer
from oat_asp.service.explaining import get_why, get_why_not
from oat_asp.service.following import get_events, get_speech
from oat_asp.service.inspecting import get_inspection, get_page
from oat_asp.service.openapi import describe
from oat_asp.service.perceiving import post_alerts, post_situation
from oat_asp.service.service import Service
from oat_asp.service.speaking import get_commitments, get_moves, post_move, post_speech


async def get_health(call: Call) -> Response:
    """It needs no token, so it tells no cause. It does not wait for a cycle."""
    service = call.service
    status = "stopping" if service.stopping.is_set() else "failing" if service.fault else "ok"
    return answer({"status": status}, 200 if status == "ok" else 503)


async def get_status(call: Call) -> Response:
    service, host = call.service, call.service.host
    cycles = await service.executor.ask(
        lambda: {name: stream.length for name, stream in host.streams.items()}
    )
    agents = {name: {"cycles": cycles[name], "revision": service.revisions[name]} for name in cycles}
    causes = (
        {"fault": service.fault, "refused_edit": service.stale} if "inspect" in call.caller.rights else {}
    )
    about = {"name": host.name, "version": version("oat-asp"), "caller": call.caller.name}
    return answer(
        about | {"may": sorted(call.caller.rights), "agents": agents, "people": host.people or []} | causes
    )


async def get_metrics(call: Call) -> Response:
    return Response(generate_latest(call.service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


async def post_reload(call: Call) -> Response:
    return answer({"revisions": await call.service.reload()})


async def get_description(call: Call) -> Response:
    return answer(describe(ROUTES))


ROUTES = [
    Route("POST", "/situations", post_situation, "perceive", ("member",), body=True),
    Route("POST", "/alertmanager", post_alerts, "perceive", ("member",), body=True),
    Route("POST", "/speech", post_speech, "speak", body=True),
    Route("GET", "/speech", get_speech, "", ("member", "after")),
    Route("GET", "/events", get_events, "", ("member", "after")),
    Route("GET", "/moves", get_moves, "", ("member",)),
    Route("POST", "/moves", post_move, "speak", body=True),
    Route("GET", "/commitments", get_commitments, "", ("member", "settled")),
    Route("GET", "/why", get_why, "inspect", ("member", "id", "depth", "limit")),
    Route("GET", "/why-not", get_why_not, "inspect", ("member", "cycle", "action")),
    Route("GET", "/", get_page, None, page=True),
    Route("GET", "/inspection", get_inspection, "inspect", ("known",)),
    Route("POST", "/reload", post_reload, "reload"),
    Route("GET", "/status", get_status, ""),
    Route("GET", "/metrics", get_metrics, ""),
    Route("GET", "/health", get_health, None),
    Route("GET", "/openapi.json", get_description, None, page=True),
]


def application(service: Service, gate: Authenticator, max_body: int) -> Starlette:
    def endpoint(path: str | None) -> Endpoint:
        return Endpoint([route for route in ROUTES if route.path == path], service, gate, max_body)

    paths = dict.fromkeys(route.path for route in ROUTES)
    app = Starlette(routes=[routing.Route(path, endpoint(path)) for path in paths])
    app.router.redirect_slashes = False
    app.router.default = endpoint(None)
    return app
