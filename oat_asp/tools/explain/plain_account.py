"""The account that leads every answer to "why": a few plain sentences, in the author's terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from oat_asp.asp.terms import ANY
from oat_asp.solver.vocabulary import offers_of
from oat_asp.solver.whynot import calls
from oat_asp.stream.record import Cycle, Effect
from oat_asp.tools.explain.comparison import BundleComparison, overtaking_weight, tie_break
from oat_asp.tools.explain.failed_rules import nearest_rules, unmet_worth
from oat_asp.tools.explain.formatting import name_text
from oat_asp.tools.explain.links import NOT_ACTING, score_atom, stated_links
from oat_asp.tools.explain.plain_words import PlainWords
from oat_asp.tools.explain.proof import Proof
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.scores import ScoredBundle, ScorePart
from oat_asp.tools.explain.sentences import (
    ONLY_FACTS,
    Sentence,
    amount,
    cause,
    ended,
    grounds,
    instead_of,
    only_in,
    other_rules,
    reasons,
    stakes,
    unmet,
    veto_reason,
    weight_change,
    worth,
)
from oat_asp.tools.explain.vetoes import TracedVeto

_MOST_VETOES = 3
_ANY_SPEECH = ("speak", ANY, ANY, ANY, ANY)


def main_action(cycle: Cycle, place: int) -> int:
    """The entry whose account answers a question about this one.

    A decision, or silence, is accounted for by the first thing done, if anything was.
    """
    entry = cycle.entries[place]
    if entry.kind != "decision" and (entry.kind, entry.proposition.type) != ("action", "silence"):
        return place
    actions = [n for n, each in enumerate(cycle.entries) if each.kind == "action"]
    return next((n for n in actions if cycle.entries[n].proposition.type != "silence"), [*actions, place][0])


class Account:
    """Tells why an entry is in its cycle. Without a `rerun` it tells what the record alone shows."""

    def __init__(self, words: PlainWords, cycle: Cycle, place: int, rerun: Rerun | None) -> None:
        self.stream, self.cycle, self.place, self.rerun = words.stream, cycle, place, rerun
        self.entry, self.words = cycle.entries[place], words

    def sentences(self, comparison: BundleComparison) -> list[Sentence]:
        """`comparison` weighs the cycle's choice against the rivals of this entry."""
        if self.cycle.blocked and self.entry.kind == "decision":
            done = Sentence("done", "I did nothing, because critics vetoed every option, even silence.")
            return [done, *(veto_reason(each, self.words) for each in comparison.vetoes[:_MOST_VETOES])]
        if self.entry.kind == "action" and self.entry.proposition.type == "silence":
            return list(self._silence(comparison))
        proof = self._proof(comparison)
        ids = [link.id for link in stated_links(self.cycle, self.place)]
        told = [
            Sentence("done", ended(self.words.event(self.entry))),
            *(reasons(proof, self.words, ids) if proof else ()),
        ]
        told += self._unvalued(comparison) if self.entry.kind == "action" else ()
        if proof:
            steps = [*(step for group in proof.reasons() for step in group), *proof.steps[:1]]
            ids += [id for step in steps for id in proof.rerun.read(step.origin)]
        told += grounds(self.stream, ids, self.cycle, self.place, self.words)
        told += self._scores(comparison) if self.entry.kind == "action" else ()
        if self.entry.kind == "action" and not any(map(calls.speaks_aloud, comparison.chosen.sheet.actions)):
            told += self._why_silent(comparison, "silence")
        return [*told, *(other_rules(proof, told) if proof else ())]

    def _proof(self, comparison: BundleComparison) -> Proof | None:
        entry, rerun = self.entry, self.rerun
        if not rerun or not rerun.atoms(self.place):
            return None
        motives = [part for part in self._own_parts(comparison.chosen) if part.hundredths > 0]
        motives += self._spared(comparison) if entry.kind == "action" else []
        motives.sort(key=lambda part: -abs(part.hundredths))
        effects = [score_atom(part.key) for part in motives if isinstance(part.key, Effect)]
        return Proof(
            rerun, [*rerun.atoms(self.place), *effects], None if entry.kind == "derived" else entry.term
        )

    def _own_parts(self, bundle: ScoredBundle) -> list[ScorePart]:
        return [p for p in bundle.parts if isinstance(p.key, Effect) and p.key.action == self.entry.term]

    def _spared(self, comparison: BundleComparison) -> list[ScorePart]:
        """The costs of not acting, and the guardrails, that this action avoided."""
        rival = comparison.silence if len(comparison.chosen.actions) == 1 else comparison.runner_up
        parts = only_in(rival, comparison.chosen) if rival else []
        return [part for part in parts if part.hundredths < 0 and _is_passive(part)]

    def _scores(self, comparison: BundleComparison) -> Iterator[Sentence]:
        speech = self.entry.proposition.type == "speak"
        spared = stakes(self._spared(comparison))
        avoided = f" {'Silence' if speech else 'Not doing it'} would have cost {spared}." * bool(spared)
        yield Sentence("worth", worth(self._own_parts(comparison.chosen)) + avoided)
        yield from self._rival(comparison, comparison.runner_up, comparison.barred[:1])

    def _rival(
        self, comparison: BundleComparison, rival: ScoredBundle | None, vetoes: list[TracedVeto]
    ) -> Iterator[Sentence]:
        """What came second, what was vetoed, and what would have changed the choice."""
        chosen, silence = comparison.chosen, comparison.silence
        instead = instead_of(rival, chosen, self.words) if rival else ""
        if rival and instead:
            text = (
                f"Next best was to {instead}, which {_margin(chosen, rival)}.{self._lost_on(chosen, rival)}"
            )
            if silence and comparison.silence_allowed and instead_of(chosen, None, self.words):
                text += f" Doing and saying nothing {_margin(chosen, silence)}."
            yield Sentence("rival", text)
        elif rival:
            without = f"The same without {'saying' if self.entry.proposition.type == 'speak' else 'doing'} it"
            yield Sentence(
                "rival",
                f"{without if instead_of(rival, None, self.words) else 'Silence'} {_margin(chosen, rival)}.",
            )
        if not self.cycle.optimal:
            yield Sentence("rival", "The search ran out of time, so this was not proved best.")
        yield from (veto_reason(each, self.words) for each in vetoes)
        if rival and (change := overtaking_weight(chosen, rival)):
            yield weight_change(
                change, "it would have been better " + (f"to {instead}" if instead else "not to")
            )
        elif rival and chosen.hundredths > rival.hundredths:
            yield ONLY_FACTS

    def _lost_on(self, chosen: ScoredBundle, rival: ScoredBundle) -> str:
        """The cause on which the rival fell furthest behind, with what gave it less there."""
        behind: Counter[str] = Counter()
        for sign, bundle in ((1, chosen), (-1, rival)):
            for part in bundle.parts:
                behind[cause(part)] += sign * part.hundredths
        name, lost = max(behind.items(), key=lambda each: each[1], default=("", 0))
        theirs = next((part for part in only_in(rival, chosen) if cause(part) == name), None)
        if lost <= 0 or not theirs or chosen.hundredths <= rival.hundredths:
            return ""
        ours = self._conditions(next((part for part in only_in(chosen, rival) if cause(part) == name), None))
        met = self._conditions(theirs)
        differing = "; ".join([each for each in met if each not in ours][:2])
        if differing and (contrast := [each for each in ours if each not in met]):
            differing += f", while {contrast[0]}"
        place = f" ({theirs.site})" if theirs.site and not theirs.site.library else ""
        return " " + ended(f"It lost most on {name}{place}" + f", since {differing}" * bool(differing))

    def _conditions(self, part: ScorePart | None) -> list[str]:
        """What met the author's rule for this part of a score."""
        if not (self.rerun and part and isinstance(part.key, Effect) and part.site and not part.site.library):
            return []
        proof = Proof(self.rerun, [score_atom(part.key)], part.key.action)
        return proof.conditions(proof.steps[:1])

    def _unvalued(self, comparison: BundleComparison) -> Iterator[Sentence]:
        """For an action that served only the agent, the missing fact that left a like option worthless."""
        rerun, term = self.rerun, self.entry.term
        served = {part.cell.entity for part in self._own_parts(comparison.chosen) if part.hundredths > 0}
        if rerun is None or served - {"Self"} or self.entry.proposition.type != "speak":
            return
        valued = {atom[1] for atom in rerun.survey.origins if atom[0] == "effect"}
        alike = [each for each in rerun.options if each not in valued and rerun.open(each)[:2] == term[:2]]
        for rule in unmet_worth(rerun, [each for each in alike if rerun.open(each) != term][:_MOST_VETOES])[
            :1
        ]:
            option, last = self.words.action(rerun.action(rule.wanted[1])), rule.deepest
            yield Sentence(
                "reason",
                f"To {option} was worth nothing, since {last.plain_cause or last.cause} ({last.site}).",
                last.site,
            )

    def _why_silent(self, comparison: BundleComparison, kind: str) -> Iterator[Sentence]:
        """The speech on offer was outscored or vetoed, or there was none."""
        options = [entry.term for entry in self.cycle.entries if entry.kind == "option"]
        if comparison.speech or (not self.rerun and any(map(calls.speaks_aloud, options))):
            yield Sentence(kind, "I said nothing, because silence outscored all that I could have said.")
        elif any(calls.speaks_aloud(each.term) for each in comparison.barred):
            yield Sentence(kind, "I said nothing, because what I could have said was vetoed.")
        else:
            yield Sentence(kind, "I said nothing, because I had nothing to say: no rule offered any speech.")
            nearest = nearest_rules(self.rerun, offers_of(_ANY_SPEECH)) if self.rerun else []
            own = [each for each in nearest if not each.deepest.site.library]
            yield from (unmet("My nearest rule for speech", each) for each in own[:1])

    def _silence(self, comparison: BundleComparison) -> Iterator[Sentence]:
        chosen, rival = comparison.chosen, comparison.speech or comparison.runner_up
        vetoes = [each for each in comparison.barred if each.action and each.action.type != "silence"]
        yield from self._why_silent(comparison, "done")
        if rival:
            yield Sentence(
                "worth", worth(only_in(rival, chosen), f"To {instead_of(rival, chosen, self.words)} would")
            )
        if rival and only_in(chosen, rival):
            yield Sentence("worth", worth(only_in(chosen, rival), "Keeping quiet"))
        yield from self._rival(comparison, rival, vetoes[:_MOST_VETOES])


def _margin(chosen: ScoredBundle, rival: ScoredBundle) -> str:
    lead = chosen.hundredths - rival.hundredths
    if lead == 0:
        return f"was worth the same: {tie_break(chosen, rival)}"
    return f"was worth {amount(abs(lead))} {'less' if lead > 0 else 'more'}"


def _is_passive(part: ScorePart) -> bool:
    return not isinstance(part.key, Effect) or name_text(part.key.action).partition("(")[0] in NOT_ACTING
