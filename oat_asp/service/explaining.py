"""The routes that ask why."""

from __future__ import annotations

from collections.abc import Callable

from starlette.responses import Response

from oat_asp.errors import Fault
from oat_asp.service.calls import Call, answer
from oat_asp.service.company import SocietyRuntime
from oat_asp.service.errors import HTTPError
from oat_asp.tools.explain import Why, WhyNot, why, why_not
from oat_asp.tools.explain.account import DEPTH, LIMIT
from oat_asp.tools.explain.finding import find_cycle, find_proposition


async def get_why(call: Call) -> Response:
    """A society's message is explained by its sender, unless another member is asked."""
    host, id = call.service.host, call.query.get("id", "last")
    depth, limit = call.number("depth", DEPTH, 0, 100), call.number("limit", LIMIT, 1, 1000)
    sender, marked, _ = id.partition("#")
    agent = host.agent(
        call.query.get("member", sender if marked and isinstance(host, SocietyRuntime) else None)
    )

    def explain() -> Why:
        local = (host.society.local(agent, id) if isinstance(host, SocietyRuntime) else None) or id
        _exists(lambda: find_proposition(host.streams[agent], local))
        return why(host.streams[agent], local, depth, limit)

    return await _explained(call, explain)


async def get_why_not(call: Call) -> Response:
    host, cycle = call.service.host, call.query.get("cycle", "last")
    stream = host.streams[host.agent(call.query.get("member"))]
    if "action" not in call.query:
        raise Fault("say which action, as in /why-not?action=cross")

    def explain() -> WhyNot:
        _exists(lambda: find_cycle(stream, cycle))
        return why_not(stream, cycle, call.query["action"])

    return await _explained(call, explain)


def _exists(find: Callable[[], object]) -> None:
    try:
        find()
    except Fault as fault:
        raise HTTPError(404, fault.cause) from None


async def _explained(call: Call, explain: Callable[[], Why | WhyNot]) -> Response:
    def job() -> dict[str, object]:
        explanation = explain()
        return explanation.to_json() | {"text": "\n".join(explanation.lines())}

    return answer(await call.service.executor.ask(job))
