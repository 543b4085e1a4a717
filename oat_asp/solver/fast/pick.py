"""Runs rules/core/pick.lp in a warm Control, which costs a fifth of a search in a fresh one."""

from __future__ import annotations

import re

import clingo

from oat_asp.shipped import RULES
from oat_asp.solver.ranking import Option
from oat_asp.solver.search import Bundle
from oat_asp.solver.terms import SILENCE, show

# Each turn leaves its predicates behind, and they slow the next.
_TURNS = 12


class Picker:
    def __init__(self) -> None:
        program = re.sub("%.*", "", (RULES / "core" / "pick.lp").read_text(encoding="utf-8")).strip()
        self._programs = [program.replace("_oat_", f"_oat_{turn}_") for turn in range(_TURNS)]
        self._turn = 0
        self._control = clingo.Control()

    def pick(self, primaries: list[Option]) -> Bundle:
        turn = self._turn = (self._turn + 1) % _TURNS
        if not turn:
            self._control = clingo.Control()
        offers = {show(action): (action, worth) for action, worth in primaries}
        facts = [f"_oat_{turn}_offer({text},{w},{int(a != SILENCE)})." for text, (a, w) in offers.items()]
        self._control.add(f"p{turn}", [], self._programs[turn] + "".join(facts))
        self._control.ground([(f"p{turn}", [])])
        picked = next(self._control.symbolic_atoms.by_signature(f"_oat_{turn}_pick", 1))
        action, worth = offers[str(picked.symbol).partition("(")[2][:-1]]
        holds = [(SILENCE,), (("idle",),)] if action == SILENCE else [(SILENCE,)]
        return Bundle({"_oat_primary": [(action,)], "_oat_holds": holds}, primaries[0][1] - worth)
