"""Listening, signals and shutdown."""

from __future__ import annotations

import asyncio
import os
import signal
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import uvicorn
import uvloop
from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.opening import open_runtime
from oat_asp.service.access import Authenticator, is_loopback, read_tokens
from oat_asp.service.app import application
from oat_asp.service.delivery.outbox import Outbox
from oat_asp.service.delivery.routes import read_routes, unrouted_hearers
from oat_asp.service.delivery.senders import keep_informing, keep_sending
from oat_asp.service.errors import log
from oat_asp.service.service import GRACE_SECONDS, Service


@frozen
class Options:
    address: str
    port: int
    store: str | None
    tokens: Path | None
    webhooks: tuple[str, ...]
    notify: tuple[str, ...]
    watch: bool
    queue: int
    max_body: int | None
    certificate: Path | None
    key: Path | None


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Signals are left to `_run`, which has more to stop than the server."""
        yield


def serve(target: str, options: Options, vet: Callable[[LocalRuntime], None], **settings: Any) -> None:
    """Serves an agent or a society until SIGINT or SIGTERM. `vet` sees it first."""
    if not options.tokens and not is_loopback(options.address):
        raise Fault(f'"{options.address}" is not a loopback address, so it needs --tokens FILE')
    authenticator = Authenticator(read_tokens(options.tokens) if options.tokens else None)
    with ExitStack() as opened:
        listener = opened.enter_context(_listen(options.address, options.port))
        runtime = open_runtime(target, options.store, **settings)
        opened.callback(runtime.close)
        vet(runtime)
        routes = read_routes(runtime.loops, webhook=options.webhooks, notify=options.notify)
        outbox = opened.enter_context(closing(Outbox(runtime, routes)))
        outbox.unrouted |= unrouted_hearers(runtime, routes)
        _warn_of_gaps(outbox, options)
        uvloop.run(_run(runtime, authenticator, listener, outbox, options))


def _warn_of_gaps(outbox: Outbox, options: Options) -> None:
    if outbox.routes and not options.store:
        log("warning: with no --store, speech that is not yet delivered is lost when the service stops")
    fate = "counts as undelivered" if outbox.routes else "is only on the live page, /speech and /events"
    for hearer in sorted(outbox.unrouted):
        log(f"warning: {hearer} has no route, so speech to them {fate}; give --notify {hearer}=URL")


def _listen(address: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        return socket.create_server((address, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0].lower()
        raise Fault(f"cannot listen on port {port} of {address}: {cause}") from None


def _server(service: Service, authenticator: Authenticator, options: Options) -> _Server:
    config = uvicorn.Config(
        application(service, authenticator, options.max_body),
        http="httptools",
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_keep_alive=75,
        timeout_graceful_shutdown=2 * GRACE_SECONDS,
        ssl_certfile=options.certificate,
        ssl_keyfile=options.key,
    )
    try:
        config.load()
    except OSError as error:
        raise Fault(f"cannot use this certificate and its key: {error}", str(options.certificate)) from None
    return _Server(config)


async def _run(
    runtime: LocalRuntime,
    authenticator: Authenticator,
    listener: socket.socket,
    outbox: Outbox,
    options: Options,
) -> None:
    service, loop = Service(runtime, outbox, options.queue), asyncio.get_running_loop()
    try:
        server = _server(service, authenticator, options)

        def stop() -> None:
            server.should_exit = True
            service.stop()

        # A chore that fails in a way that nobody foresaw ends the service, rather than leave it half alive.
        async with asyncio.TaskGroup() as chores:
            loop.add_signal_handler(signal.SIGINT, stop)
            loop.add_signal_handler(signal.SIGTERM, stop)
            loop.add_signal_handler(signal.SIGHUP, lambda: chores.create_task(service.reload_soon()))
            chores.create_task(service.keep_ticking())
            chores.create_task(service.keep_probing())
            chores.create_task(keep_informing(service))
            for route in outbox.routes:
                chores.create_task(keep_sending(service, route))
            if options.watch:
                chores.create_task(service.watch())
            address = f"[{options.address}]" if ":" in options.address else options.address
            scheme = "https" if options.certificate else "http"
            log(f"serving {runtime.name} at {scheme}://{address}:{listener.getsockname()[1]}")
            await server.serve([listener])
            loop.add_signal_handler(signal.SIGHUP, lambda: None)
    finally:
        if not await service.executor.close():
            # The stores are in use by the thread that hangs. Each is whole, as it would be after kill -9.
            log("stopped while a cycle hung; an effector that was running is perceived as unknown")
            os._exit(0)
