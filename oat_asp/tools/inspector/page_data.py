"""Cycles and propositions in the form that the page reads. Every text in it is printable."""

from __future__ import annotations

from collections import Counter
from typing import Any, TypeAlias

from oat_asp.notation.brief import brief
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, Symbol
from oat_asp.runtime.society.messages import public_id
from oat_asp.stream.record import Cycle
from oat_asp.tools.explain.comparison import BundleComparison, compare_bundles
from oat_asp.tools.explain.formatting import action_text, clipped, score_json, spoken
from oat_asp.tools.explain.links import step
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.scores import rows
from oat_asp.tools.explain.stored_rules import RuleText
from oat_asp.tools.explain.vetoes import recorded_vetoes

PageObject: TypeAlias = dict[str, Any]

_LONGEST = 2000
_MOST_VETOES = 20


def text(words: str) -> str:
    return printable(clipped(words, _LONGEST))


def cycle_data(cycle: Cycle, member: str, rerun: Rerun | None = None) -> PageObject:
    """With a rerun it also has the rule at each step, and the rivals of each action."""
    stakes: Counter[str] = Counter()
    recorded = compare_bundles(cycle, None)
    for part in recorded.chosen.parts:
        stakes[text(f"{part.cell.entity}, {part.cell.horizon}")] += part.hundredths
    vetoes = [
        {
            "critic": text(veto.critic),
            "action": text(action_text(veto.action)) if veto.action else "",
            "cause": text(veto.cause),
            "rule": _site(veto.site),
        }
        for veto in recorded_vetoes(cycle, rerun)[:_MOST_VETOES]
    ]
    places = [place for place, entry in enumerate(cycle.entries) if entry.lifted]
    return {
        "number": cycle.number,
        "time": cycle.time,
        "stamp": cycle.raw.stamp and text(cycle.raw.stamp),
        "score": score_json(cycle.hundredths),
        "stakes": [[cell, score_json(hundredths)] for cell, hundredths in stakes.items()],
        "optimal": cycle.optimal,
        "blocked": cycle.blocked,
        "traced": rerun is not None,
        "nodes": [node_data(cycle, place, member, rerun) for place in places],
        "choice": _choice(recorded) if stakes and not rerun else None,
        "vetoes": vetoes,
        "moreVetoes": len(cycle.vetoes) - len(vetoes),
    }


def node_data(cycle: Cycle, place: int, member: str, rerun: Rerun | None = None) -> PageObject:
    entry = cycle.entries[place]
    proposition = entry.proposition
    site, links = step(cycle, place, rerun)
    data: PageObject = {
        "id": proposition.id,
        "cycle": cycle.number,
        "kind": entry.kind,
        "phase": entry.phase,
        "type": text(proposition.type),
        "text": "the decision" if entry.kind == "decision" else text(brief(proposition)),
        "links": [[text(link.via), link.id] for link in links],
    }
    if site:
        data["rule"] = _site(site)
    action = proposition.get("action")
    if entry.kind == "option" and isinstance(action, Proposition):
        data |= {"text": text(action_text(action, content=False)), "worth": brief(proposition.get("worth"))}
    elif (entry.kind, proposition.type) in (("action", "speak"), ("percept", "speech_act")):
        speech = _speech(proposition, member)
        data |= {"speech": speech, "text": speech.pop("words")}
    alone = proposition.type != "silence" or len(cycle.actions) == 1
    if rerun and entry.kind == "action" and alone:
        data["choice"] = _choice(compare_bundles(cycle, rerun, place))
    return data


def _speech(act: Proposition, member: str) -> PageObject:
    """`message` is the same for a member's speech and for the act that another member heard."""
    said = act.type == "speak"
    party = act.get("to" if said else "speaker")
    other = member if party == Symbol("Self") else party if isinstance(party, str) else brief(party)
    heard = act.get("message")
    return {
        "from": text(member if said else other),
        "to": text(other if said else member),
        "force": text(brief(act.get("type"))) if "type" in act else "",
        "words": text(spoken(act)),
        "message": public_id(member, str(act.id))
        if said
        else heard.name
        if isinstance(heard, Symbol)
        else None,
    }


def _site(site: RuleText | None) -> PageObject | None:
    return {"place": text(str(site)), "text": text(site.text)} if site else None


def _choice(choice: BundleComparison) -> PageObject:
    columns = choice.columns
    return {
        "columns": [
            {
                "name": name,
                "text": text(bundle.text),
                "score": score_json(bundle.hundredths),
                "vetoed": name == "silence" and not choice.silence_allowed,
            }
            for name, bundle in columns.items()
        ],
        "rows": [
            {
                "text": text(row.text),
                "points": [None if each is None else score_json(each) for each in row.hundredths],
                "rule": _site(row.site),
                "part": row.is_part,
            }
            for row in rows(list(columns.values()))
        ],
    }
