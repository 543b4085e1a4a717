"""The routes that take speech, and give what was said: a page at a time, or as server-sent events."""

import json
import re
from collections.abc import AsyncIterator, Callable
from typing import Annotated

from fastapi import APIRouter, Header, Query, Response
from fastapi.responses import StreamingResponse

from oat_asp.conversations.payloads import content_from_json
from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.runtime.base import Position, message_json, position_text
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.manifest import REFEREE
from oat_asp.runtime.society.messages import Message, Speech
from oat_asp.service.errors import HTTPError
from oat_asp.service.replies import Replies
from oat_asp.service.routing import REPLAYED, Call, answer, api_router, needs
from oat_asp.service.schemas import (
    DeliveryBody,
    KeyHeader,
    MemberQuery,
    PageBody,
    SpeechRequest,
    SpokenBody,
    WaitQuery,
)

MOST_FOLLOWERS = 100
# A megabyte of text, however JSON escapes it.
ROOM_FOR_WORK = {"x-max-body": 8 * 2**20}

router, webhooks = api_router(), APIRouter()
_After = Annotated[str, Query(description="The position to go on from, 0 or now.")]
_Resumed = Annotated[str, Header(alias="Last-Event-ID", description="It overrides `after`.")]
_POSITION = re.compile(r"([0-9]{1,15})(?:\.([0-9]{1,9}))?")


class _EventStream(StreamingResponse):
    media_type = "text/event-stream"


@webhooks.post("speech")
def deliver(message: DeliveryBody) -> None:
    """An agent's speech, sent in order and at least once to its hearer's webhook. Any 2xx takes it."""


@router.post("/speech", response_model=SpokenBody, openapi_extra=needs("speak") | ROOM_FOR_WORK)
async def post_speech(
    call: Call, said: SpeechRequest, key: KeyHeader = None, wait: WaitQuery = None
) -> Response:
    """Speaks to a member, with a typed act or in plain words. Gives the message once it is stored."""
    runtime = call.service.runtime
    sender = runtime.person(call.caller.speaking_as(said.sender))
    if not said.to and (len(runtime.loops) != 1 or REFEREE in runtime.loops):
        raise Fault('say whom this is for, in "to"')
    to = runtime.member(said.to) if said.to else runtime.agent(None)
    if to not in (*runtime.loops, *(runtime.people or ())):
        raise HTTPError(404, f'the only hearer here is Self, not "{excerpt(to)}"')
    if not said.type and not (said.utterance or "").strip():
        raise Fault('speech needs a "type", or an "utterance" for the hearer to interpret')
    content = content_from_json(said.content, runtime.loops[to].schema.types if to in runtime.loops else ())
    rest = said.model_dump(include={"manner", "utterance", "in_response_to"}, exclude_none=True)
    return await say(call, sender, lambda _: Speech(to, said.type or "", content, **rest), key, wait)


async def say(
    call: Call, sender: str, speech: Callable[[LocalRuntime], Speech], header: str | None, wait: float | None
) -> Response:
    """Stores a message and answers with it, or with the one that was made under the same key."""
    key = call.key(header)

    def job(runtime: LocalRuntime) -> tuple[Message, bool, Replies | None]:
        earlier = runtime.spoken(sender, key) if key else None
        # Nothing before the present end can be this message, unless it is a repeat.
        start = (0, 0) if earlier or wait is None else runtime.end()
        message = earlier or runtime.speak(sender, speech(runtime), key)
        if not earlier:
            call.service.shown.forget(sender)
        return message, bool(earlier), None if wait is None else Replies(runtime, message, start)

    message, replayed, replies = await call.run(job)
    more = {"replies": await replies.awaited(call.service, wait or 0)} if replies else {}
    return answer(message.to_json() | more, headers=REPLAYED if replayed else None)


@router.get("/speech", response_model=PageBody, openapi_extra=needs())
async def get_speech(call: Call, member: MemberQuery = None, after: _After = "0") -> Response:
    """A page of the messages after a position, oldest first."""
    party, start = call.caller.looking_at(member), await _start(call, after)
    page = await call.run(lambda runtime: runtime.transcript(start))
    messages = [message_json(*each) for each in page if _concerns(each[1], party)]
    return answer({"messages": messages, "next": position_text(page[-1][0] if page else start)})


@router.get("/events", response_class=_EventStream, openapi_extra=needs())
async def get_events(
    call: Call, member: MemberQuery = None, after: _After = "0", resumed: _Resumed = ""
) -> Response:
    """One server-sent event for each message, with its position as the id."""
    service, party = call.service, call.caller.looking_at(member)
    start = await _start(call, resumed or after)
    if service.followers >= MOST_FOLLOWERS:
        raise HTTPError(429, f"{MOST_FOLLOWERS} event streams are open already", {"Retry-After": "5"})

    async def events() -> AsyncIterator[str]:
        service.followers += 1
        try:
            # A client that began at `now` resumes from here, even if it breaks off before any message.
            yield f"retry: 1000\nid: {position_text(start)}\n\n"
            async for page in service.follow(start):
                yield "".join(_event(*each) for each in page if _concerns(each[1], party)) or ":\n\n"
        finally:
            service.followers -= 1

    return _EventStream(events(), headers={"X-Accel-Buffering": "no"})


def _event(position: Position, message: Message) -> str:
    return f"id: {position_text(position)}\ndata: {json.dumps(message_json(position, message))}\n\n"


def _concerns(message: Message, member: str | None) -> bool:
    return member in (None, message.sender, message.to)


async def _start(call: Call, text: str) -> Position:
    found = _POSITION.fullmatch(text)
    if not found and text != "now":
        raise Fault(f'"{excerpt(text)}" is no position; give one that came with a message, 0, or now')
    end = await call.run(lambda runtime: runtime.end())
    position = (int(found[1]), int(found[2] or 0)) if found else end
    if position > end:
        raise HTTPError(409, f"the position {text} is past all that was said, so it is from another store")
    return position
