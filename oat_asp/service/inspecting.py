"""The live inspector. The page is empty and needs no token; its script asks for the data."""

from __future__ import annotations

import json
import re
from pathlib import Path

from starlette.responses import HTMLResponse, Response

from oat_asp.errors import Fault
from oat_asp.service.calls import Call
from oat_asp.tools.inspector import Inspector, page

# Another site may not frame the page, and so cannot trick a person into pressing its buttons.
_UNFRAMED = {"Content-Security-Policy": "frame-ancestors 'none'", "X-Frame-Options": "DENY"}


async def get_page(call: Call) -> Response:
    script = Path(__file__).with_name("live.js").read_text(encoding="utf-8")
    return HTMLResponse(page(Inspector({}).data(), script), headers=_UNFRAMED)


async def get_inspection(call: Call) -> Response:
    """`known` is how many cycles of each member the page has already."""
    known = call.query.get("known", "")
    if not re.fullmatch(r"([0-9]{1,15}(,[0-9]{1,15})*)?", known):
        raise Fault("known must be numbers of cycles, with commas between them")

    def job() -> str:
        data = call.service.inspector.data()
        for member, count in zip(data["members"], map(int, filter(None, known.split(","))), strict=False):
            member["first"] = member["cycles"][0]["number"] if member["cycles"] else 1
            member["cycles"] = [cycle for cycle in member["cycles"] if cycle["number"] > count]
        return json.dumps(data)

    return Response(await call.service.executor.ask(job), media_type="application/json")
