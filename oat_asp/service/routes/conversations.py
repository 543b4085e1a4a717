"""The route that says where conversations stand."""

from typing import Any

from fastapi import Response
from pydantic import BaseModel, Field

from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.service.schemas import MemberQuery

router = api_router()


class ConversationBody(BaseModel, extra="allow"):
    agent: str
    party: str
    protocol: str
    task: Any
    state: str
    terms: Any
    approvals: dict[str, Any] = Field(description="Each gate that stands passed, with the terms approved.")
    approvers: dict[str, str] = Field(description="Who passed each.")


@router.get("/conversations", response_model=list[ConversationBody], openapi_extra=needs())
async def get_conversations(call: Call, member: MemberQuery = None) -> Response:
    """A member's open conversations, by default those of the token's holder."""
    name = call.caller.looking_at(member) or call.caller.name
    return answer(await call.run(lambda runtime: conversations_of(runtime, name)))


def conversations_of(runtime: LocalRuntime, member: str | None) -> list[dict[str, Any]]:
    """The open conversations of a member, or of all, in JSON form."""
    return [each.to_json() | {"member": member} for each in runtime.conversations(member)]
