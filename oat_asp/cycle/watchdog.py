"""Limits how long a sensor or an effector may run.

On the main thread it is called in place and interrupted by a signal, so that it may use objects that are
bound to that thread. Elsewhere no signal can reach it, so it gets a thread that can be left behind.
"""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from time import monotonic
from typing import TypeVar

Result = TypeVar("Result")

# One that swallows the interruption is interrupted again this often, in seconds.
_AGAIN = 0.1


class Overdue(BaseException):
    """The time limit passed. Like KeyboardInterrupt, it is not caught by `except Exception`."""


class Watchdog:
    """Calls functions under a limit of `seconds` each."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._left_behind: list[tuple[str, threading.Thread]] = []

    def hung(self) -> list[str]:
        """The name of each call that passed its limit and has still not returned. Any thread may ask."""
        return [name for name, thread in self._left_behind if thread.is_alive()]

    def call(self, name: str, function: Callable[[], Result]) -> Result:
        """Returns or raises what the function does, or raises Overdue."""
        if threading.current_thread() is threading.main_thread():
            return self._in_place(function)
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(function())
            except BaseException as error:
                future.set_exception(error)

        thread = threading.Thread(target=copy_context().run, args=(run,), name=name, daemon=True)
        thread.start()
        thread.join(self.seconds)
        if not future.done():
            self._left_behind = [*(each for each in self._left_behind if each[1].is_alive()), (name, thread)]
            raise Overdue
        return future.result()

    def _in_place(self, function: Callable[[], Result]) -> Result:
        running = True

        def interrupt(*_: object) -> None:
            if running:
                raise Overdue

        started, handler = monotonic(), signal.signal(signal.SIGALRM, interrupt)
        delay, interval = signal.setitimer(signal.ITIMER_REAL, self.seconds, _AGAIN)
        try:
            return function()
        finally:
            running = False
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, signal.SIG_DFL if handler is None else handler)
            # The host program's own alarm goes on from where it was.
            if delay:
                signal.setitimer(signal.ITIMER_REAL, max(delay - (monotonic() - started), 1e-6), interval)
