"""The sentences of an account, and those of them that tell rules, grounds, scores and vetoes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from attrs import frozen

from oat_asp.asp.terms import name_of, subterms
from oat_asp.notation.safe import printable
from oat_asp.solver.whynot.findings import Flip
from oat_asp.stream.record import Cycle, Effect, Entry, points
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.clauses import spaced
from oat_asp.tools.explain.failed_rules import FailedRule
from oat_asp.tools.explain.formatting import clipped, listed, name_text, safe
from oat_asp.tools.explain.links import reached
from oat_asp.tools.explain.plain_words import PlainWords
from oat_asp.tools.explain.proof import Proof, ProofStep
from oat_asp.tools.explain.scores import ScoredBundle, ScorePart
from oat_asp.tools.explain.stored_rules import RuleText, site_json
from oat_asp.tools.explain.vetoes import TracedVeto

_LONGEST = 900
_MOST_PREMISES = 4
_MOST_EXCLUDED = 2
_MOST_PARTS = 4
_MOST_GROUNDS = 3
_MOST_PLACES = 16
_MOST_SEARCHED = 1000


@frozen
class Sentence:
    """Text that names `ids`. Its `kind` is done, reason, grounds, worth, rival, change, silence or rules."""

    kind: str
    text: str
    rule: RuleText | None = None
    ids: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "text": self.text, "rule": site_json(self.rule), "ids": list(self.ids)}


ONLY_FACTS = Sentence(
    "change", "No change of one attachment weight flips the choice; only other facts would."
)


class Explanation(ABC):
    """An account, and the details that follow it. `lines` is for a terminal, and `to_json` for a program."""

    account: list[Sentence]

    @abstractmethod
    def details(self) -> Iterable[Iterable[str]]:
        """Paragraphs, of which the empty ones are left out."""

    def to_json(self) -> dict[str, Any]:
        return {"account": [sentence.to_json() for sentence in self.account]}

    def lines(self) -> list[str]:
        paragraphs = filter(None, map(safe, self.details()))
        return [*account_lines(self.account), *(line for each in paragraphs for line in ("", *each))]

    def __str__(self) -> str:
        return "\n".join(self.lines())


def account_lines(account: Sequence[Sentence]) -> list[str]:
    """The account for a terminal: what was done at the margin, and the rest indented below it."""
    return ["  " * (each.kind != "done") + printable(clipped(each.text, _LONGEST)) for each in account]


def amount(hundredths: int) -> str:
    return f"{points(hundredths):,}"


def ended(text: str) -> str:
    """The text with a full stop, unless it already ends a sentence."""
    return text if text.rstrip('"').endswith((".", "?", "!", "…")) else f"{text}."


def cited(rule: RuleText) -> str:
    """What a rule says, with its place: the comment above it, or else its own text."""
    words = rule.sentence or clipped(rule.code, 200)
    return f"{words.removesuffix('.')} ({rule})."


def reasons(proof: Proof, words: PlainWords, about: Sequence[str]) -> Iterator[Sentence]:
    """For each rule that holds the reason: what it says, what met it here, and what it excluded.

    What the action was `about` stands in where a library's rule was met by bookkeeping alone.
    """
    told: set[str] = {""}
    for n, group in enumerate(proof.reasons()):
        own = [step for step in group if not step.rule.library]
        clauses = proof.conditions(own or group[:1], terse=bool(group[0].rule.sentence))
        fresh = [each for each in clauses if each not in told][:_MOST_PREMISES]
        fresh = fresh or ([] if n or own else words.phrased(about))
        told.update(fresh)
        rule = group[0].rule
        whose = "a library's rule" if rule.library else "my rule"
        lead = f"{'Behind it is also' if n else 'The reason is'} {whose}"
        here = "; ".join(fresh)
        if rule.sentence or not fresh:
            parts = [f"{lead}: {cited(rule)}", *[ended(f"Here, {here}")] * bool(fresh)]
        else:
            gave = proof.conclusion(group[0])
            parts = [
                ended(
                    f"{lead} ({rule}), " + (f"by which {gave}, since {here}" if gave else f"for which {here}")
                )
            ]
        parts += [*dict.fromkeys(text for step in own for text in _exclusions(step, proof, words))][
            :_MOST_EXCLUDED
        ]
        if fresh or not n or (rule.sentence and group[0].atom[0] != "effect"):
            yield Sentence("reason", " ".join(parts), rule)


def _exclusions(step: ProofStep, proof: Proof, words: PlainWords) -> Iterator[str]:
    for head, obstacle in step.origin.excluded:
        same = words.arguments(step.atom)
        others = words.arguments(proof.rerun.open(head))
        differing = [each for each in others if each and each not in same and not each.isdigit()]
        obstructed = words.premise(proof.rerun.open_premise(obstacle))
        names = {name_of(part) for part in subterms(head) if type(part) is tuple}
        if obstructed and differing and not names & {"speak", "effect", "about"}:
            yield ended(f"It did not apply to {', '.join(differing)}, since {obstructed}")


def other_rules(proof: Proof, told: Sequence[Sentence]) -> Iterator[Sentence]:
    """The places of the author's rules that took part and that no sentence has named."""
    rest = [rule for rule in proof.authors_rules() if not any(f"{rule})" in each.text for each in told)]
    files = [
        f"{file}:{', '.join(str(rule.line) for rule in rules)}"
        for file, rules in groupby(rest[:_MOST_PLACES], key=lambda rule: rule.file)
    ]
    more = f", and {len(rest) - _MOST_PLACES} more" * (len(rest) > _MOST_PLACES)
    if files:
        yield Sentence("rules", f"Also used: {'; '.join(files)}{more}.")


