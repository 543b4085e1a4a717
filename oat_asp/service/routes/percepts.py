"""The routes that give an agent percepts."""

from typing import Annotated, Any

from fastapi import Body, Response
from pydantic import SkipValidation

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Symbol
from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.alerts import read_alerts
from oat_asp.service.errors import HTTPError, log
from oat_asp.service.routing import REPLAYED, Call, answer, api_router, needs
from oat_asp.service.schemas import CycleBody, KeyHeader, MemberQuery, PropositionBody, SituationBody

router = api_router()
_Line = Annotated[SkipValidation[list[PropositionBody] | PropositionBody | SituationBody], Body()]


@router.post("/situations", response_model=CycleBody, openapi_extra=needs("perceive"))
async def post_situation(
    call: Call, line: _Line, member: MemberQuery = None, key: KeyHeader = None
) -> Response:
    """Runs one cycle on what a .jsonl line holds, and gives it once it is stored."""
    situation, caller = situation_from_json(line), call.caller
    for act in situation.propositions if caller.name else ():
        if act.type == "speech_act":
            caller.require("speak")
            if act.get("speaker") != Symbol(str(caller.name)):
                raise HTTPError(403, f'this token speaks only as {caller.name}; give that as the "speaker"')
            if call.service.runtime.people is not None:
                raise HTTPError(403, "speech to a member of a society goes through /speech, to be on record")
    return await _cycle(call, perceiver(call, member), situation, key)


@router.post(
    "/alertmanager", response_model=CycleBody, openapi_extra=needs("perceive") | {"x-max-body": 2**25}
)
async def post_alerts(
    call: Call, webhook: Annotated[Any, Body()], member: MemberQuery = None, key: KeyHeader = None
) -> Response:
    """Runs one cycle on the alerts in the body of an Alertmanager webhook."""
    agent = perceiver(call, member)
    if "alert" not in call.service.runtime.loops[agent].schema.types:
        raise Fault("this agent's rules declare no `alert` proposition, so it would not see these")
    try:
        percepts = read_alerts(webhook)
        for lost in (each for each in percepts if each.type == "alerts_lost"):
            log(f"warning: {lost['count']:,} alerts of a notification are lost: {lost['cause']}")
        if key is not None:
            return await _cycle(call, agent, Situation(tuple(percepts)), key)
        return answer((await call.service.alerts[agent].add(percepts)).to_json())
    except HTTPError as error:
        # Alertmanager tries again only after a 5xx.
        raise HTTPError(503 if error.status == 429 else error.status, error.cause, error.headers) from None


def perceiver(call: Call, member: str | None) -> str:
    """The agent that gets the percepts. A token that is named for an agent gives them to that one alone."""
    runtime, own = call.service.runtime, call.caller.name
    if own in runtime.loops and member not in (None, own):
        raise HTTPError(403, f"this token gives percepts only to {own}")
    agent = runtime.agent(own if own in runtime.loops else member)
    if runtime.manifest and runtime.manifest.members[agent].referee:
        raise HTTPError(403, "the referee perceives only the moves that members make")
    return agent


async def _cycle(call: Call, agent: str, situation: Situation, header: str | None) -> Response:
    key = call.key(header)

    def job(runtime: LocalRuntime) -> tuple[Decision, bool]:
        earlier = runtime.recall(agent, key) if key else None
        return earlier or runtime.cycle(agent, situation, key), bool(earlier)

    decision, replayed = await call.run(job)
    return answer(decision.to_json(), headers=REPLAYED if replayed else None)
