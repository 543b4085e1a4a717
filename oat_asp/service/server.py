"""Listening, signals and shutdown."""

from __future__ import annotations

import asyncio
import os
import resource
import signal
import socket
from collections.abc import Callable, Coroutine, Iterator
from contextlib import AsyncExitStack, ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uvicorn
import uvloop
from attrs import frozen
from starlette.types import ASGIApp

from oat_asp.errors import Fault
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.opening import open_runtime
from oat_asp.runtime.society.manifest import find_manifest, read_manifest
from oat_asp.service.access import Authenticator, is_loopback, read_tokens
from oat_asp.service.app import application
from oat_asp.service.delivery.outbox import Outbox
from oat_asp.service.delivery.routes import read_routes, unrouted_hearers
from oat_asp.service.delivery.senders import keep_informing, keep_sending, measure
from oat_asp.service.errors import log
from oat_asp.service.executor import SerialExecutor
from oat_asp.service.made_tokens import make_tokens
from oat_asp.service.metrics import Metrics
from oat_asp.service.service import Service
from oat_asp.service.session_index import SessionIndex
from oat_asp.service.sessions import Sessions
from oat_asp.tools.reloading import edits

# After a signal, how long requests may wait to begin, and how long the last may then run.
GRACE_SECONDS = 5
LAST_JOB_SECONDS = 3


@frozen
class Options:
    address: str
    port: int
    store: str | None
    tokens: Path | None
    webhooks: tuple[str, ...]
    notify: tuple[str, ...]
    watch: bool
    sessions: bool
    idle: float
    open_sessions: int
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
    programs = find_manifest(target) and any(each.program for each in read_manifest(target).members.values())
    if not options.tokens and not programs and not is_loopback(options.address):
        raise Fault(f'"{options.address}" is not a loopback address, so it needs --tokens FILE')
    tokens = read_tokens(options.tokens) if options.tokens else None
    with ExitStack() as opened:
        listener = opened.enter_context(_listen(options.address, options.port))
        runtime = open_runtime(target, None if options.sessions else options.store, **settings)
        opened.callback(runtime.close)
        vet(runtime)
        if tokens is None and programs and runtime.manifest:
            # With no tokens, a program could answer at its own gate in a person's name.
            folder = options.store or opened.enter_context(TemporaryDirectory(prefix="oat-"))
            tokens = read_tokens(file := make_tokens(runtime.manifest, Path(folder)))
            log(f"each member's token is in {file}; keep that file from the programs")
        routes = read_routes(runtime.loops, webhook=options.webhooks, notify=options.notify)
        outbox = opened.enter_context(closing(Outbox(runtime, routes)))
        outbox.unrouted |= unrouted_hearers(runtime, routes)
        _warn_of_gaps(outbox, options)
        sessions = _sessions(options, settings, opened) if options.sessions else None
        uvloop.run(_run(outbox, Authenticator(tokens), listener, options, sessions))


def _sessions(options: Options, settings: dict[str, Any], opened: ExitStack) -> Callable[[Service], Sessions]:
    # An open session holds up to eight files.
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))
    folder = options.store or opened.enter_context(TemporaryDirectory(prefix="oat-"))
    index = opened.enter_context(closing(SessionIndex(Path(folder))))
    return lambda model: Sessions(model, index, options.idle, options.open_sessions, settings)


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


def _server(app: ASGIApp, options: Options) -> _Server:
    config = uvicorn.Config(
        app,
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


def _chores(service: Service) -> list[Coroutine[Any, Any, None]]:
    """What a service does between requests."""
    sending = [keep_sending(service, route) for route in service.outbox.routes]
    return [service.keep_ticking(), *sending, *([keep_informing(service)] if sending else [])]


async def _run(
    outbox: Outbox,
    authenticator: Authenticator,
    listener: socket.socket,
    options: Options,
    make_sessions: Callable[[Service], Sessions] | None,
) -> None:
    loop, executor, metrics = asyncio.get_running_loop(), SerialExecutor(options.queue), Metrics()
    service = Service(outbox, executor, metrics)
    metrics.queue.set_function(lambda: executor.waiting)
    metrics.followers.set_function(lambda: sum(each.followers for each in service.with_sessions))
    try:
        sessions = make_sessions(service) if make_sessions else None
        server = _server(application(service, sessions, authenticator, options.max_body), options)

        def stop() -> None:
            server.should_exit = True
            service.stop()
            executor.wind_down(GRACE_SECONDS, LAST_JOB_SECONDS)

        # A chore that fails in a way that nobody foresaw ends the service, rather than leave it half alive.
        async with AsyncExitStack() as channels, asyncio.TaskGroup() as tasks:
            for route in outbox.routes:
                channels.push_async_callback(route.transport.aclose)
                measure(service, route)
            loop.add_signal_handler(signal.SIGINT, stop)
            loop.add_signal_handler(signal.SIGTERM, stop)
            loop.add_signal_handler(signal.SIGHUP, lambda: tasks.create_task(service.reload_soon()))
            for chore in [sessions.keep(tasks, _chores)] if sessions else _chores(service):
                tasks.create_task(chore)
            tasks.create_task(service.keep_probing())
            if options.watch:
                tasks.create_task(service.watch(edits(service.runtime.loops)))
            address = f"[{options.address}]" if ":" in options.address else options.address
            scheme = "https" if options.certificate else "http"
            log(f"serving {service.runtime.name} at {scheme}://{address}:{listener.getsockname()[1]}")
            await server.serve([listener])
            loop.add_signal_handler(signal.SIGHUP, lambda: None)
        if sessions:
            await sessions.close()
    finally:
        if not await executor.close():
            # The stores are in use by the thread that hangs. Each is whole, as it would be after kill -9.
            log("stopped while a cycle hung; an effector that was running is perceived as unknown")
            os._exit(0)
