"""Act: stores the finished cycle, then hands its actions to their effectors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.plugins import Plugins
from oat_asp.cycle.retention import forget
from oat_asp.stream.record import Cycle


def act(
    cycle: Cycle,
    memory: Memory,
    plugins: Plugins,
    extensions: Sequence[Extension],
    notes: Mapping[str, str] | None,
) -> None:
    """Appends the cycle and its notes to the stream. Deeds and speech wait until they are on disk."""
    for extension in extensions:
        extension.conclude(cycle)
        notes = {**(notes or {}), **extension.notes(cycle)}
    actions = [action for action in cycle.actions if action.type in plugins.effectors]
    cycle.dispatched = [str(action.id) for action in actions]
    memory.stream.append(cycle, notes)
    plugins.commit()
    if actions or any(action.type == "speak" for action in cycle.actions):
        memory.stream.flush()
    memory.remember(cycle)
    for action in actions:
        outcome = plugins.perform(action)
        memory.stream.add_outcome(str(action.id), outcome)
        if outcome.status != "succeeded":
            ended = "failed" if outcome.status == "failed" else "timed out"
            memory.warn(f"warning: the effector of {action.type} [{action.id}] {ended}: {outcome.value}")
    forget(memory, cycle.number)
