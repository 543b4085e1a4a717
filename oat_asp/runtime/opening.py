"""Opens the right Runtime for what the user named."""

from __future__ import annotations

from typing import Any

from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.local import LocalRuntime
from oat_asp.runtime.society.manifest import find_manifest, read_manifest
from oat_asp.runtime.society_runtime import SocietyRuntime


def open_runtime(target: str, store: str | None, live: bool = True, **settings: Any) -> LocalRuntime:
    """Loads an agent or a society, given as a path or as the name of a shipped example."""
    if find_manifest(target):
        return SocietyRuntime(read_manifest(target), store, live, **settings)
    return AgentRuntime(target, store, live, **settings)