def grounds(
    stream: Stream, ids: Iterable[str], cycle: Cycle, place: int, words: PlainWords
) -> Iterator[Sentence]:
    """The latest things heard, perceived or done that an entry's `ids` go back to, oldest first.

    If they are all from earlier cycles, what was said just before the entry is told too.
    """
    own = cycle.entries[place].proposition.id
    chain = islice(reached(stream, ids, {own}), _MOST_SEARCHED)
    events = [(found, n) for found, n in chain if _is_event(found.entries[n])]
    events.sort(key=lambda found: (found[0].number, found[1]))
    outside = [found for found in events if found[0].entries[found[1]].kind == "percept"]
    latest = events[-_MOST_GROUNDS:]
    if outside and outside[-1] not in latest:
        latest[0] = outside[-1]
    if not latest:
        return
    yield _events(f"It rested on this{', among other things' * (len(events) > len(latest))}.", latest, words)
    is_old = latest[-1][0].number < cycle.number
    heard = [
        (cycle, n) for n, entry in enumerate(cycle.entries) if _is_speech(entry) and entry.kind == "percept"
    ]
    if is_old and not heard and (before := stream.cycle(cycle.number - 1)):
        heard = [(before, n) for n, entry in enumerate(before.entries) if _is_speech(entry)]
    if is_old and (since := [found for found in heard if found not in events][-2:]):
        yield _events("This came just before it.", since, words)


def _is_speech(entry: Entry) -> bool:
    return entry.lifted and entry.proposition.type in ("speak", "speech_act")


def _is_event(entry: Entry) -> bool:
    return entry.kind in ("percept", "action") or entry.proposition.type == "action_result"


def _events(lead: str, events: Sequence[tuple[Cycle, int]], words: PlainWords) -> Sentence:
    texts = dict.fromkeys(
        ended(f"In cycle {cycle.number}, {words.event(cycle.entries[n])}") for cycle, n in events
    )
    return Sentence(
        "grounds", " ".join([lead, *texts]), ids=tuple(cycle.handle(n).label for cycle, n in events)
    )


