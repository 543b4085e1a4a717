"""The live inspector. The page is empty and needs no token; its script asks for the data."""

import re
from pathlib import Path
from typing import Annotated

from fastapi import Query
from fastapi.responses import HTMLResponse, Response

from oat_asp.errors import Fault
from oat_asp.runtime.local import LocalRuntime
from oat_asp.service.routing import PUBLIC, Call, answer, api_router, needs
from oat_asp.service.schemas import MemberQuery, must_be
from oat_asp.tools.inspector.collector import Inspector
from oat_asp.tools.inspector.html import page
from oat_asp.tools.inspector.inbox import tool_call_card
from oat_asp.tools.inspector.page_data import PageObject

router = api_router()
_SCRIPTS = ("cards.js", "live.js")
_Cycle = Annotated[int, Query(ge=0, le=10**15), must_be("the number of a cycle")]
# Another site may not frame the page, and so cannot trick a person into pressing its buttons.
_UNFRAMED = {"Content-Security-Policy": "frame-ancestors 'none'", "X-Frame-Options": "DENY"}


@router.get("/", response_class=HTMLResponse, openapi_extra=PUBLIC)
async def get_page() -> Response:
    """The live inspector."""
    script = "\n".join(Path(__file__).parent.with_name(name).read_text(encoding="utf-8") for name in _SCRIPTS)
    return HTMLResponse(page(Inspector({}).latest(), script), headers=_UNFRAMED)


@router.get("/inspection", openapi_extra=needs("inspect"))
async def get_inspection(call: Call, known: str = "", first: _Cycle = 0, last: _Cycle = 0) -> Response:
    """A range of cycles, or else the latest, less each member's `known` ones. Its shape may change."""
    if not re.fullmatch(r"([0-9]{1,15}(,[0-9]{1,15})*)?", known):
        raise Fault("known must be numbers of cycles, with commas between them")

    def job(_: LocalRuntime) -> PageObject:
        inspector = call.service.inspector
        data = inspector.between(first, last) if first else inspector.latest()
        for member, count in zip(data["members"], map(int, filter(None, known.split(","))), strict=False):
            member["cycles"] = [cycle for cycle in member["cycles"] if cycle["number"] > count]
        return data

    return answer(await call.run(job))


@router.get("/inspection/why", openapi_extra=needs("inspect"))
async def get_inspected_reasons(call: Call, id: str, member: MemberQuery = None) -> Response:
    """What the page shows of the reasons for one proposition. Its shape may change in any release."""
    return answer(await call.run(lambda runtime: call.service.inspector.explained(runtime.agent(member), id)))


@router.get("/inspection/waiting", openapi_extra=needs())
async def get_waiting(call: Call, known: str = "") -> Response:
    """What waits for the caller or for all people, with `known` cards as keys. Its shape may change."""
    inbox, caller = call.service.inbox, call.caller
    waiting = await call.run(lambda _: inbox.of(caller.name))
    calls = [tool_call_card(each) for each in call.service.approvals.listed(caller) if each["may_answer"]]
    keys, own = known.split(","), waiting["cards"] if "speak" in caller.rights else []
    cards = [{"key": card["key"]} if card["key"] in keys else card for card in (*calls, *own)]
    return answer(waiting | {"cards": cards})
