"""`oat why`: the account of a proposition, its chain, and the scores and vetoes of its cycle."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import define

from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.chain import Chain
from oat_asp.tools.explain.comparison import BundleComparison, compare_bundles, tie_break
from oat_asp.tools.explain.finding import archive_notes, find_proposition
from oat_asp.tools.explain.plain_account import Account, main_action
from oat_asp.tools.explain.rerun import Rerun, Reruns
from oat_asp.tools.explain.scores import ScoredBundle, bundle_lines, table
from oat_asp.tools.explain.sentences import Explanation, Sentence
from oat_asp.tools.explain.vetoes import veto_lines

DEPTH = 15
LIMIT = 60
_FURTHER = 3


@define
class Why(Explanation):
    """The answer to "why"."""

    cycle: Cycle
    account: list[Sentence]
    chain: Chain
    choice: BundleComparison
    notes: list[str]

    def details(self) -> Iterator[Iterable[str]]:
        choice, columns = self.choice, self.choice.columns
        yield self.chain.lines()
        yield self._bundles()
        yield table(columns) if any(bundle.parts for bundle in columns.values()) else []
        yield list(veto_lines("Vetoes", choice.barred)) or ["No vetoes."]
        yield veto_lines(
            "Outscored, and allowed only in some bundles", [v for v in choice.vetoes if v.outscored]
        )
        yield self.notes

    def _bundles(self) -> Iterator[str]:
        choice, root = self.choice, self.chain.root
        against = f", against the best without {root.id}" if root.entry.kind == "action" else ""
        yield f"The choice in cycle {self.cycle.number}{against}"
        if self.cycle.blocked:
            yield "  blocked: the critics rejected every bundle, so nothing was done"
        listed = [*choice.columns.items(), *(("also open", bundle) for bundle in choice.others)]
        yield from bundle_lines([(name, bundle, self._remark(name, bundle)) for name, bundle in listed])
        if choice.silence and not choice.runner_up and not self.cycle.blocked:
            yield "  No other bundle was allowed."

    def _remark(self, name: str, bundle: ScoredBundle) -> str:
        if name == "silence":
            return "" if self.choice.silence_allowed else "vetoed"
        if not bundle.sheet.optimal:
            return "the search ran out of time; not proved best"
        tied = name == "runner-up" and bundle.hundredths == self.choice.chosen.hundredths
        return tie_break(self.choice.chosen, bundle) if tied else ""

    def to_json(self) -> dict[str, Any]:
        choice = self.choice
        silence = choice.silence and choice.silence.to_json() | {"allowed": choice.silence_allowed}
        return {
            "id": self.chain.root.id,
            "cycle": self.cycle.number,
            "revision": self.cycle.revision,
            "blocked": self.cycle.blocked,
            **super().to_json(),
            **self.chain.to_json(),
            "chosen": choice.chosen.to_json(),
            "runner_up": choice.runner_up and choice.runner_up.to_json(),
            "silence": silence,
            "others": [bundle.to_json() for bundle in choice.others],
            "vetoes": [veto.to_json() for veto in choice.vetoes],
            "notes": self.notes,
        }


def account_of(
    reruns: Reruns, cycle: Cycle, place: int, rerun: Rerun | None, further: int = 0
) -> tuple[list[Sentence], BundleComparison]:
    """The account of an entry, and the rivals that it tells of. With no rerun, only the record is told."""
    subject = main_action(cycle, place)
    choice = compare_bundles(cycle, rerun, subject, further)
    return Account(rerun.words if rerun else reruns.recorded_words(cycle), cycle, subject, rerun).sentences(
        choice
    ), choice


def why(stream: Stream, id: int | str, depth: int = DEPTH, limit: int = LIMIT, full: bool = False) -> Why:
    """Explains a proposition, or the decision of the cycle that `id` names. Raises Fault if there is none.

    The tree is at most `depth` deep, and has at most `limit` steps. `full` opens the libraries' steps.
    """
    cycle, place = find_proposition(stream, id)
    reruns = Reruns(stream, full)
    account, choice = account_of(reruns, cycle, place, rerun := reruns.get(cycle), _FURTHER)
    if rerun and main_action(cycle, place) != place:
        choice = compare_bundles(cycle, rerun, place, _FURTHER)
    chain = Chain(reruns, cycle, place, depth, limit)
    pruned = archive_notes(stream, {node.cycle.number for node in chain.nodes()})
    return Why(cycle, account, chain, choice, [*reruns.notes, *pruned])
