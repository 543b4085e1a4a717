"""The routes by which someone outside holds a role in a protocol: moves and commitments."""

from __future__ import annotations

from functools import partial
from typing import Annotated, Any, Literal

from fastapi import Response

from oat_asp.conversations.choosing import IllegalMove, choose
from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.payloads import carried
from oat_asp.errors import Fault
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.messages import Speech
from oat_asp.service.routes.speech import ROOM_FOR_WORK, say
from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.service.schemas import (
    CommitmentBody,
    KeyHeader,
    MemberQuery,
    MoveBody,
    MoveRequest,
    SpokenBody,
    WaitQuery,
    must_be,
)
from oat_asp.service.shown_moves import ShownMoves

router = api_router()
_Switch = Annotated[Literal["true", "false"], must_be("true or false")]


@router.get("/moves", response_model=list[MoveBody], openapi_extra=needs())
async def get_moves(call: Call, member: MemberQuery = None) -> Response:
    """The moves that are open to a member, first those for which a conversation waits."""
    runtime, name = call.service.runtime, call.caller.looking_at(member) or call.caller.name
    if name is None and len(runtime.people or ()) != 1:
        raise Fault("say whose moves these are, as in /moves?member=Operator")
    mover = runtime.person(None) if name is None else runtime.member(name)

    def listed(runtime: LocalRuntime) -> list[dict[str, Any]]:
        moves = runtime.moves(mover)
        if call.caller.name in (None, mover):
            call.service.shown.note(mover, moves)
        return [move.to_json() for move in moves]

    return answer(await call.run(listed))


@router.post("/moves", response_model=SpokenBody, openapi_extra=needs("speak") | ROOM_FOR_WORK)
async def post_move(
    call: Call, chosen: MoveRequest, key: KeyHeader = None, wait: WaitQuery = None
) -> Response:
    """Makes an open move, and gives its message once it is stored."""
    sender = call.service.runtime.person(call.caller.speaking_as(chosen.sender))
    return await say(call, sender, partial(_speech, call.service.shown, sender, chosen), key, wait)


@router.get("/commitments", response_model=list[CommitmentBody], openapi_extra=needs())
async def get_commitments(call: Call, member: MemberQuery = None, settled: _Switch = "false") -> Response:
    """Who owes what to whom, overdue ones first."""
    party = call.caller.looking_at(member)
    found = await call.run(lambda runtime: commitments(runtime.streams, settled=settled == "true"))
    hidden: dict[str, Any] = {} if "inspect" in call.caller.rights else {"ids": {}}
    return answer([one.to_json() | hidden for one in found if party in (None, one.debtor, one.creditor)])


def _speech(shown: ShownMoves, sender: str, chosen: MoveRequest, runtime: LocalRuntime) -> Speech:
    """The speech that makes the chosen move. Raises IllegalMove unless exactly one open move fits."""
    if chosen.id is None and chosen.name is None:
        raise Fault('a move needs its "id" or its "name", as GET /moves gives them')
    to = chosen.to and runtime.member(chosen.to)
    if runtime.manifest and to in (runtime.people or ()) and not runtime.manifest.protocols:
        raise IllegalMove(
            f'{to} has no rules, so the manifest must list a protocol, as in protocols = ["cfa"]'
        )
    declared = {kind for loop in runtime.loops.values() for kind in loop.schema.types}
    task = carried(chosen.task, declared)
    move = choose(
        runtime.moves(sender),
        runtime.conversations(sender),
        id=chosen.id,
        name=chosen.name,
        to=to,
        task=task,
        protocol=chosen.protocol,
    )
    if chosen.id is None:
        shown.check(move, to=to, task=task)
    types = runtime.loops[move.to].schema.types if move.to in runtime.loops else {}
    task, detail = carried(chosen.task, types), carried(chosen.detail, types)
    content = move.content_with(detail, chosen.deadline, task)
    return Speech(
        move.to, move.name, content, utterance=chosen.utterance or move.words(detail, task), manner=move.name
    )
