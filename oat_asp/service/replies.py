"""Gathers the replies to a message, for the request that sent it."""

from __future__ import annotations

import asyncio
from contextlib import aclosing, suppress
from typing import Any

from oat_asp.errors import Fault
from oat_asp.runtime.base import Position, message_json
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.messages import Message
from oat_asp.service.service import Service


class Replies:
    """What is said to a message's sender after it, until the sender speaks again.

    It is made on the executor's thread, where a lone agent is left to say all that it will at once.
    The message lies after `start`.
    """

    def __init__(self, runtime: LocalRuntime, message: Message, start: Position) -> None:
        self._message, self._position = message, start
        self._has_come = self._is_over = False
        self._found: list[dict[str, Any]] = []
        self._read(runtime)
        # A society's members cycle at their own pace.
        if runtime.manifest is None and not self._is_over:
            try:
                runtime.settle()
            except Fault as fault:
                # The message is stored, so the request has not failed.
                runtime.warn(str(fault))
            self._read(runtime)

    async def awaited(self, service: Service, seconds: float) -> list[dict[str, Any]]:
        """The replies so far, or else the first that come within the time."""
        if seconds and not self._found and not self._is_over:
            with suppress(TimeoutError):
                async with asyncio.timeout(seconds), aclosing(service.follow(self._position)) as pages:
                    async for page in pages:
                        self._take(page)
                        if self._found or self._is_over:
                            break
        return self._found

    def _read(self, runtime: LocalRuntime) -> None:
        while not self._is_over and (page := runtime.transcript(self._position)):
            self._take(page)

    def _take(self, page: list[tuple[Position, Message]]) -> None:
        sender = self._message.sender
        for position, each in page:
            self._position = position
            if not self._has_come:
                self._has_come = each.id == self._message.id
            elif each.sender == sender:
                self._is_over = True
            elif each.to == sender and not self._is_over:
                self._found.append(message_json(position, each))
