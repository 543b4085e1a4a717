"""Python's collector of reference cycles."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager

_paused = False


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many tuples and no loops among them, which the collector would scan in vain."""
    global _paused
    ours = gc.isenabled()
    try:
        if ours:
            _paused = True
            gc.disable()
        yield
    finally:
        if ours:
            _resume()


@contextmanager
def collector_spared() -> Iterator[None]:
    """Keeps the collector off all that exists now, such as loaded rules. Scanning it would stall a cycle."""
    gc.freeze()
    try:
        yield
    finally:
        gc.unfreeze()


def _resume() -> None:
    global _paused
    if _paused:
        _paused = False
        gc.enable()


# The thread that paused the collector does not come along to a forked child.
os.register_at_fork(after_in_child=_resume)
