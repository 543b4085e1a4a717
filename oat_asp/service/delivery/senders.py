"""The tasks that carry the outbox's messages through their channels."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import partial
from time import monotonic, time

from oat_asp.errors import Fault
from oat_asp.service.delivery.ledger import Parcel
from oat_asp.service.delivery.outbox import LONGEST_WAIT, MOST_REJECTIONS
from oat_asp.service.delivery.routes import Route
from oat_asp.service.delivery.transport import Attempt
from oat_asp.service.delivery.webhook import Webhook
from oat_asp.service.errors import HTTPError, log
from oat_asp.service.service import Service

_INFORMING_SECONDS = 1


def measure(service: Service, route: Route) -> None:
    """Has the metrics show what waits for a route, in the service and its open sessions."""
    service.metrics.behind.labels(route.name).set_function(partial(_delay, service, route))
    service.metrics.undelivered.labels(route.name).set_function(lambda: len(_waiting(service, route)))


async def keep_sending(service: Service, route: Route) -> None:
    """Serves one route until the service stops, so that one that is down holds up no other."""
    outbox = service.outbox
    with suppress(HTTPError):
        while not service.stopping.is_set():
            spoken = service.spoken
            try:
                parcel = await service.executor.run(lambda: outbox.next(route, monotonic()))
            except Fault as fault:
                log(str(fault))
                parcel = None
            if isinstance(parcel, Parcel):
                await _try(service, route, parcel)
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(spoken.wait(), parcel or LONGEST_WAIT)


async def keep_informing(service: Service) -> None:
    """Has agents perceive failed deliveries at once, but not more than once a second."""
    with suppress(HTTPError):
        while not service.stopping.is_set():
            await service.pause(_INFORMING_SECONDS)
            try:
                if service.outbox.uninformed:
                    await service.executor.run(service.outbox.inform)
            except Fault as fault:
                log(str(fault))


async def _try(service: Service, route: Route, parcel: Parcel) -> None:
    began = monotonic()
    attempt = await route.transport.send(parcel.body)
    await service.executor.run(partial(service.outbox.record, route, parcel, attempt, began, monotonic()))
    service.metrics.deliveries.labels(route.name, "failed" if attempt.cause else "delivered").inc()
    if news := _news(route, parcel, attempt):
        log(f"the route {route.name}: {parcel.body['id']} {news}")


def _news(route: Route, parcel: Parcel, attempt: Attempt) -> str | None:
    if attempt.cause is None:
        return f"was delivered after {parcel.tries} tries" if parcel.tries > 1 else None
    if attempt.rejected and parcel.rejections == MOST_REJECTIONS:
        advice = "; for a chat or paging service, use --notify" * isinstance(route.transport, Webhook)
        return f"is refused ({attempt.cause}); it is kept and tried again, and later messages pass it{advice}"
    return f"was not taken ({attempt.cause}); it will be tried again" if parcel.tries == 1 else None


def _waiting(service: Service, route: Route) -> list[Parcel]:
    return [
        parcel
        for each in service.with_sessions
        for parcel in list(each.outbox.parcels)
        if parcel.route == route.name
    ]


def _delay(service: Service, route: Route) -> float:
    return max((time() - parcel.taken for parcel in _waiting(service, route)), default=0)
