"""Act: stores the finished cycle, then hands its actions to their effectors."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.plugins import Effector, perform
from oat_asp.stream.record import Cycle


def act(
    cycle: Cycle,
    memory: Memory,
    effectors: Mapping[str, Effector],
    extensions: Sequence[Extension],
    notes: Mapping[str, str] | None,
) -> None:
    """Appends the cycle and its notes to the stream. No effector runs before they are committed."""
    for extension in extensions:
        extension.conclude(cycle)
        notes = {**(notes or {}), **extension.notes(cycle)}
    actions = [action for action in cycle.actions if action.type in effectors]
    cycle.dispatched = [str(action.id) for action in actions]
    memory.stream.append(cycle, notes)
    memory.remember(cycle)
    for action in actions:
        outcome = perform(effectors[action.type], action)
        memory.stream.add_outcome(str(action.id), outcome)
        if outcome.status == "failed":
            memory.warn(f"warning: the effector of {action.type} [{action.id}] failed: {outcome.value}")
