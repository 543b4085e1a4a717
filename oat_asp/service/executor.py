"""The one thread that touches the agents, and the bounded queue in front of it."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from oat_asp.service.errors import HTTPError

_T = TypeVar("_T")
_Job = tuple[Callable[[], Any], "asyncio.Future[Any]"]
_Result = tuple["asyncio.Future[Any]", Any, Exception | None]

# Finished jobs are handed back together, since waking another thread costs as much as a short cycle.
_HAND_BACK_SECONDS = 0.01
_RETRY = {"Retry-After": "1"}


class SerialExecutor:
    """Runs jobs one at a time, in order, while the event loop stays free to answer.

    At most `limit` requests wait or run. `after` is called on the event loop whenever jobs have finished.
    """

    def __init__(self, limit: int, after: Callable[[], None]) -> None:
        self.limit = limit
        self.waiting = 0
        self._after = after
        self._loop = asyncio.get_running_loop()
        self._new: list[_Job] = []
        self._busy = False
        self._closes_at = math.inf
        self._batches: SimpleQueue[list[_Job]] = SimpleQueue()
        self._thread = Thread(target=self._work, name="oat-executor")
        self._thread.start()

    async def ask(self, job: Callable[[], _T]) -> _T:
        """Runs a request's job, unless the queue is full."""
        if self.waiting >= self.limit:
            raise HTTPError(429, f"the queue is full, with {self.limit} requests; try again shortly", _RETRY)
        self.waiting += 1
        try:
            return await self.run(job)
        finally:
            self.waiting -= 1

    def run(self, job: Callable[[], _T]) -> asyncio.Future[_T]:
        """Runs one of the service's own jobs, for which there is always room."""
        future: asyncio.Future[_T] = self._loop.create_future()
        self._new.append((job, future))
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._hand_over)
        return future

    def wind_down(self, seconds: float) -> None:
        """Jobs that have not begun by then are refused."""
        self._closes_at = min(self._closes_at, monotonic() + seconds)

    async def close(self) -> None:
        self.wind_down(0)
        await asyncio.wait([last := self.run(lambda: None)])
        last.exception()
        self._batches.put([])
        self._thread.join()

    def _hand_over(self) -> None:
        self._busy = bool(self._new)
        if self._new:
            batch, self._new = self._new, []
            self._batches.put(batch)

    def _work(self) -> None:
        while batch := self._batches.get():
            results: list[_Result] = []
            since = monotonic()
            for job, future in batch:
                now = monotonic()
                if results and now - since > _HAND_BACK_SECONDS:
                    self._loop.call_soon_threadsafe(self._settle, results, False)
                    results, since = [], now
                try:
                    if now >= self._closes_at:
                        raise HTTPError(503, "the service is shutting down; nothing was done", _RETRY)
                    results.append((future, job(), None))
                except Exception as error:
                    results.append((future, None, error))
            self._loop.call_soon_threadsafe(self._settle, results, True)

    def _settle(self, results: list[_Result], last: bool) -> None:
        for future, value, error in results:
            if not future.cancelled():
                future.set_exception(error) if error else future.set_result(value)
        self._after()
        if last:
            self._loop.call_soon(self._hand_over)
