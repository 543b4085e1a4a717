"""Runs rules/core/pick.lp in a warm Control, which costs a tenth of a search in a fresh one."""

from __future__ import annotations

from clingo import Control, Function, Number

from oat_asp.asp.terms import SILENCE
from oat_asp.shipped import RULES
from oat_asp.solver.ranking import Option
from oat_asp.solver.search import Bundle

PLACES = 3

# Each turn leaves its atoms behind, so the Control is replaced after this many.
_TURNS = 128


class Picker:
    def __init__(self) -> None:
        self._program = (RULES / "core" / "pick.lp").read_text(encoding="utf-8")
        self._turn = -1

    def pick(self, primaries: list[Option]) -> Bundle:
        turn = self._turn = (self._turn + 1) % _TURNS
        if not turn:
            self._control = Control(["--warn=none"])
            self._control.add(self._program)
        number = Number(turn)
        worths = [Number(worth) for _, worth in (primaries * PLACES)[:PLACES]]
        self._control.ground([("pick", [number, *worths])])
        atoms = self._control.symbolic_atoms
        action, worth = next(
            option
            for place, option in enumerate(primaries)
            if Function("_oat_pick", [number, Number(place)]) in atoms
        )
        holds = [(SILENCE,), (("idle",),)] if action == SILENCE else [(SILENCE,)]
        return Bundle({"_oat_primary": [(action,)], "_oat_holds": holds}, primaries[0][1] - worth)
