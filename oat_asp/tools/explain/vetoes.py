"""Critics' objections, with the rule behind each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from oat_asp.asp.terms import name_or_text
from oat_asp.notation.values import Proposition, to_json
from oat_asp.solver.whynot.findings import Objection
from oat_asp.stream.record import Cycle, OpenTerm
from oat_asp.tools.explain.formatting import action_text, clipped, name_text
from oat_asp.tools.explain.proof import Proof
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import RuleText, site_json

_MOST_SHOWN = 10
_BUILT_IN = {
    "ungrounded": "no about/2 names a lifted proposition for it to rest on",
    "unresponsive": "the chain of what it is about does not meet the chain of the act that it answers",
}


@frozen
class TracedVeto:
    """A critic's veto of an action, which `label` gives in short and `term` as the rules saw it.

    `reads` are the ids of the propositions that the critic's rule read, and `conditions` the premises of
    the author's nearest rule, which is `behind` it if the critic is a library's.
    The action was only `outscored` if the critic allowed it in other bundles.
    """

    critic: str
    action: Proposition | None
    site: RuleText | None
    term: OpenTerm = None
    label: str = ""
    reads: tuple[str, ...] = ()
    conditions: tuple[str, ...] = ()
    outscored: bool = False
    behind: RuleText | None = None

    @property
    def cause(self) -> str:
        return self.site.text if self.site else _BUILT_IN.get(self.critic, "")

    def to_json(self) -> dict[str, Any]:
        action = to_json(self.action) if self.action else None
        rule = site_json(self.site)
        return {
            "critic": self.critic,
            "action": action,
            "rule": rule,
            "cause": self.cause,
            "read": self.reads,
            "outscored": self.outscored,
        }


def traced_veto(objection: Objection, rerun: Rerun) -> TracedVeto:
    action = None if objection.action is None else rerun.action(objection.action)
    critic = name_text(rerun.open(objection.critic))
    origin, term = objection.origin, rerun.open(objection.action)
    site = rerun.site(origin)
    proof = Proof(rerun, [("veto", rerun.open(objection.critic), term)], term)
    own = next((step for step in proof.steps if not step.rule.library), None)
    label = rerun.label(term, action) if action else ""
    return TracedVeto(
        critic,
        action,
        site,
        term,
        label,
        rerun.read(origin),
        tuple(proof.conditions([own] if own else [])),
        behind=own.rule if own and own.rule != site else None,
    )


def recorded_vetoes(cycle: Cycle, rerun: Rerun | None) -> list[TracedVeto]:
    """The cycle's recorded vetoes, each with its rule if there is a rerun."""
    traced = {}
    if rerun:
        for each in rerun.survey.vetoes:
            traced[name_or_text(each.critic), rerun.open(each.action)] = traced_veto(each, rerun)
    return [
        traced.get((v.critic, v.term)) or TracedVeto(v.critic, v.action, None, v.term, action_text(v.action))
        for v in cycle.vetoes
    ]


def veto_lines(heading: str, vetoes: Sequence[TracedVeto]) -> Iterator[str]:
    yield from [heading] * bool(vetoes)
    for veto in vetoes[:_MOST_SHOWN]:
        rejects = "limits what may go with" if veto.outscored else "rejects"
        yield f"  {veto.critic}" + (f" {rejects} {clipped(veto.label, 200)}" if veto.action else "")
        if veto.cause:
            place = f"by {veto.site}  " if veto.site and str(veto.site) != veto.critic else ""
            yield f"    {place}{clipped(veto.cause, 200)}"
        if veto.reads:
            yield f"    which read {', '.join(veto.reads)}"
    if len(vetoes) > _MOST_SHOWN:
        yield f"  and {len(vetoes) - _MOST_SHOWN:,} more, which --format json lists"
