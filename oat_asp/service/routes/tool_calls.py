"""The routes by which a served agent judges tool calls, and people answer about them."""

import json
from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Response
from pydantic import BaseModel, Field

from oat_asp.cycle.decision import Decision
from oat_asp.guard.percepts import Consent, gate_percepts, result_percept
from oat_asp.guard.verdicts import ASK_SECONDS, Verdict, judge, require_guard
from oat_asp.notation.jsonform import proposition_from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.errors import HTTPError
from oat_asp.service.routes.conversations import conversations_of
from oat_asp.service.routes.percepts import perceiver
from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.service.schemas import CycleBody, MemberQuery, RequestBody, Text, must_be

router = api_router()
_NOT_THE_CALLERS = ("speech_act", "tool_call", "tool_answer", "gate_passed", "conversation_at")
_ROOM = {"x-max-body": 2**23}
_Switch = Annotated[bool, must_be("true or false")]
_Wait = Annotated[float, Field(ge=0, le=86400, strict=False), must_be("a number of seconds, up to 86,400")]


class _ToolBody(RequestBody):
    tool: Text
    arguments: Annotated[dict[str, Any], must_be("an object")] = {}


class ToolCallRequest(_ToolBody):
    percepts: Annotated[list[Any], must_be("an array of propositions")] = []
    wait: _Wait = Field(0, description="Seconds to wait for a person, if the agent asks for one.")


class ToolResultRequest(_ToolBody):
    result: Any = None
    failed: _Switch = False


class ApprovalRequest(_ToolBody):
    reason: Text = ""
    wait: _Wait = ASK_SECONDS


class AnswerRequest(RequestBody):
    id: Text
    allow: _Switch
    reason: Text = ""


class VerdictBody(BaseModel):
    allowed: bool
    action: Literal["allow", "deny", "ask"]
    reason: str
    cycle: int | None = Field(description="Null if the call was denied because it could not be judged.")


class WaitingCallBody(BaseModel):
    id: str
    caller: str | None
    tool: str
    arguments: dict[str, Any]
    reason: str
    seconds_left: int
    may_answer: bool


class ConsentBody(BaseModel):
    allow: bool
    by: str | None = Field(description="Null if nobody answered.")
    reason: str


@router.post("/tool-calls", response_model=VerdictBody, openapi_extra=needs("perceive") | _ROOM)
async def post_tool_call(call: Call, body: ToolCallRequest, member: MemberQuery = None) -> Response:
    """Has an agent with oat/guard.lp judge a tool call. Run the tool only if `allowed` is true."""
    agent, percepts = _guard(call, member), list(map(proposition_from_json, body.percepts))
    if any(each.type in _NOT_THE_CALLERS for each in percepts):
        raise HTTPError(403, f"`percepts` cannot hold any of {', '.join(_NOT_THE_CALLERS)}")

    def job(consent: Consent | None, runtime: LocalRuntime) -> Verdict:
        def context() -> list[Proposition]:
            return [*percepts, *gate_percepts(conversations_of(runtime, call.caller.name))]

        def cycle(situation: Situation) -> Decision:
            return call.service.watched(lambda _: runtime.cycle(agent, situation))

        return judge(cycle, body.tool, body.arguments, context, consent)

    verdict = await call.run(partial(job, None))
    if verdict.action == "ask" and body.wait:
        verdict = await call.run(partial(job, await _ask(call, body, verdict.reason, body.wait)))
    return answer(verdict.to_json())


@router.post("/tool-results", response_model=CycleBody, openapi_extra=needs("perceive") | _ROOM)
async def post_tool_result(call: Call, body: ToolResultRequest, member: MemberQuery = None) -> Response:
    """Shows the agent what an allowed call returned."""
    agent = _guard(call, member)
    situation = Situation((result_percept(body.tool, body.arguments, body.result, body.failed, None),))
    return answer((await call.run(lambda runtime: runtime.cycle(agent, situation))).to_json())


@router.post("/approvals", response_model=ConsentBody, openapi_extra=needs("speak") | _ROOM)
async def post_approval(call: Call, body: ApprovalRequest) -> Response:
    """Asks a person about a tool call for a guard that runs elsewhere, and waits for the answer."""
    consent = await _ask(call, body, body.reason, body.wait)
    return answer({"allow": consent.given, "by": consent.by, "reason": consent.reason})


@router.get("/approvals", response_model=list[WaitingCallBody], openapi_extra=needs())
async def get_approvals(call: Call) -> Response:
    """The tool calls that wait for a person, oldest first."""
    return answer(call.service.approvals.listed(call.caller))


@router.post("/approvals/answer", response_model=dict[str, str | bool], openapi_extra=needs())
async def post_answer(call: Call, body: AnswerRequest) -> Response:
    """Allows or declines a waiting call. It takes the token of a person, or one that may approve."""
    call.service.approvals.answer(call.caller, body.id, body.allow, body.reason)
    return answer({"id": body.id, "allow": body.allow})


def _guard(call: Call, member: str | None) -> str:
    agent = perceiver(call, member)
    require_guard(call.service.runtime.loops[agent])
    return agent


async def _ask(call: Call, body: _ToolBody, reason: str, seconds: float) -> Consent:
    arguments = json.loads(json.dumps(body.arguments, default=float))
    shown = {"tool": body.tool, "arguments": arguments, "reason": reason}
    return await call.service.approvals.ask(call.caller, shown, seconds, call.ended())
