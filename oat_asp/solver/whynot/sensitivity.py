"""The smallest change of one attachment weight that makes a cycle choose otherwise.

A bundle's score is a line in any one weight. So the best score with the wanted action is convex, and lies
under its chords, while the best without it lies over the line of every rival seen so far. Only weights
at which the chord reaches those lines can flip the choice, and they are solved, nearest first.
"""

from __future__ import annotations

from fractions import Fraction
from time import perf_counter
from typing import TypeAlias

from attrs import evolve

from oat_asp.asp.rewriting import Namer
from oat_asp.asp.syntax import Atom, Comparison
from oat_asp.asp.terms import ANY, Term, order, signature
from oat_asp.errors import Fault
from oat_asp.solver.stage import RuleStep, Stage, step
from oat_asp.solver.whynot.findings import Flip, Sheet
from oat_asp.solver.whynot.trial import Demand, Trial

Cell: TypeAlias = tuple[Term, Term]
_ATTACHMENT = ("attachment", 3)


class SensitivitySearch:
    """Looks for the smallest `Flip`. It is `exhaustive` while every solve has finished in time."""

    def __init__(self, trial: Trial, demand: Demand, wanted: Sheet, until: float) -> None:
        self.trial, self.demand, self.wanted, self.until = trial, demand, wanted, until
        self.exhaustive = True
        self.rival = trial.best(demand.denied())
        # Rules that read a weight may change anything with it, so then no weight can be skipped.
        self.linear = not any(
            signature(atom) == _ATTACHMENT and atom[3] != ANY
            for rule in trial.program.rules
            for atom, _ in rule.reads()
        )

    def smallest(self) -> Flip | None:
        if (rival := self.rival) is None:
            return None
        weights = {atom[1:3]: atom[3] for atom in self.trial.grounding.atoms(*_ATTACHMENT)}
        used = {part[1:3] for part in self.trial.parts}
        cells = sorted((c for c in weights if c in used or not self.linear), key=lambda c: order(("", *c)))
        ways = [(cell, direction) for cell in cells for direction in (1, -1)]
        ways.sort(key=lambda way: way[1] * (rival.slope(way[0]) - self.wanted.slope(way[0])))
        found = None
        for cell, direction in ways:
            weight = weights[cell]
            reach = abs(found.changed - found.weight) - 1 if found else 100
            end = min(max(weight + direction * reach, 0), 100)
            if end != weight:
                found = self._along(cell, weight, end, rival) or found
        return found

    def _along(self, cell: Cell, start: int, end: int, rival: Sheet) -> Flip | None:
        if self._is_late():
            return None
        direction = 1 if end > start else -1
        lines = [(start, rival)]
        near, near_score = start, self.wanted.hundredths
        last = self._solve(cell, end)
        far = last[1] if last and self.linear else None
        for weight in range(start + direction, end + direction, direction):
            if far:
                chord = near_score + Fraction((far.hundredths - near_score) * (weight - near), end - near)
                rivals = [sheet.hundredths + sheet.slope(cell) * (weight - at) for at, sheet in lines]
                # A rival that won a tie at the near end wins it wherever the two lines go on together.
                together = chord == rivals[-1] and lines[-1][1].hundredths == near_score and weight != end
                if together or chord < max(rivals):
                    continue
            if self._is_late():
                return None
            if solved := last if weight == end else self._solve(cell, weight):
                chosen, wanted = solved
                if chosen.actions == wanted.actions:
                    return Flip(*cell, start, weight, chosen)
                lines.append((weight, chosen))
                near, near_score = weight, wanted.hundredths
        return None

    def _is_late(self) -> bool:
        self.exhaustive &= not (late := perf_counter() > self.until)
        return late

    def _solve(self, cell: Cell, weight: int) -> tuple[Sheet, Sheet] | None:
        """The whole cycle again with this weight: its choice, and its best bundle with the wanted action."""
        program, problem = self.trial.program, self.trial.problem
        program = evolve(
            program, observe=_without(program.observe, cell), orient=_without(program.orient, cell)
        )
        problem = evolve(problem, atoms=(*problem.atoms, ("attachment", *cell, weight)))
        try:
            trial = Trial(program, problem, self.trial.consult).opened()
        except Fault:
            return None
        chosen = trial.sheet(trial.bundle, trial.answer.optimal)
        wanted = trial.best(self.demand)
        self.exhaustive &= trial.answer.optimal and (wanted is None or wanted.optimal)
        return (chosen, wanted) if chosen and wanted else None


def _without(stage: Stage, cell: Cell) -> Stage:
    """The stage with no rule giving a weight to this cell."""

    def spared(each: RuleStep) -> RuleStep:
        if _ATTACHMENT not in each.gives or not each.rule.is_plain:
            return each
        namer = Namer("Cell")
        head = namer.without_operations(each.rule.heads()[0])
        other = Comparison((("", *head[1:3]), ("", *cell)), ("!=",))
        body = (*each.rule.body, *namer.equations, other)
        return step(evolve(each.rule, head=(Atom(head),), body=body), quiet=each.quiet)

    return Stage(stage.name, list(map(spared, stage.whole.steps)), stage.guesses, stage.derives)
