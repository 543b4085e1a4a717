"""Weighs a cycle's choice against its rivals."""

from __future__ import annotations

from attrs import define, evolve, field

from oat_asp.solver.whynot import calls
from oat_asp.solver.whynot.findings import Flip
from oat_asp.stream.record import Cycle, Effect
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.scores import (
    ScoredBundle,
    recorded_bundle,
    rival_bundle,
)
from oat_asp.tools.explain.vetoes import TracedVeto, recorded_vetoes

_MOST_TRIED = 20


@define
class BundleComparison:
    """The chosen bundle beside its rivals.

    `runner_up` is the best bundle without the action in question; `others` have other primaries. `speech` is
    the best bundle with speech in a silent cycle.
    """

    chosen: ScoredBundle
    vetoes: list[TracedVeto]
    runner_up: ScoredBundle | None = None
    silence: ScoredBundle | None = None
    silence_allowed: bool = True
    others: list[ScoredBundle] = field(factory=list)
    speech: ScoredBundle | None = None

    @property
    def columns(self) -> dict[str, ScoredBundle]:
        found = {"chosen": self.chosen if self.chosen.actions else None}
        found |= {"runner-up": self.runner_up, "silence": self.silence}
        return {name: bundle for name, bundle in found.items() if bundle}

    @property
    def barred(self) -> list[TracedVeto]:
        """The vetoes of actions that no bundle could have held."""
        return [veto for veto in self.vetoes if not veto.outscored]


def compare_bundles(
    cycle: Cycle, rerun: Rerun | None, place: int | None = None, further: int = 0
) -> BundleComparison:
    """The choice against the rivals of the action at `place`, or else of the primary.

    Up to `further` other primaries are listed as well.
    """
    chosen, vetoes = recorded_bundle(cycle, rerun), recorded_vetoes(cycle, rerun)
    if rerun is None:
        # An action that is listed with its worth was allowed in some bundle.
        options = [entry.term for entry in cycle.entries if entry.kind == "option"]
        return BundleComparison(chosen, [evolve(veto, outscored=veto.term in options) for veto in vetoes])
    places = [n for n, entry in enumerate(cycle.entries) if entry.kind == "action"]
    position = places.index(place) if place in places else 0
    vetoed = list(dict.fromkeys(each.action for each in rerun.survey.vetoes if each.action is not None))[
        :_MOST_TRIED
    ]
    rivals = rerun.ask(calls.rivals, rerun.chosen, position, further, vetoed)
    possible = list(map(rerun.open, rivals.possible))
    return BundleComparison(
        chosen,
        [evolve(veto, outscored=veto.term in possible) for veto in vetoes],
        rival_bundle(rivals.runner_up, rerun) if rivals.runner_up else None,
        rival_bundle(rivals.silence, rerun),
        rivals.silence_allowed,
        [rival_bundle(sheet, rerun) for sheet in rivals.others],
        rival_bundle(rivals.speech, rerun) if rivals.speech else None,
    )


def tie_break(winner: ScoredBundle, loser: ScoredBundle) -> str:
    return f"a tie, which goes to {'fewer actions' if _size(winner) < _size(loser) else 'term order'}"


def _size(bundle: ScoredBundle) -> int:
    return sum(action.type != "silence" for action in bundle.actions)


def overtaking_weight(chosen: ScoredBundle, rival: ScoredBundle) -> Flip | None:
    """The smallest change of one attachment weight with which the rival's effects would beat the chosen's.

    This is arithmetic on the two scores. Unlike `why-not`, it does not solve the cycle again.
    """
    effects = [part for part in (*chosen.sheet.parts, *rival.sheet.parts) if isinstance(part, Effect)]
    weights = {(effect.entity, effect.horizon): effect.weight for effect in effects}
    slopes = {cell: chosen.sheet.slope(cell) - rival.sheet.slope(cell) for cell in weights}
    lead = chosen.hundredths - rival.hundredths - (_size(rival) < _size(chosen))
    changes = [
        Flip(*cell, weight, changed, rival.sheet)
        for cell, weight in weights.items()
        for changed in range(101)
        if lead + slopes[cell] * (changed - weight) < 0 <= lead
    ]
    return min(changes, key=lambda change: abs(change.changed - change.weight), default=None)
