"""Why: the chain behind a proposition, and the scores and vetoes of its cycle."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import define, field

from oat_asp.errors import Fault
from oat_asp.solver.whynot import calls
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.chain import Chain
from oat_asp.tools.explain.finding import find_proposition
from oat_asp.tools.explain.formatting import bundle_text, clipped, safe, score_text
from oat_asp.tools.explain.rerun import Rerun, Reruns
from oat_asp.tools.explain.scores import ScoredBundle, recorded_bundle, rival_bundle, table
from oat_asp.tools.explain.vetoes import TracedVeto, recorded_vetoes, veto_lines

DEPTH = 15
LIMIT = 60
_FURTHER = 3


@define
class Comparison:
    """`runner_up` is the best bundle without the action in question; `others` have other primaries."""

    chosen: ScoredBundle
    vetoes: list[TracedVeto]
    runner_up: ScoredBundle | None = None
    silence: ScoredBundle | None = None
    silence_allowed: bool = True
    others: list[ScoredBundle] = field(factory=list)

    @property
    def columns(self) -> dict[str, ScoredBundle]:
        found = {"chosen": self.chosen if self.chosen.actions else None}
        found |= {"runner-up": self.runner_up, "silence": self.silence}
        return {name: bundle for name, bundle in found.items() if bundle}


def compare_bundles(
    cycle: Cycle, rerun: Rerun | None, place: int | None = None, further: int = 0
) -> Comparison:
    """The cycle's choice against its rivals. If `place` is an action's, they are rivals of that action."""
    choice = Comparison(recorded_bundle(cycle, rerun), recorded_vetoes(cycle, rerun))
    if rerun:
        places = [n for n, entry in enumerate(cycle.entries) if entry.kind == "action"]
        rivals = rerun.ask(
            calls.rivals, rerun.chosen, places.index(place) if place in places else 0, further, 0
        )
        choice.runner_up = rival_bundle(rivals.runner_up, rerun) if rivals.runner_up else None
        choice.silence, choice.silence_allowed = rival_bundle(rivals.silence, rerun), rivals.silence_allowed
        choice.others = [rival_bundle(sheet, rerun) for sheet in rivals.others]
    return choice


@define
class Why:
    cycle: Cycle
    chain: Chain
    choice: Comparison
    notes: list[str]

    def lines(self) -> list[str]:
        vetoes, columns = list(veto_lines(self.choice.vetoes)), self.choice.columns
        parts = [
            list(self.chain.lines()),
            list(self._bundles()),
            list(table(columns)) if any(bundle.parts for bundle in columns.values()) else [],
            ["Vetoes", *vetoes] if vetoes else ["No vetoes."],
            self.notes,
        ]
        return safe([line for part in parts if part for line in ("", *part)][1:])

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def _bundles(self) -> Iterator[str]:
        choice = self.choice
        root = self.chain.root
        against = f", against the best without {root.id}" if root.entry.kind == "action" else ""
        yield f"The choice in cycle {self.cycle.number}{against}"
        if self.cycle.blocked:
            yield "  blocked: the critics rejected every bundle, so nothing was done"
        listed = [*choice.columns.items(), *(("also open", bundle) for bundle in choice.others)]
        width = max((len(score_text(bundle.hundredths)) for _, bundle in listed), default=0)
        for name, bundle in listed:
            text = (
                "doing and saying nothing" if name == "silence" else clipped(bundle_text(bundle.actions), 240)
            )
            yield f"  {name:<9}  {score_text(bundle.hundredths):>{width}}  {text}{self._remark(name, bundle)}"
        if choice.silence and not choice.runner_up and not self.cycle.blocked:
            yield "  No other bundle was allowed."

    def _remark(self, name: str, bundle: ScoredBundle) -> str:
        if name == "silence":
            return "" if self.choice.silence_allowed else "  (vetoed)"
        if not bundle.optimal:
            return "  (the search ran out of time; not proved best)"
        if name == "runner-up" and bundle.hundredths == self.choice.chosen.hundredths:
            return f"  ({tie_break(self.choice.chosen, bundle)})"
        return ""

    def to_json(self) -> dict[str, Any]:
        choice = self.choice
        silence = choice.silence and choice.silence.to_json() | {"allowed": choice.silence_allowed}
        return {
            "id": self.chain.root.id,
            "cycle": self.cycle.number,
            "revision": self.cycle.revision,
            "blocked": self.cycle.blocked,
            **self.chain.to_json(),
            "chosen": choice.chosen.to_json(),
            "runner_up": choice.runner_up and choice.runner_up.to_json(),
            "silence": silence,
            "others": [bundle.to_json() for bundle in choice.others],
            "vetoes": [veto.to_json() for veto in choice.vetoes],
            "notes": self.notes,
        }


def tie_break(winner: ScoredBundle, loser: ScoredBundle) -> str:
    def size(bundle: ScoredBundle) -> int:
        return sum(action.type != "silence" for action in bundle.actions)

    return f"a tie, which goes to {'fewer actions' if size(winner) < size(loser) else 'term order'}"


def why(stream: Stream, id: int | str, depth: int = DEPTH, limit: int = LIMIT) -> Why:
    """`id` may also name a cycle. The tree is at most `depth` deep, and has at most `limit` steps."""
    cycle, place = find_proposition(stream, id)
    reruns = Reruns(stream)
    notes = []
    try:
        choice = compare_bundles(cycle, reruns[cycle], place, _FURTHER)
    except Fault as fault:
        choice = compare_bundles(cycle, None)
        notes.append(f"The rules of cycle {cycle.number} could not be run again: {fault}")
    chain = Chain(reruns, cycle, place, depth, limit)
    return Why(cycle, chain, choice, list(dict.fromkeys([*notes, *chain.notes])))
