"""The route that shows what has not been delivered."""

from typing import Any

from fastapi import Response

from oat_asp.service.routing import Call, answer, api_router, needs
from oat_asp.service.schemas import MemberQuery, OutboxBody

router = api_router()


@router.get("/outbox", response_model=OutboxBody, openapi_extra=needs())
async def get_outbox(call: Call, member: MemberQuery = None) -> Response:
    """Lists the messages that wait for a route, oldest first, and the hearers that have no route."""
    party, outbox = call.caller.looking_at(member), call.service.outbox

    def job(_runtime: object) -> dict[str, Any]:
        outbox.collect()
        waiting = [
            {"route": parcel.route, "tries": parcel.tries, "cause": parcel.cause} | parcel.body
            for parcel in outbox.parcels
            if party in (None, parcel.body["sender"], parcel.body["to"])
        ]
        return {
            "waiting": waiting,
            "unrouted": sorted(each for each in outbox.unrouted if party in (None, each)),
        }

    return answer(await call.run(job))
