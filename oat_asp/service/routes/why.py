"""The routes that ask why."""

from collections.abc import Callable
from typing import Annotated

from fastapi import Query, Response

from oat_asp.errors import Fault
from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.errors import HTTPError
from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.service.schemas import ExplanationBody, MemberQuery, must_be
from oat_asp.tools.explain.absence import why_not
from oat_asp.tools.explain.account import DEPTH, LIMIT, why
from oat_asp.tools.explain.finding import find_cycle, find_proposition
from oat_asp.tools.explain.sentences import Explanation

router = api_router()


@router.get("/why", response_model=ExplanationBody, openapi_extra=needs("inspect"))
async def get_why(
    call: Call,
    member: MemberQuery = None,
    id: Annotated[str, Query(description="A proposition's or message's id, or a cycle's number.")] = "last",
    depth: Annotated[int, Query(ge=0, le=100), must_be("a whole number from 0 to 100")] = DEPTH,
    limit: Annotated[int, Query(ge=1, le=1000), must_be("a whole number from 1 to 1000")] = LIMIT,
) -> Response:
    """Explains a proposition, a message or a decision. By default, a message is explained by its sender."""

    def explain(runtime: LocalRuntime) -> dict[str, object]:
        sender, marked, _ = id.partition("#")
        agent = runtime.agent(sender if member is None and marked and runtime.people is not None else member)
        local = runtime.local_id(agent, id)
        _exists(lambda: find_proposition(runtime.streams[agent], local))
        return _with_text(why(runtime.streams[agent], local, depth, limit))

    return answer(await call.run(explain))


@router.get("/why-not", response_model=ExplanationBody, openapi_extra=needs("inspect"))
async def get_why_not(
    call: Call,
    action: Annotated[str, Query(description="A pattern, such as speak(to: Passenger).")],
    member: MemberQuery = None,
    cycle: Annotated[str, Query(description="A cycle's number, or its situation's name.")] = "last",
) -> Response:
    """Explains why an action was no candidate, was vetoed or was outscored."""

    def explain(runtime: LocalRuntime) -> dict[str, object]:
        stream = runtime.streams[runtime.agent(member)]
        _exists(lambda: find_cycle(stream, cycle))
        return _with_text(why_not(stream, cycle, action))

    return answer(await call.run(explain))


def _exists(find: Callable[[], object]) -> None:
    try:
        find()
    except Fault as fault:
        raise HTTPError(404, fault.cause) from None


def _with_text(explanation: Explanation) -> dict[str, object]:
    return explanation.to_json() | {"text": "\n".join(explanation.lines())}
