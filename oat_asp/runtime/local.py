"""A Runtime whose members are all in this process, so that it can be served."""

from __future__ import annotations

from oat_asp.runtime.base import Runtime


class LocalRuntime(Runtime):
    """Has the whole transcript, and cycles when it is asked to."""
