"""Glue for rules/critics.lp: tells the rules how the cycle before went."""

from __future__ import annotations

from attrs import frozen

from oat_asp.asp.terms import LARGEST, is_constant
from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.stream.record import Cycle

MAX_VETOES = 50


@frozen
class Critics(Extension):
    loop: Loop

    def prepare(self, cycle: Cycle) -> None:
        previous = self.loop.previous
        if previous is None:
            return
        place = next(n for n, entry in enumerate(previous.entries) if entry.kind == "decision")
        decision = previous.handle(place)
        for critic, _, action in previous.vetoes[:MAX_VETOES]:
            cycle.facts.append(
                ("_oat_was_vetoed", (critic,) if is_constant(critic) else critic, action, decision)
            )
        points = max(min(previous.hundredths // 100, LARGEST), -LARGEST)
        cycle.facts.append(("_oat_was_scored", decision, ("blocked",) if previous.blocked else points))
        cycle.facts += [("_oat_sensed", atom[1]) for atom in previous.reports if atom[0] == "_oat_finding"]


def attach(loop: Loop) -> Extension:
    return Critics(loop)
