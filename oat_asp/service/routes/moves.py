"""The routes by which someone outside holds a role in a protocol: moves and commitments."""

from __future__ import annotations

from typing import Annotated, Any, Literal

from fastapi import Response

from oat_asp.conversations.commitments import commitments
from oat_asp.conversations.moves import Move
from oat_asp.errors import Fault
from oat_asp.notation.jsonform import from_json, to_json
from oat_asp.notation.printer import to_text
from oat_asp.notation.values import Value
from oat_asp.runtime.idempotency import digest
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.messages import Speech
from oat_asp.service.errors import HTTPError
from oat_asp.service.routes.speech import say
from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.service.schemas import (
    CommitmentBody,
    KeyHeader,
    MemberQuery,
    MessageBody,
    MoveBody,
    MoveRequest,
    must_be,
)

router = api_router()
_Switch = Annotated[Literal["true", "false"], must_be("true or false")]


@router.get("/moves", response_model=list[MoveBody], openapi_extra=needs())
async def get_moves(call: Call, member: MemberQuery = None) -> Response:
    """The moves that are open to a member, first those for which a conversation waits."""
    runtime, name = call.service.runtime, call.caller.looking_at(member) or call.caller.name
    if name is None and len(runtime.people or ()) != 1:
        raise Fault("say whose moves these are, as in /moves?member=Operator")
    mover = runtime.person(None) if name is None else runtime.member(name)
    return answer(await call.run(lambda runtime: [move_json(move) for move in runtime.moves(mover)]))


@router.post("/moves", response_model=MessageBody, openapi_extra=needs("speak"))
async def post_move(call: Call, chosen: MoveRequest, key: KeyHeader = None) -> Response:
    """Makes an open move, and gives its message once it is stored."""
    task, detail = (None if each is None else from_json(each) for each in (chosen.task, chosen.detail))
    sender = call.service.runtime.person(call.caller.speaking_as(chosen.sender))
    if chosen.id is None and chosen.name is None:
        raise Fault('a move needs its "id" or its "name", as GET /moves gives them')

    def speech(runtime: LocalRuntime) -> Speech:
        move = _meant(runtime.moves(sender), chosen, task)
        content = move.content_with(detail, chosen.deadline, task)
        return Speech(move.to, move.name, content, utterance=chosen.utterance or "", manner=move.name)

    return await say(call, sender, speech, key)


@router.get("/commitments", response_model=list[CommitmentBody], openapi_extra=needs())
async def get_commitments(call: Call, member: MemberQuery = None, settled: _Switch = "false") -> Response:
    """Who owes what to whom, overdue ones first."""
    party = call.caller.looking_at(member)
    found = await call.run(lambda runtime: commitments(runtime.streams, settled=settled == "true"))
    hidden: dict[str, Any] = {} if "inspect" in call.caller.rights else {"ids": {}}
    return answer([one.to_json() | hidden for one in found if party in (None, one.debtor, one.creditor)])


def move_json(move: Move) -> dict[str, Any]:
    return {"id": _id(move), "member": move.member, **move.to_json(), "label": move.label}


def _id(move: Move) -> str:
    """It holds the conversation's place, so a move that was shown for one turn cannot be made in another."""
    return digest(f"{move.member} {move.to} {move.name} {to_text(move.content)}")[:16]


def _meant(moves: list[Move], chosen: MoveRequest, task: Value | None) -> Move:
    fitting = [
        move
        for move in moves
        if chosen.id in (None, _id(move))
        and chosen.name in (None, move.name)
        and chosen.to in (None, move.to)
        if task is None or move.task is None or to_json(move.task) == to_json(task)
    ]
    if len(fitting) == 1:
        return fitting[0]
    cause = 'that could be more than one move, so give its "id"' if fitting else "that move is not open now"
    listed = "; ".join(map(str, (fitting or moves)[:10]))
    raise HTTPError(409, f"{cause}; the choices are: {listed}" if listed else f"{cause}, nor is any other")
