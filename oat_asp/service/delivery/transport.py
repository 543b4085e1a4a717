"""What every way of sending a message has in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from attrs import frozen

TIMEOUT = 10
_REJECTIONS = (400, 413, 422)


@frozen
class Attempt:
    """How one try ended. It has a `cause` if it failed, and `wait` is the pause that the receiver asked for.

    `rejected` means that the receiver is there and objects to this message, so others may still get through.
    """

    cause: str | None = None
    rejected: bool = False
    wait: float = 0

    @classmethod
    def answered(cls, status: int, wait: float = 0) -> Attempt:
        """The outcome that an HTTP status means."""
        return cls() if 200 <= status < 300 else cls(f"HTTP {status}", status in _REJECTIONS, wait)


class Transport(ABC):
    """Sends messages to one address."""

    @abstractmethod
    async def send(self, message: Mapping[str, Any]) -> Attempt:
        """Tries once to deliver a message, given as a webhook's body. It does not raise."""

    @abstractmethod
    async def aclose(self) -> None: ...
