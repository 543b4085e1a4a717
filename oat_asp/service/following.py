"""The routes that give what was said: a page at a time, or as server-sent events."""

from __future__ import annotations

import json
import re
from collections.abc import AsyncIterator

from starlette.responses import Response, StreamingResponse

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.runtime.base import Position, message_json, position_text
from oat_asp.runtime.society import Message
from oat_asp.service.calls import Call, answer
from oat_asp.service.errors import HTTPError

MOST_FOLLOWERS = 100

_POSITION = re.compile(r"([0-9]{1,15})(?:\.([0-9]{1,9}))?")


async def get_speech(call: Call) -> Response:
    member, after = _member(call), await _start(call, call.query.get("after", "0"))
    page = await call.service.executor.ask(lambda: call.service.host.transcript(after))
    messages = [message_json(*each) for each in page if _concerns(each[1], member)]
    return answer({"messages": messages, "next": position_text(page[-1][0] if page else after)})


async def get_events(call: Call) -> Response:
    service, member = call.service, _member(call)
    resumed = call.headers.get(b"last-event-id", b"").decode("latin-1")
    after = await _start(call, resumed or call.query.get("after", "0"))
    if service.followers >= MOST_FOLLOWERS:
        raise HTTPError(429, f"{MOST_FOLLOWERS} event streams are open already", {"Retry-After": "5"})

    async def events() -> AsyncIterator[str]:
        service.followers += 1
        try:
            # A client that began at `now` resumes from here, even if it breaks off before any message.
            yield f"retry: 1000\nid: {position_text(after)}\n\n"
            async for page in service.follow(after):
                yield "".join(_event(*each) for each in page if _concerns(each[1], member)) or ":\n\n"
        finally:
            service.followers -= 1

    return StreamingResponse(events(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})


def _event(position: Position, message: Message) -> str:
    return f"id: {position_text(position)}\ndata: {json.dumps(message_json(position, message))}\n\n"


def _member(call: Call) -> str | None:
    return call.caller.looking_at(call.query.get("member"))


def _concerns(message: Message, member: str | None) -> bool:
    return member in (None, message.sender, message.to)


async def _start(call: Call, text: str) -> Position:
    found = _POSITION.fullmatch(text)
    if not found and text != "now":
        raise Fault(f'"{excerpt(text)}" is no position; give one that came with a message, 0, or now')
    end = await call.service.executor.ask(call.service.host.end)
    position = (int(found[1]), int(found[2] or 0)) if found else end
    if position > end:
        raise HTTPError(409, f"the position {text} is past all that was said, so it is from another store")
    return position
