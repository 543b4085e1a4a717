"""Finds out why a served agent cannot work."""

from __future__ import annotations

from oat_asp.errors import Fault, StoreFault
from oat_asp.notation.situation import Situation
from oat_asp.runtime.local import LocalRuntime


def cannot_cycle(runtime: LocalRuntime, after: Fault) -> Fault | None:
    """The fault that stops an agent whatever its input, if any does. `after` is the fault last seen."""
    try:
        for loop in runtime.loops.values():
            if isinstance(after, StoreFault):
                loop.stream.put_notes({"health": str(runtime.now)})
            loop.rehearse(Situation())
    except Fault as fault:
        return fault
    return None


def hung(runtime: LocalRuntime, held_for: float) -> str | None:
    """Says what has outrun its time limit and has not returned, given how long the present job has run."""
    for agent, loop in runtime.loops.items():
        for plugin in loop.plugins.watchdog.hung():
            return f"{agent}: {plugin} passed plugin_timeout and has not returned"
    settings = [loop.settings for loop in runtime.loops.values()]
    limit = sum(max(each.plugin_timeout, each.timeout + each.budget) for each in settings)
    return f"one request has held the agents for {held_for:.0f} s" if held_for > (limit or 30) else None
