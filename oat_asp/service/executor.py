"""The one thread that touches the agents, and the bounded queue in front of it."""

from __future__ import annotations

import asyncio
import math
from collections.abc import Callable
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import Any, TypeVar

from oat_asp.service.errors import HTTPError, log

_T = TypeVar("_T")
_Flush = Callable[[], None] | None
_Job = tuple[Callable[[], Any], _Flush, "asyncio.Future[Any]"]
_Result = tuple["asyncio.Future[Any]", _Flush, Any, Exception | None]

# Finished jobs are handed back together, since waking another thread costs as much as a short cycle.
_HAND_BACK_SECONDS = 0.01
_RETRY = {"Retry-After": "1"}


class SerialExecutor:
    """Runs jobs one at a time, in order, while the event loop stays free to answer.

    At most `limit` requests wait or run. `listeners` are called on the event loop when jobs have finished.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.waiting = 0
        self.listeners: set[Callable[[], None]] = set()
        self._began: float | None = None
        self._unsettled: set[asyncio.Future[Any]] = set()
        self._abandoned = False
        self._loop = asyncio.get_running_loop()
        self._new: list[_Job] = []
        self._busy = False
        self._closes_at = math.inf
        self._batches: SimpleQueue[list[_Job]] = SimpleQueue()
        self._thread = Thread(target=self._work, name="oat-executor", daemon=True)
        self._thread.start()

    @property
    def held_for(self) -> float:
        """The seconds for which the present job has been running."""
        began = self._began
        return 0 if began is None else monotonic() - began

    async def ask(self, job: Callable[[], _T], flush: _Flush = None) -> _T:
        """Runs a request's job, unless the queue is full."""
        if self.waiting >= self.limit:
            raise HTTPError(429, f"the queue is full, with {self.limit} requests; try again shortly", _RETRY)
        self.waiting += 1
        try:
            return await self.run(job, flush)
        finally:
            self.waiting -= 1

    def run(self, job: Callable[[], _T], flush: _Flush = None) -> asyncio.Future[_T]:
        """Runs one of the service's own jobs, for which there is always room.

        Its result waits for `flush`, which is called once for all the jobs that are handed back together.
        """
        future: asyncio.Future[_T] = self._loop.create_future()
        if self._abandoned:
            future.set_exception(_shutting_down())
            return future
        self._new.append((job, flush, future))
        self._unsettled.add(future)
        if not self._busy:
            self._busy = True
            self._loop.call_soon(self._hand_over)
        return future

    def wind_down(self, seconds: float, last_job_seconds: float) -> None:
        """Refuses jobs that have not begun in `seconds`, and then waits only so long for the last."""
        self._closes_at = min(self._closes_at, monotonic() + seconds)
        self._loop.call_later(seconds + last_job_seconds, self._abandon)

    async def close(self) -> bool:
        """Ends the thread. Returns False if a job never finished, and so still holds the agents."""
        self._closes_at = 0
        await asyncio.wait([last := self.run(lambda: None)])
        last.exception()
        if not self._abandoned:
            self._batches.put([])
            self._thread.join()
        return not self._abandoned

    def _abandon(self) -> None:
        if self._began is not None:
            self._abandoned = True
            cause = "the service stopped while a cycle hung; repeat the request with its Idempotency-Key"
            self._settle(
                [(each, None, None, HTTPError(503, cause, _RETRY)) for each in self._unsettled], False
            )

    def _hand_over(self) -> None:
        self._busy = bool(self._new)
        if self._new:
            batch, self._new = self._new, []
            self._batches.put(batch)

    def _work(self) -> None:
        while batch := self._batches.get():
            results: list[_Result] = []
            since = monotonic()
            for job, flush, future in batch:
                now = self._began = monotonic()
                if results and now - since > _HAND_BACK_SECONDS:
                    self._hand_back(results, last=False)
                    results, since = [], now
                if now >= self._closes_at:
                    results.append((future, None, None, _shutting_down()))
                else:
                    results.append((future, flush, *_attempt(job)))
            self._hand_back(results, last=True)

    def _hand_back(self, results: list[_Result], last: bool) -> None:
        failures = {flush: _attempt(flush)[1] for flush in {each[1] for each in results} if flush}
        flushed: list[_Result] = [
            (future, None, value, error or (failures[flush] if flush else None))
            for future, flush, value, error in results
        ]
        if last:
            self._began = None
        self._loop.call_soon_threadsafe(self._settle, flushed, last)

    def _settle(self, results: list[_Result], last: bool) -> None:
        for future, _, value, error in results:
            self._unsettled.discard(future)
            if not future.done():
                future.set_exception(error) if error else future.set_result(value)
        for listener in self.listeners:
            listener()
        if last:
            self._loop.call_soon(self._hand_over)


def _attempt(job: Callable[[], _T]) -> tuple[_T | None, Exception | None]:
    try:
        return job(), None
    except Exception as error:
        return None, error
    except BaseException as error:
        # An effector that calls sys.exit() would otherwise end the thread, and every later request hang.
        log(cause := f"the agent's Python raised {error!r}")
        return None, HTTPError(500, cause)


def _shutting_down() -> HTTPError:
    return HTTPError(503, "the service is shutting down; nothing was done", _RETRY)
