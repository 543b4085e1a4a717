"""The routes that watch and manage the service itself."""

from importlib.metadata import version

from fastapi import Response
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from oat_asp.runtime.agent_runtime import SELF
from oat_asp.service.routing import PUBLIC, Call, answer, api_router, needs
from oat_asp.service.schemas import HealthBody, StatusBody

router = api_router()


@router.post("/reload", response_model=dict[str, dict[str, str]], openapi_extra=needs("reload"))
async def post_reload(call: Call) -> Response:
    """Takes up edited rules and gives each agent's revision, or keeps the old ones if they have a fault."""
    return answer({"revisions": await call.service.reload()})


@router.get("/status", response_model=StatusBody, openapi_extra=needs())
async def get_status(call: Call) -> Response:
    """Lists the members, with each agent's cycles and revision."""
    service, caller, loops = call.service, call.caller, call.service.runtime.loops
    # It does not wait its turn, so that it can say what hangs.
    cycles = {name: last.number if (last := each.previous) else 0 for name, each in loops.items()}
    status = {
        "name": service.runtime.name,
        "version": version("oat-asp"),
        "caller": caller.name,
        "may": sorted(caller.rights),
        "agents": {
            name: {"cycles": cycles[name], "revision": loops[name].solver.revision} for name in cycles
        },
        "people": service.runtime.people or [],
    }
    causes = {"fault": service.fault, "refused_edit": call.app.state.service.refused_edit}
    if call.app.state.sessions and (store := loops[SELF].stream.path):
        causes["store"] = str(store)
    return answer(status | causes if "inspect" in caller.rights else status)


@router.get("/metrics", response_class=PlainTextResponse, openapi_extra=needs())
async def get_metrics(call: Call) -> Response:
    """Metrics in Prometheus's text format."""
    return Response(generate_latest(call.service.metrics.registry), media_type=CONTENT_TYPE_LATEST)


@router.get(
    "/health", response_model=HealthBody, responses={503: {"model": HealthBody}}, openapi_extra=PUBLIC
)
async def get_health(call: Call) -> Response:
    """Says whether the agents can cycle, without waiting for one. It needs no token, so it gives no cause."""
    service = call.service
    status = "stopping" if service.stopping.is_set() else "failing" if service.fault else "ok"
    return answer({"status": status}, 200 if status == "ok" else 503)
