"""Python values, sent both ways over the socket between an agent and the solver process that it started."""

from __future__ import annotations

import pickle
import socket
from typing import Any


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
