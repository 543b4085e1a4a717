"""The parts of the score of any bundle, read from the author's own vocabulary."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from oat_asp.asp.terms import SILENCE, Term, order
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.whynot.findings import Actions, Sheet

IDLE = ("idle",)


def is_matter(term: Term) -> bool:
    """Whether this is silence on a matter."""
    return type(term) is tuple and term[0] == "silence" and len(term) == 3


class ScoreBreakdown:
    def __init__(self, grounding: Grounding) -> None:
        self.weights: dict[tuple[Term, Term], int] = {a[1:3]: a[3] for a in grounding.atoms("attachment", 3)}
        self.futures: dict[Term, int] = {atom[1]: atom[2] for atom in grounding.atoms("future", 2)}
        self.levels = {atom[1:3]: atom[3] for atom in grounding.atoms("wellbeing", 3)}
        self.guardrails = sorted(grounding.atoms("guardrail", 4), key=order)
        self.effects: dict[Term, list[tuple[Term, ...]]] = defaultdict(list)
        sure = set(grounding.atoms("effect", 5))
        for atom in [*sure, *(atom for atom in grounding.atoms("effect", 6) if atom[:6] not in sure)]:
            when = (atom[6], self.futures.get(atom[6], 0)) if len(atom) == 7 else (None, 100)
            self.effects[atom[1]].append((*atom[1:6], self.weights.get(atom[2:4], 0), *when))

    def sheet(self, actions: Actions, holding: Iterable[Term], optimal: bool = True) -> Sheet:
        """`holding` are the ways of not acting that hold beside these actions."""
        counted = [*(action for action in actions if action != SILENCE), *holding]
        effects = [effect for term in counted for effect in self.effects.get(term, ())]
        effects.sort(key=lambda effect: order(("", *(part for part in effect if part is not None))))
        return Sheet(actions, effects, list(self._breaches(effects)), optimal)

    def nothing(self) -> Sheet:
        return self.sheet((SILENCE,), [SILENCE, IDLE, *filter(is_matter, self.effects)])

    def _breaches(self, effects: list[tuple[Term, ...]]) -> Iterator[tuple[Term, ...]]:
        for _, entity, horizon, floor, penalty in self.guardrails:
            for future, percent in (self.futures or {("certain",): 100}).items():
                shift = sum(e[3] for e in effects if e[1:3] == (entity, horizon) and e[6] in (None, future))
                if self.levels[entity, horizon] + shift < floor:
                    yield entity, horizon, floor, penalty, future, percent
