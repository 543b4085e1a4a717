"""The routes by which someone outside holds a role: speech, moves and commitments."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from starlette.responses import Response

from oat_asp.conversations import Move, commitments
from oat_asp.errors import Fault
from oat_asp.notation.jsonform import from_json, kind_of, to_json
from oat_asp.notation.limits import checked_text
from oat_asp.notation.printer import to_text
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import SYMBOL, Value
from oat_asp.runtime.idempotency import digest
from oat_asp.runtime.society import Message, Speech
from oat_asp.service.calls import Call, answer
from oat_asp.service.errors import HTTPError
from oat_asp.service.perceiving import REPLAYED

LONGEST_DEADLINE = 10**9

_SPEECH = {"sender": "word", "to": "word", "type": "word", "manner": "word", "content": "value"}
_SPEECH |= {"utterance": "text", "in_response_to": "text"}
_MOVE = {"sender": "word", "to": "word", "id": "text", "name": "word", "task": "value", "detail": "value"}
_MOVE |= {"deadline": "seconds", "utterance": "text"}


async def post_speech(call: Call) -> Response:
    fields, host = _fields(call.body, _SPEECH), call.service.host
    sender = host.person(call.caller.speaking_as(fields.pop("sender", None)))
    to = host.member(fields.pop("to")) if "to" in fields else _only_agent(call)
    if to not in (*host.loops, *(host.people or ())):
        raise HTTPError(404, f'the only hearer here is Self, not "{excerpt(to)}"')
    if "type" not in fields and not fields.get("utterance", "").strip():
        raise Fault('speech needs a "type", or an "utterance" for the hearer to interpret')
    speech = Speech(to, fields.pop("type", ""), **fields)
    return await _say(call, sender, lambda: speech)


async def post_move(call: Call) -> Response:
    fields, host = _fields(call.body, _MOVE), call.service.host
    sender = host.person(call.caller.speaking_as(fields.get("sender")))
    if "id" not in fields and "name" not in fields:
        raise Fault('a move needs its "id" or its "name", as GET /moves gives them')

    def speech() -> Speech:
        move = _meant(host.moves(sender), fields)
        content = move.content_with(fields.get("detail"), fields.get("deadline"), fields.get("task"))
        return Speech(move.to, move.name, content, utterance=fields.get("utterance", ""), manner=move.name)

    return await _say(call, sender, speech)


async def get_moves(call: Call) -> Response:
    host = call.service.host
    name = call.caller.looking_at(call.query.get("member")) or call.caller.name
    if name is None and len(host.people or ()) != 1:
        raise Fault("say whose moves these are, as in /moves?member=Operator")
    member = host.person(None) if name is None else host.member(name)
    return answer(await call.service.executor.ask(lambda: [move_json(move) for move in host.moves(member)]))


async def get_commitments(call: Call) -> Response:
    host, settled = call.service.host, call.query.get("settled", "false")
    if settled not in ("true", "false"):
        raise Fault(f'settled must be true or false, not "{excerpt(settled)}"')
    party = call.caller.looking_at(call.query.get("member"))
    found = await call.service.executor.ask(lambda: commitments(host.streams, settled=settled == "true"))
    hidden: dict[str, Any] = {} if "inspect" in call.caller.rights else {"ids": {}}
    return answer([one.to_json() | hidden for one in found if party in (None, one.debtor, one.creditor)])


def move_json(move: Move) -> dict[str, Any]:
    return {"id": _id(move), "member": move.member, **move.to_json(), "label": move.label}


def _id(move: Move) -> str:
    """It holds the conversation's place, so a move that was shown for one turn cannot be made in another."""
    return digest(f"{move.member} {move.to} {move.name} {to_text(move.content)}")[:16]


def _meant(moves: list[Move], fields: Mapping[str, Any]) -> Move:
    task = to_json(fields["task"]) if "task" in fields else None
    fitting = [
        move
        for move in moves
        if all(
            fields.get(key, own) == own
            for key, own in (("id", _id(move)), ("name", move.name), ("to", move.to))
        )
        and (task is None or move.task is None or to_json(move.task) == task)
    ]
    if len(fitting) == 1:
        return fitting[0]
    cause = 'that could be more than one move, so give its "id"' if fitting else "that move is not open now"
    listed = "; ".join(map(str, (fitting or moves)[:10]))
    raise HTTPError(409, f"{cause}; the choices are: {listed}" if listed else f"{cause}, nor is any other")


async def _say(call: Call, sender: str, speech: Callable[[], Speech]) -> Response:
    host, key = call.service.host, call.key

    def job() -> tuple[Message, bool]:
        earlier = host.spoken(sender, key) if key else None
        return earlier or host.speak(sender, speech(), key), bool(earlier)

    message, replayed = await call.service.executor.ask(job)
    return answer(message.to_json(), headers=REPLAYED if replayed else None)


def _only_agent(call: Call) -> str:
    if len(call.service.host.loops) != 1:
        raise Fault('say whom this is for, in "to"')
    return call.service.host.agent(None)


def _fields(body: object, kinds: Mapping[str, str]) -> dict[str, Any]:
    if not isinstance(body, dict):
        raise Fault(f"expected an object, but found {kind_of(body)}")
    for key in body.keys() - kinds.keys():
        raise Fault(f'there is no field "{excerpt(key)}"; the fields are {", ".join(kinds)}')
    return {key: _field(key, kinds[key], given) for key, given in body.items() if given is not None}


def _field(key: str, kind: str, given: object) -> Value:
    if kind == "value":
        return from_json(given)
    if kind == "seconds":
        if type(given) is int and 0 <= given <= LONGEST_DEADLINE:
            return given
        raise Fault(f'"{key}" must be a whole number of seconds, from 0 to {LONGEST_DEADLINE:,}')
    if isinstance(given, str) and (kind == "text" or SYMBOL.fullmatch(given)):
        return checked_text(given)
    raise Fault(f'"{key}" must be {"a string" if kind == "text" else "one word"}, not {kind_of(given)}')
