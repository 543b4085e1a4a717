"""Solves a cycle under an agent's present rules without storing it or acting on it."""

from __future__ import annotations

from oat_asp.cycle.decide import decide
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.observe import open_cycle
from oat_asp.cycle.orient import orient
from oat_asp.errors import Fault
from oat_asp.notation.situation import Situation
from oat_asp.stream.record import Cycle


def rehearse(loop: Loop, cycle: Cycle) -> None:
    """Fills in what the rules make of the cycle. Raises a Fault only if the rules are to blame."""
    try:
        memory = Memory(loop.solver.outline, loop.stream, cycle.number - 1)
        decide(orient(cycle, memory, loop.settings), loop.solver)
    except Fault as fault:
        # Old input that does not fit a new declaration is no fault of the rules.
        if fault.file and fault.file != cycle.raw.file:
            raise


def rehearse_next(loop: Loop) -> Cycle:
    """Returns what the next cycle would be with no input."""
    stream, previous = loop.stream, loop.previous
    cycle = open_cycle(stream.length + 1, Situation(), previous.time if previous else 0, stream, ())
    cycle.hidden = sorted(loop.hidden)
    rehearse(loop, cycle)
    return cycle
