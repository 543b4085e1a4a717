"""The routes that give an agent percepts."""

from __future__ import annotations

from starlette.responses import Response

from oat_asp.cycle.decision import Decision
from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Symbol
from oat_asp.service.alerts import read_alerts
from oat_asp.service.calls import Call, answer
from oat_asp.service.errors import HTTPError

REPLAYED = {"Idempotent-Replayed": "true"}


async def post_situation(call: Call) -> Response:
    situation, caller = situation_from_json(call.body), call.caller
    for act in situation.propositions if caller.name else ():
        if act.type == "speech_act":
            caller.require("speak")
            if act.get("speaker") != Symbol(str(caller.name)):
                raise HTTPError(403, f'this token speaks only as {caller.name}; give that as the "speaker"')
            if call.service.host.people is not None:
                raise HTTPError(403, "speech to a member of a society goes through /speech, to be on record")
    return await _cycle(call, _agent(call), situation)


async def post_alerts(call: Call) -> Response:
    agent = _agent(call)
    if "alert" not in call.service.host.loops[agent].schema.types:
        raise Fault("this agent's rules declare no `alert` proposition, so it would not see these")
    return await _cycle(call, agent, read_alerts(call.body))


def _agent(call: Call) -> str:
    """A token that is named for an agent serves that agent's senses alone."""
    host, own = call.service.host, call.caller.name
    if own in host.loops and call.query.get("member", own) != own:
        raise HTTPError(403, f"this token gives percepts only to {own}")
    return host.agent(own if own in host.loops else call.query.get("member"))


async def _cycle(call: Call, agent: str, situation: Situation) -> Response:
    host, key = call.service.host, call.key

    def job() -> tuple[Decision, bool]:
        if key and (earlier := host.recall(agent, key)):
            return earlier, True
        return host.cycle(agent, situation, key), False

    decision, replayed = await call.service.executor.ask(job)
    return answer(decision.to_json(), headers=REPLAYED if replayed else None)