def stakes(parts: Sequence[ScorePart]) -> str:
    """Parts of a score by entity, largest first, as in `4,000 to Ann (relief, a.lp:3)`, without signs."""
    by_entity: dict[str, list[ScorePart]] = defaultdict(list)
    for part in sorted(parts, key=lambda part: -abs(part.hundredths)):
        by_entity[part.cell.entity].append(part)
    texts = []
    for entity, own in list(by_entity.items())[:_MOST_PARTS]:
        causes = "; ".join(dict.fromkeys(map(_placed_cause, own[:_MOST_PARTS])))
        total = amount(abs(sum(part.hundredths for part in own)))
        texts.append(f"{total} to {'me' if entity == 'Self' else entity} ({causes})")
    return listed([*texts, *["more to others"] * (len(by_entity) > _MOST_PARTS)])


def cause(part: ScorePart) -> str:
    """What a part of a score is for."""
    if isinstance(part.key, Effect):
        because = part.key.because
        name = spaced(because[0]) if type(because) is tuple and because[0] else name_text(because)
    else:
        name = "a guardrail"
    future = f" if {part.cell.future}" if part.cell.future else ""
    return name + future


def _placed_cause(part: ScorePart) -> str:
    return cause(part) + (f", {part.site}" if part.site and not part.site.library else "")


def worth(parts: Sequence[ScorePart], subject: str = "It") -> str:
    """A sentence on the gains and costs among these parts. A `subject` in "would" did not come about."""
    gains = stakes([part for part in parts if part.hundredths > 0])
    costs = stakes([part for part in parts if part.hundredths < 0])
    be, have = ("have been", "have had") if subject.endswith(" would") else ("was", "had")
    if gains:
        return f"{subject} {be} worth {gains}" + (f", at a cost of {costs}." if costs else ".")
    return f"{subject} {have} a cost of {costs}." if costs else f"{subject} {have} no worth of its own."


def instead_of(bundle: ScoredBundle, other: ScoredBundle | None, words: PlainWords) -> str:
    """What one bundle does that the other does not, in words."""
    shared = other.sheet.actions if other else ()
    own = [
        each for term, each in zip(bundle.sheet.actions, bundle.actions, strict=True) if term not in shared
    ]
    return listed(words.action(each) for each in own if each.type != "silence")


def only_in(bundle: ScoredBundle, other: ScoredBundle) -> list[ScorePart]:
    """The parts of one bundle's score that the other lacks."""
    shared = {part.key for part in other.parts}
    return [part for part in bundle.parts if part.key not in shared]


def weight_change(change: Flip, outcome: str) -> Sentence:
    whom = "myself" if change.entity == "Self" else name_text(change.entity)
    attachment = f"my attachment to {whom} (horizon: {name_text(change.horizon)})"
    return Sentence(
        "change", f"Had {attachment} been {change.changed} instead of {change.weight}, {outcome}."
    )


def unmet(lead: str, nearest: FailedRule) -> Sentence:
    """What the deepest rule on the way to a missing atom needed."""
    rule = nearest.deepest
    needs = f"It needs {rule.literal}, but" if rule.literal else "But"
    return Sentence("reason", f"{lead}: {cited(rule.site)} {ended(f'{needs} {rule.cause}')}", rule.site)


def veto_reason(veto: TracedVeto, words: PlainWords) -> Sentence:
    named = "A constraint" if veto.site and str(veto.site) == veto.critic else f"The critic {veto.critic}"
    what = f"the option to {words.action(veto.action)}" if veto.action else "it"
    because = f", because {listed(veto.conditions[:_MOST_PREMISES])}" * bool(veto.conditions)
    says = (
        f" The rule says: {cited(veto.site)}" if veto.site else f" That is, {veto.cause}." * bool(veto.cause)
    )
    behind = f" Behind it is my rule: {cited(veto.behind)}" if veto.behind else ""
    return Sentence(
        "reason",
        ended(f"{named} vetoed {what}{because}") + says + behind,
        veto.behind or veto.site,
        veto.reads,
    )
