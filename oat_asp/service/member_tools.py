"""The MCP tools by which a language model is a member of a society. Each does what an HTTP route does.

The descriptions and refusals are all the instruction that the model gets.
"""

from __future__ import annotations

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable
from contextlib import aclosing, suppress
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from attrs import frozen
from fastapi import Response
from mcp import types
from mcp.server import Server
from pydantic import Field, ValidationError

from oat_asp.conversations.choosing import IllegalMove
from oat_asp.errors import Fault
from oat_asp.notation.values import Ref, references
from oat_asp.runtime.base import Position, message_json
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.manifest import REFEREE
from oat_asp.runtime.society_runtime import SocietyRuntime
from oat_asp.service.errors import HTTPError, http_error, invalid
from oat_asp.service.routes import conversations, moves, speech, why
from oat_asp.service.routing import Call
from oat_asp.service.schemas import MoveRequest, RequestBody, Seconds, SpeechRequest, Text, Word, must_be
from oat_asp.tools.explain.account import account_of
from oat_asp.tools.explain.finding import find_proposition

_INSTRUCTIONS = (
    "You are {member}, a member of {society}, where work follows a protocol. Call `moves` to see what you "
    "may do, `move` to do one of those things, and `wait` when it is another's turn. A gate is passed only "
    "when the other party approves what you proposed. Do no work that a gate covers until it is in "
    "`approvals`, do only what was approved, and stop if it is no longer there. To depart from what was "
    "approved, make the move that leads back to that stage, and propose again."
)
_LONGEST_TERMS = 4000
_LEFT_OUT = ("content", "member", "label")


class _NoArguments(RequestBody):
    pass


class _MoveArguments(RequestBody):
    id: Text | None = Field(None, description="The move's id from `moves`. It holds for this turn only.")
    name: Word | None = Field(None, description="In place of an id, the move's name, such as propose.")
    to: Word | None = Field(None, description="The other party, if the name alone fits several moves.")
    protocol: Word | None = Field(None, description="Only if an opening move's name fits several protocols.")
    task: Any = Field(None, description="What the conversation is about. A move that opens one needs it.")
    detail: Any = Field(None, description="Your proposal, question or work, in full: any text or JSON.")
    deadline: Seconds | None = Field(None, description="The seconds that you propose the work may take.")
    utterance: Text | None = Field(None, description="One short sentence for a person to read beside it.")
    key: Text | None = Field(None, description="Any unique text. A retry with the same key is made once.")


class _SayArguments(RequestBody):
    to: Word
    utterance: Text


class _WaitArguments(RequestBody):
    seconds: Annotated[float, Field(ge=0, le=600), must_be("a number from 0 to 600")] = 45


class _MessagesArguments(RequestBody):
    after: Text = Field("0", description="The `next` of the last page.")


class _CommitmentsArguments(RequestBody):
    settled: Annotated[bool, must_be("true or false")] = Field(False, description="Include closed ones.")


class _WhyArguments(RequestBody):
    id: Text = Field(description="A message's id.")


async def _moves(call: Call, _: object = None) -> dict[str, Any]:
    """Lists your open conversations, with their state and the gates passed in `approvals`, and every move
    that you may make now. A move with `waiting` is expected of you. One with `needs_detail` must carry a
    `detail`. `leads_to` is the state after it, and `approves` what it would agree to."""
    held = _json(await conversations.get_conversations(call))
    for each in held:
        # A model would take the id of the conversation's record for that of a move.
        del each["id"], each["member"]
        first, second = each.pop("agent"), each.pop("party")
        each["with"] = second if first == call.caller.name else first
        each["terms"] = _unless_long(each["terms"])
        each["approvals"] = {gate: _unless_long(terms) for gate, terms in each["approvals"].items()}
    found = [
        {k: v for k, v in each.items() if k not in _LEFT_OUT} for each in _json(await moves.get_moves(call))
    ]
    advice = _advice(each["name"] for each in found if each["waiting"])
    return {"you": call.caller.name, "advice": advice, "conversations": held, "moves": found}


def _advice(awaited: Iterable[str]) -> str:
    names = ", ".join(dict.fromkeys(awaited))
    return (
        f"It is your turn: call `move` with one of {names}."
        if names
        else "Nothing waits for you: call `wait`."
    )


def _unless_long(terms: object) -> object:
    """Terms are repeated in every answer, and long ones would fill the model's context."""
    length = len(json.dumps(terms))
    return terms if length <= _LONGEST_TERMS else f"({length:,} characters, which `messages` gives whole)"


async def _move(call: Call, given: _MoveArguments) -> dict[str, Any]:
    """Makes one of the moves that `moves` lists, by its `id` or its `name`. Any other is refused, and changes
    nothing. What you put in `detail` is exactly what the other party sees and approves."""
    chosen = MoveRequest(**{name: value for name, value in given if name != "key"})
    key = given.key and given.key.encode().decode("latin-1")
    made = _json(await moves.post_move(call, chosen, key))
    return {"made": {name: made[name] for name in ("id", "type", "to", "utterance")}} | await _moves(call)


async def _say(call: Call, given: _SayArguments) -> dict[str, Any]:
    """Says something to a member in plain words. To move a conversation on, use `move`."""
    return dict(_json(await speech.post_speech(call, SpeechRequest(**dict(given)))))


