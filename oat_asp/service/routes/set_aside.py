"""The routes that list the input that was set aside, and run it again."""

from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, Field

from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.stream.set_aside import all_set_aside

router = api_router()
_Number = Annotated[str, Query(description="NUMBER, MEMBER:NUMBER or all.")]


class SetAsideBody(BaseModel):
    member: str
    number: int
    state: str
    time: float
    sender: str | None
    cause: str
    hidden: list[str] = Field(description="The ids of earlier propositions that the rules are not shown.")
    input: Any = Field(description="The situation, or the text that could not be read.")


@router.get("/set-aside", response_model=list[SetAsideBody], openapi_extra=needs("inspect"))
async def get_set_aside(call: Call) -> Response:
    """Lists the input that made a cycle fault, and waits for mended rules."""
    return answer(await call.run(_waiting))


@router.post("/set-aside/retry", response_model=list[SetAsideBody], openapi_extra=needs("reload", "inspect"))
async def post_retry(call: Call, number: _Number = "all") -> Response:
    """Runs that input again, and lists what still waits."""

    def job(runtime: LocalRuntime) -> list[dict[str, Any]]:
        runtime.retry(number)
        return _waiting(runtime)

    return answer(await call.run(job))


def _waiting(runtime: LocalRuntime) -> list[dict[str, Any]]:
    records = ((name, each) for name, stream in runtime.streams.items() for each in all_set_aside(stream))
    return [{"member": name, **each.to_json()} for name, each in records if each.state == "waiting"]
