"""Python values, sent both ways over the socket between an agent and the solver process that it started."""

from __future__ import annotations

import pickle
import socket
from collections.abc import Callable
from typing import Any, NamedTuple

from oat_asp.errors import Fault
from oat_asp.solver.source import Source


class Request(NamedTuple):
    """A call of `function(program, *arguments)`, under a deadline and a memory cap.

    `key` names the program, and `sources` come with its first call. `dropped` are keys no longer in use.
    """

    key: int
    sources: tuple[Source, ...] | None
    function: Callable[..., object]
    arguments: list[object]
    seconds: float
    megabytes: int
    dropped: list[int]


class Reply(NamedTuple):
    """The call's value or its fault, whether the program compiled, and whether the worker has grown large."""

    value: object
    fault: Fault | None
    loaded: bool
    replace_worker: bool


class RemoteConsult:
    """Stands among a request's arguments for the caller's `Consult`, which cannot be sent."""


class Channel:
    def __init__(self, end: socket.socket) -> None:
        self._socket = end
        self._reader = open(end.fileno(), "rb", buffering=2**16, closefd=False)  # noqa: SIM115

    def send(self, value: object) -> None:
        self._socket.sendall(pickle.dumps(value, pickle.HIGHEST_PROTOCOL))

    def recv(self) -> Any:
        try:
            return pickle.load(self._reader)
        except pickle.UnpicklingError:
            raise EOFError from None

    def close(self) -> None:
        self._reader.close()
        self._socket.close()
