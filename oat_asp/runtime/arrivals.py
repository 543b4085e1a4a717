"""Reading input that comes when it likes, while the agents keep cycling."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread
from typing import TypeVar

_T = TypeVar("_T")


def arrivals(items: Iterator[_T], seconds: float) -> Iterator[_T | None]:
    """Each item, and None whenever none has come for that long. The next is read only once it is wanted."""
    queue: Queue[_T | Exception] = Queue()

    def listen(_stdin: object) -> None:
        """Holds on to standard input, since closing it at exit under a blocked read aborts Python."""
        try:
            while True:
                queue.put(next(items))
                queue.join()
        except Exception as error:
            queue.put(error)

    Thread(target=listen, args=[sys.stdin], daemon=True).start()
    while True:
        try:
            arrival = queue.get(timeout=seconds)
        except Empty:
            yield None
            continue
        if isinstance(arrival, StopIteration):
            return
        if isinstance(arrival, Exception):
            raise arrival
        yield arrival
        queue.task_done()
