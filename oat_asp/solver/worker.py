"""The solver process. It answers calls over a socket, under a memory cap and an alarm that kills it."""

from __future__ import annotations

import gc
import os
import resource
import signal
import socket
import sys
import threading
import time
from functools import lru_cache
from pathlib import Path

from oat_asp.errors import Fault
from oat_asp.solver.channel import Channel, RemoteConsult, Reply, Request
from oat_asp.solver.exchange import Chains
from oat_asp.solver.program import Program, compile_program
from oat_asp.solver.source import Source

# Clingo never frees a symbol, so a worker that has grown by this share asks to be replaced.
_GROWTH = 1.3
_WATCH_SECONDS = 0.05


@lru_cache(maxsize=256)
def _compiled(sources: tuple[Source, ...]) -> Program:
    return compile_program(sources)


class Worker:
    def __init__(self, connection: Channel) -> None:
        self.connection = connection
        self.programs: dict[int, Program] = {}
        self.calls = 0
        self.settled = 0
        self.cap = 0
        self.watch: threading.Thread | None = None

    def serve(self) -> None:
        while True:
            request: Request = self.connection.recv()
            for key in request.dropped:
                self.programs.pop(key, None)
            self._limit(request.seconds, request.megabytes)
            value = fault = None
            try:
                value = self._call(request)
            except Fault as error:
                fault = error
            except MemoryError:
                sys.exit(3)
            signal.setitimer(signal.ITIMER_REAL, 0)
            self.connection.send(Reply(value, fault, request.key in self.programs, self._has_grown()))

    def _call(self, request: Request) -> object:
        if request.sources is not None:
            self.calls = 0
            self.programs[request.key] = _compiled(request.sources)
        arguments = (self._consult if type(each) is RemoteConsult else each for each in request.arguments)
        return request.function(self.programs[request.key], *arguments)

    def _limit(self, seconds: float, megabytes: int) -> None:
        if megabytes != self.cap:
            self.cap = megabytes
            hard = resource.getrlimit(resource.RLIMIT_AS)[1]
            wanted = megabytes << 20
            try:
                resource.setrlimit(resource.RLIMIT_AS, (wanted if hard < 0 else min(wanted, hard), hard))
            except (ValueError, OSError):
                self.watch = self.watch or threading.Thread(target=self._watch_memory, daemon=True)
                if not self.watch.is_alive():
                    self.watch.start()
        signal.setitimer(signal.ITIMER_REAL, seconds)

    def _watch_memory(self) -> None:
        """Keeps the cap on a system that refuses to. Clingo lets other threads run while it grounds."""
        while _resident() < self.cap << 20:
            time.sleep(_WATCH_SECONDS)
        os._exit(3)

    def _consult(self, question: Chains) -> str:
        self.connection.send(question)
        return str(self.connection.recv())

    def _has_grown(self) -> bool:
        self.calls += 1
        if self.calls % 200:
            return False
        size = _resident()
        self.settled = size if self.calls == 200 else self.settled
        return size > self.settled * _GROWTH


def _resident() -> int:
    """In bytes. On Linux the peak that getrusage gives starts at the parent's size, and would hide growth."""
    if sys.platform == "linux":
        return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main(descriptor: int) -> None:
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    # A cycle makes many tuples and few loops, so collecting often would only scan them in vain.
    gc.set_threshold(20_000)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        Worker(Channel(socket.socket(fileno=descriptor))).serve()
    except (EOFError, ConnectionError):
        return
