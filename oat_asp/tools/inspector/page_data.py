"""Cycles and propositions in the form that the page reads. Every text in it is printable."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, TypeAlias

from oat_asp.conversations.records import name
from oat_asp.notation.brief import brief
from oat_asp.notation.safe import printable
from oat_asp.notation.values import SELF, Proposition
from oat_asp.runtime.society.messages import public_id
from oat_asp.stream.record import Cycle
from oat_asp.tools.explain.account import account_of
from oat_asp.tools.explain.comparison import BundleComparison, compare_bundles
from oat_asp.tools.explain.formatting import action_text, clipped, score_json, spoken
from oat_asp.tools.explain.links import step
from oat_asp.tools.explain.plain_account import main_action
from oat_asp.tools.explain.rerun import Rerun, Reruns
from oat_asp.tools.explain.scores import rows
from oat_asp.tools.explain.stored_rules import RuleText

PageObject: TypeAlias = dict[str, Any]

SPEECH_TYPES = ("speak", "speech_act", "overheard")
_LONGEST = 2000
_MOST_VETOES = 20


def text(words: str) -> str:
    return printable(clipped(words, _LONGEST))


class PageData:
    """Puts one member's cycles into the page's form."""

    def __init__(self, name: str, reruns: Reruns) -> None:
        self.name, self.reruns, self.stream = name, reruns, reruns.stream

    def cycle(self, cycle: Cycle, rerun: Rerun | None = None) -> PageObject:
        """With a rerun it also has the rule at each step."""
        recorded = compare_bundles(cycle, None)
        stakes: Counter[str] = Counter()
        for part in recorded.chosen.parts:
            stakes[text(f"{part.cell.entity}, {part.cell.horizon}")] += part.hundredths
        nodes = [self.node(cycle, place, rerun) for place, entry in enumerate(cycle.entries) if entry.lifted]
        return {
            "number": cycle.number,
            "time": cycle.time,
            "stamp": cycle.raw.stamp and text(cycle.raw.stamp),
            "score": score_json(cycle.hundredths),
            "stakes": [[cell, score_json(hundredths)] for cell, hundredths in stakes.items()],
            "blocked": cycle.blocked,
            "traced": rerun is not None,
            "speaks": any("speech" in node for node in nodes),
            "nodes": nodes,
            "choice": _choice(recorded) if stakes else None,
            **_vetoes(recorded),
        }

    def explained(self, cycle: Cycle, rerun: Rerun | None, places: Sequence[int] = ()) -> PageObject:
        """The cycle with the account of each action, and of the entries at these places."""
        data = self.cycle(cycle, rerun)
        nodes = {node["id"]: node for node in data["nodes"]}
        decided = [n for n, entry in enumerate(cycle.entries) if entry.kind in ("action", "decision")]
        for place in dict.fromkeys(main_action(cycle, each) for each in (*decided, *places)):
            account, choice = account_of(self.reruns, cycle, place, rerun)
            node = nodes[cycle.entries[place].proposition.id]
            node["account"] = [
                {"kind": each.kind, "text": text(each.text), "rule": _site(each.rule)} for each in account
            ]
            if rerun and place in decided:
                node["choice"] = _choice(choice)
                data |= _vetoes(choice)
        return data

    def node(self, cycle: Cycle, place: int, rerun: Rerun | None = None) -> PageObject:
        entry = cycle.entries[place]
        proposition = entry.proposition
        site, links = step(cycle, place, rerun)
        words = rerun.words if rerun else self.reruns.recorded_words(cycle)
        gist = "the decision" if entry.kind == "decision" else words.gist(entry)
        data: PageObject = {
            "id": proposition.id,
            "cycle": cycle.number,
            "kind": entry.kind,
            "phase": entry.phase,
            "type": text(proposition.type),
            "text": text(gist or brief(proposition)),
            "links": [[text(link.via), link.id] for link in links],
        }
        if site:
            data["rule"] = _site(site)
        action = proposition.get("action")
        if entry.kind == "option" and isinstance(action, Proposition):
            data |= {
                "text": text(action_text(action, content=False)),
                "worth": brief(proposition.get("worth")),
            }
        elif proposition.type in SPEECH_TYPES and entry.kind == (
            "action" if proposition.type == "speak" else "percept"
        ):
            speech = _speech(proposition, self.name)
            data |= {"speech": speech, "text": speech.pop("words")}
        return data


def _vetoes(choice: BundleComparison) -> PageObject:
    """An action that some bundle could have held was outscored, and is not listed."""
    shown = [
        {
            "critic": text(veto.critic),
            "action": text(veto.label),
            "cause": text(veto.cause),
            "rule": _site(veto.site),
        }
        for veto in choice.barred[:_MOST_VETOES]
    ]
    return {"vetoes": shown, "moreVetoes": len(choice.barred) - len(shown)}


def _speech(act: Proposition, member: str) -> PageObject:
    """`message` is the same for a member's speech and for the act that another member heard."""
    said = act.type == "speak"
    party = act.get("to" if said else "speaker")
    other = member if party == SELF else name(party)
    heard = act.get("message")
    return {
        "from": text(member if said else other),
        "to": text(other if said else name(act.get("hearer")) if "hearer" in act else member),
        "force": text(brief(act.get("type"))) if "type" in act else "",
        "words": text(spoken(act)),
        "message": public_id(member, str(act.id)) if said else heard and name(heard),
    }


def _site(site: RuleText | None) -> PageObject | None:
    return {"place": text(str(site)), "text": text(site.text), "code": text(site.code)} if site else None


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