async def _wait(call: Call, given: _WaitArguments) -> dict[str, Any]:
    """Waits until it is your turn or someone speaks to you. Gives the new messages, and what `moves` would.
    If the seconds pass with nothing new, call it again."""
    service, member = call.service, str(call.caller.name)
    if member not in service.read_up_to:
        service.read_up_to[member] = await call.run(lambda runtime: _last_spoke(runtime, member))
    awaited = await call.run(lambda runtime: any(move.waiting for move in runtime.moves(member)))
    position = service.read_up_to[member]
    heard: list[dict[str, Any]] = []
    while not heard and (page := await service.executor.ask(partial(service.runtime.transcript, position))):
        heard, position = [message_json(*each) for each in page if each[1].to == member], page[-1][0]
    if not heard and not awaited:
        with suppress(TimeoutError):
            async with asyncio.timeout(given.seconds), aclosing(service.follow(position)) as pages:
                async for page in pages:
                    position = page[-1][0] if page else position
                    if heard := [message_json(*each) for each in page if each[1].to == member]:
                        break
    answer = {"messages": heard} | await _moves(call)
    service.read_up_to[member] = position
    return answer


def _last_spoke(runtime: LocalRuntime, member: str) -> Position:
    found = position = (0, 0)
    while page := runtime.transcript(position):
        found = max([found, *(place for place, message in page if message.sender == member)])
        position = page[-1][0]
    return found


async def _messages(call: Call, given: _MessagesArguments) -> dict[str, Any]:
    """Gives all that you have said and been told, oldest first, a page at a time."""
    return dict(_json(await speech.get_speech(call, call.caller.name, given.after)))


async def _commitments(call: Call, given: _CommitmentsArguments) -> dict[str, Any]:
    """Lists what you owe and are owed, on what terms, and the seconds `left` until each deadline."""
    found = await moves.get_commitments(call, call.caller.name, "true" if given.settled else "false")
    return {"commitments": _json(found)}


async def _why(call: Call, given: _WhyArguments) -> dict[str, Any]:
    """Explains a message from the record: the reasons of the agent that sent it, or what the referee made
    of a move."""
    turn = await call.run(lambda runtime: _turn_of(runtime, given.id, call.caller.name))
    if "inspect" in call.caller.rights:
        keeper, id = (REFEREE, turn) if turn else (None, given.id)
        return {"text": _json(await why.get_why(call, keeper, id))["text"]}
    if not turn:
        raise Fault("your token may see the reasons only for moves of your conversations; ask with `say`")

    def from_the_record(runtime: LocalRuntime) -> str:
        # What the rules merely read on the way includes other members' conversations.
        stream = runtime.streams[REFEREE]
        sentences, _ = account_of(
            call.service.inspector.reruns(REFEREE), *find_proposition(stream, turn), rerun=None
        )
        return " ".join(each.text for each in sentences)

    return {"text": await call.run(from_the_record)}


def _turn_of(runtime: LocalRuntime, id: str, party: str | None) -> str | None:
    """The referee's record of a move that this member made or received."""
    if isinstance(runtime, SocietyRuntime) and REFEREE in runtime.loops and (said := runtime.post.find(id)):
        heard = runtime.streams[REFEREE].locate(local := runtime.local_id(REFEREE, id))
        for turn in heard[0].propositions if heard and party in (said.sender, said.to) else ():
            if turn.type == "turn" and Ref(local) in references(turn):
                return turn.id
    return None


@frozen
class _Tool:
    run: Callable[[Call, Any], Awaitable[dict[str, Any]]]
    arguments: type[RequestBody]
    reads_only: bool = True


_TOOLS = {
    "moves": _Tool(_moves, _NoArguments),
    "move": _Tool(_move, _MoveArguments, reads_only=False),
    "wait": _Tool(_wait, _WaitArguments),
    "say": _Tool(_say, _SayArguments, reads_only=False),
    "messages": _Tool(_messages, _MessagesArguments),
    "commitments": _Tool(_commitments, _CommitmentsArguments),
    "why": _Tool(_why, _WhyArguments),
}
_LISTED = [
    types.Tool(
        name=name,
        description=" ".join(str(tool.run.__doc__).split()),
        input_schema=tool.arguments.model_json_schema() | {"title": name},
        annotations=types.ToolAnnotations(read_only_hint=tool.reads_only),
    )
    for name, tool in _TOOLS.items()
]


def member_server(call: Call) -> Server[Any]:
    """A server for one request, as the member whose token came with it."""

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_LISTED)

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            result = await _run(call, params.name, params.arguments or {})
        except IllegalMove as fault:
            left = await call.run(lambda runtime: runtime.moves(str(call.caller.name)))
            advice = _advice(move.name for move in left if move.waiting)
            cause = f"Refused, and nothing has changed: {fault.cause}. {advice}"
        except Fault as fault:
            cause = http_error(fault).cause
        except HTTPError as error:
            cause = error.cause
        else:
            # UTF-8 cannot carry half of a character, which a detail may hold.
            text = json.dumps(result, ensure_ascii=False).encode(errors="replace").decode()
            return types.CallToolResult(
                content=[types.TextContent(text=text)], structured_content=json.loads(text)
            )
        return types.CallToolResult(content=[types.TextContent(text=cause)], is_error=True)

    return Server(
        "oat",
        version=version("oat-asp"),
        instructions=_INSTRUCTIONS.format(member=call.caller.name, society=call.service.runtime.name),
        get_tool_input_schema=lambda _: None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _run(call: Call, name: str, arguments: dict[str, Any]) -> dict[str, Any]:
    if name not in _TOOLS:
        raise Fault(f"there is no such tool; the tools are {', '.join(_TOOLS)}")
    # An idempotency key is checked against the arguments, since the rest of a retry differs.
    call.decoded = arguments
    try:
        given = _TOOLS[name].arguments.model_validate(arguments)
    except ValidationError as error:
        first = error.errors()[0]
        raise invalid(f'"{first["loc"][0]}"', first) from None
    return await _TOOLS[name].run(call, given)


def _json(response: Response) -> Any:
    return json.loads(bytes(response.body))
