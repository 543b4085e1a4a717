"""Python glue that a rule library asks for, with the fact `_oat_extension(name).`"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.solver.lint.findings import Finding
from oat_asp.stream.record import Cycle


class Extension:
    """Hooks around a cycle, in the order in which they run. What they add is recorded for replay."""

    def findings(self) -> Iterable[Finding]:
        """Suspicions about the files that it loaded, which `oat check` shows with those about the rules."""
        return ()

    def perceive(self, situation: Situation) -> Situation:
        """May rewrite the percepts, before they are named."""
        return situation

    def sense(self) -> Iterable[Proposition]:
        """Propositions that the agent perceives within itself. Their references are full ids."""
        return ()

    def prepare(self, cycle: Cycle) -> None:
        """May add to `cycle.facts` and `cycle.recalled`, once the percepts are named.

        A fact is of a sensed predicate, or of one named `_oat_...` that no rule derives.
        """

    def conclude(self, cycle: Cycle) -> None:
        """May add entries to the finished cycle, before it is stored."""

    def notes(self, cycle: Cycle) -> Mapping[str, str]:
        """Texts by key, which are stored in the cycle's transaction."""
        return {}


def is_unheard(percept: Proposition) -> bool:
    """Whether this is a speech act that came as words alone, which the hearing extension interprets."""
    return (
        percept.type == "speech_act" and percept.get("type") is None and percept.get("utterance") is not None
    )
