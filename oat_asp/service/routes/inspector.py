"""The live inspector. The page is empty and needs no token; its script asks for the data."""

import json
import re
from pathlib import Path

from fastapi.responses import HTMLResponse, Response

from oat_asp.errors import Fault
from oat_asp.service.routing import PUBLIC, Call, api_router, needs
from oat_asp.tools.inspector.collector import Inspector
from oat_asp.tools.inspector.html import page

router = api_router()
# Another site may not frame the page, and so cannot trick a person into pressing its buttons.
_UNFRAMED = {"Content-Security-Policy": "frame-ancestors 'none'", "X-Frame-Options": "DENY"}


@router.get("/", response_class=HTMLResponse, openapi_extra=PUBLIC)
async def get_page() -> Response:
    """The live inspector."""
    script = Path(__file__).parent.with_name("live.js").read_text(encoding="utf-8")
    return HTMLResponse(page(Inspector({}).data(), script), headers=_UNFRAMED)


@router.get("/inspection", openapi_extra=needs("inspect"))
async def get_inspection(call: Call, known: str = "") -> Response:
    """The inspector's data, less the `known` cycles of each member. Its shape may change in any release."""
    if not re.fullmatch(r"([0-9]{1,15}(,[0-9]{1,15})*)?", known):
        raise Fault("known must be numbers of cycles, with commas between them")

    def job() -> str:
        data = call.service.inspector.data()
        for member, count in zip(data["members"], map(int, filter(None, known.split(","))), strict=False):
            member["first"] = member["cycles"][0]["number"] if member["cycles"] else 1
            member["cycles"] = [cycle for cycle in member["cycles"] if cycle["number"] > count]
        return json.dumps(data)

    return Response(await call.service.executor.ask(job), media_type="application/json")
