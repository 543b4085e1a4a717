"""Agents that decide what to do and whether to speak, keep their promises, and show why.

The names in `__all__` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from oat_asp.cycle.agent import Agent
    from oat_asp.cycle.decision import Decision
    from oat_asp.errors import Fault
    from oat_asp.guard.guard import Guard
    from oat_asp.guard.verdicts import Verdict
    from oat_asp.notation.situation import Situation
    from oat_asp.notation.values import Proposition, Ref, SetOf, Symbol
    from oat_asp.runtime.society.messages import Speech
    from oat_asp.runtime.society.society import Society

__all__ = [
    "Agent",
    "Decision",
    "Fault",
    "Guard",
    "Proposition",
    "Ref",
    "SetOf",
    "Situation",
    "Society",
    "Speech",
    "Symbol",
    "Verdict",
]

_HOMES = {
    "Agent": "cycle.agent",
    "Decision": "cycle.decision",
    "Fault": "errors",
    "Guard": "guard.guard",
    "Verdict": "guard.verdicts",
    "Situation": "notation.situation",
    "Society": "runtime.society.society",
    "Speech": "runtime.society.messages",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        """Imports on first use, so that the solver process and each command load only what they need."""
        if name not in __all__:
            raise AttributeError(f"module 'oat_asp' has no attribute {name!r}")
        return getattr(import_module(f"oat_asp.{_HOMES.get(name, 'notation.values')}"), name)
