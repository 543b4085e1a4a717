"""Why not: an action was never a candidate, or was vetoed, or was outscored."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from attrs import define, evolve, field

from oat_asp.asp.terms import ANY, IDLE, Term, name_of, signature, subterms, unify
from oat_asp.notation.values import Proposition, to_json
from oat_asp.solver.vocabulary import is_matter, offers_of
from oat_asp.solver.whynot import calls
from oat_asp.solver.whynot.findings import Contest, Flip, KnownNames
from oat_asp.spelling import suggestion
from oat_asp.stream.record import Cycle, Handle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.comparison import tie_break
from oat_asp.tools.explain.failed_rules import FailedRule, nearest_rules, unmet_worth
from oat_asp.tools.explain.finding import find_cycle
from oat_asp.tools.explain.formatting import (
    clipped,
    name_text,
    proposition_text,
    score_json,
    score_text,
    term_text,
)
from oat_asp.tools.explain.pattern_terms import PatternTerms
from oat_asp.tools.explain.plain_words import PlainWords
from oat_asp.tools.explain.rerun import Rerun, Reruns
from oat_asp.tools.explain.scores import (
    ScoredBundle,
    bundle_lines,
    recorded_bundle,
    rival_bundle,
    table,
)
from oat_asp.tools.explain.sentences import (
    ONLY_FACTS,
    Explanation,
    Sentence,
    cited,
    ended,
    instead_of,
    only_in,
    stakes,
    unmet,
    veto_reason,
    weight_change,
    worth,
)
from oat_asp.tools.explain.vetoes import TracedVeto, traced_veto, veto_lines
from oat_asp.tools.patterns import parse_pattern

# How long the search for the smallest change of weight, or the smallest set of critics, may go on.
SEARCH_SECONDS = 10.0
_LISTED = 8
_NEAREST = 3
_PURPOSE = {"vetoed": " that could have grounded it", "outscored": " that could have given it worth"}


@define
class WhyNot(Explanation):
    """The answer to "why not". `verdict` is done, never_candidate, vetoed or outscored.

    `best` is the best bundle with the action, with every critic waived if it was vetoed. `critics` is the
    smallest set that rules the action out, and `vetoes` are those of single options that match.
    """

    cycle: Cycle
    asked: str
    verdict: str
    chosen: ScoredBundle
    matches: list[Proposition] = field(factory=list)
    best: ScoredBundle | None = None
    change: Flip | None = None
    changed_choice: ScoredBundle | None = None
    critics: list[TracedVeto] = field(factory=list)
    vetoes: list[TracedVeto] = field(factory=list)
    nearest: list[FailedRule] = field(factory=list)
    exhaustive: bool = True
    notes: list[str] = field(factory=list)
    obstacles: list[Sentence] = field(factory=list)
    account: list[Sentence] = field(factory=list)

    @property
    def margin(self) -> int | None:
        """By how many hundredths the chosen bundle is ahead."""
        return self.chosen.hundredths - self.best.hundredths if self.best and self.chosen.actions else None

    def tell(self, words: PlainWords) -> list[Sentence]:
        """The verdict and its reasons, in plain sentences."""
        told = [
            Sentence(
                "done", f"In cycle {self.cycle.number}, {clipped(self.asked, 200)} was {self._verdict()}."
            )
        ]
        if self.verdict == "vetoed":
            told += [veto_reason(each, words) for each in (self.vetoes or self.critics)[:_NEAREST]]
        told += self.obstacles
        for n, each in enumerate({each.deepest.site: each for each in self.nearest}.values()):
            told.append(
                unmet("Another rule" if n else f"The nearest rule{_PURPOSE.get(self.verdict, '')}", each)
            )
        if self.best and self.verdict == "outscored":
            told.append(Sentence("worth", worth(only_in(self.best, self.chosen), "It would")))
        if self.verdict != "done":
            done = instead_of(self.chosen, None, words)
            gains = (
                stakes([p for p in only_in(self.chosen, self.best) if p.hundredths > 0]) if self.best else ""
            )
            text = f"I chose to {done or 'do and say nothing'}" + f", which was worth {gains}" * bool(gains)
            told.append(Sentence("rival", ended(text)))
        return [*told, self._flip()] if self.verdict == "outscored" else told

    def _verdict(self) -> str:
        margin = self.margin or 0
        if self.verdict != "outscored" or not self.best:
            return "never a candidate" if self.verdict == "never_candidate" else self.verdict
        if margin > 0:
            return f"outscored by {score_text(margin)}"
        if self.cycle.optimal:
            return f"outscored by 0: {tie_break(self.chosen, self.best)}"
        return "not reached before the search ran out of time"

    def details(self) -> Iterator[Iterable[str]]:
        if self.verdict == "done":
            yield [f"  {each.id or ''}  {proposition_text(each)}" for each in self.matches]
            return
        ahead = ", it would have won" * ((self.margin or 0) < 0)
        remark = f"with no critics{ahead}" if self.verdict == "vetoed" else ""
        yield bundle_lines(
            [("chosen", self.chosen, ""), *([("with it", self.best, remark)] if self.best else [])]
        )
        if self.best and self.verdict == "outscored":
            yield table({"chosen": self.chosen, "with it": self.best})
            yield veto_lines("It is allowed only in some bundles", self.vetoes)
        elif len(self.critics) > 1:
            fewest = "The smallest set" if self.exhaustive else "A set, none of which can be spared,"
            yield veto_lines(f"{fewest} of critics that together rule it out", self.critics)
        else:
            yield veto_lines("Vetoes", self.vetoes or self.critics)
        grounding = _PURPOSE.get(self.verdict, "")
        for n, each in enumerate(self.nearest):
            yield ["Another way stops at" if n else f"The nearest rule{grounding}", *each.lines(whole=not n)]
        yield self.notes

    def _flip(self) -> Sentence:
        if self.change:
            smallest = (
                "smallest change of one weight" if self.exhaustive else "smallest that was found in time"
            )
            return weight_change(self.change, f"I would have done it; that is the {smallest}")
        if (self.margin or 0) < 0:
            return Sentence("change", "With a longer budget in settings.toml, I would have done it.")
        return (
            ONLY_FACTS
            if self.exhaustive
            else Sentence("change", "No weight that flips it was found in time.")
        )

    def to_json(self) -> dict[str, Any]:
        change = self.change
        return {
            "cycle": self.cycle.number,
            "action": self.asked,
            "verdict": self.verdict,
            **super().to_json(),
            "matches": [to_json(each) for each in self.matches],
            "chosen": self.chosen.to_json(),
            "best": self.best and self.best.to_json(),
            "margin": None if self.margin is None else score_json(self.margin),
            "flip": change
            and {
                "entity": name_text(change.entity),
                "horizon": name_text(change.horizon),
                "from": change.weight,
                "to": change.changed,
                "chosen": self.changed_choice and self.changed_choice.to_json(),
            },
            "critics": [each.to_json() for each in self.critics],
            "vetoes": [each.to_json() for each in self.vetoes],
            "nearest": [each.to_json() for each in self.nearest],
            "exhaustive": self.exhaustive,
            "notes": self.notes,
        }


def why_not(
    stream: Stream,
    cycle: int | str,
    action: str,
    where: Callable[[Proposition], bool] | None = None,
    seconds: float = SEARCH_SECONDS,
    full: bool = False,
) -> WhyNot:
    """Explains why no action like the pattern `action` was done. Raises Fault if it cannot be read.

    `where` narrows the options that match, and `full` opens the libraries' steps.
    """
    record = find_cycle(stream, cycle)
    reruns = Reruns(stream, full)
    rerun = Rerun(stream, record, reruns.stored_rules[record.revision])
    terms = PatternTerms(rerun)
    patterns = terms.readings(parse_pattern(action.strip().removesuffix(".")))
    fitting = [option for option in rerun.options if any(unify(pattern, option) for pattern in patterns)]
    done = dict(zip(rerun.chosen, record.actions, strict=True))
    matches = {term: done.get(term) or rerun.action(term) for term in fitting}
    matches = {term: each for term, each in matches.items() if where is None or where(each)}
    asked = term_text(rerun.open(patterns[0])) if len(patterns) == 1 and "(" in action else action.strip()
    answer = WhyNot(record, asked, "never_candidate", recorded_bundle(record, rerun), list(matches.values()))
    if not matches:
        _explain_absence(answer, rerun, patterns, fitting, terms.names)
        answer.obstacles = list(islice(_obstacles(reruns, rerun, patterns), _NEAREST))
    elif (contest := rerun.ask(calls.contest, rerun.chosen, list(matches), seconds, seconds=seconds)).done:
        answer.verdict = "done"
        answer.matches = [each for term, each in matches.items() if term in done] or answer.matches
    else:
        _explain_loss(answer, rerun, contest, list(matches))
    answer.account = answer.tell(rerun.words)
    return answer


def _explain_loss(answer: WhyNot, rerun: Rerun, contest: Contest, matches: list[Term]) -> None:
    if contest.sheet is None:
        answer.notes.append("It was an option, but no bundle has room for it: see subordinate_limit/1.")
        return
    vetoes = [each for each in rerun.survey.vetoes if each.action in matches]
    answer.verdict = "vetoed" if contest.minimal_critics else "outscored"
    answer.best, answer.exhaustive = rival_bundle(contest.sheet, rerun), contest.exhaustive
    answer.critics = [traced_veto(each, rerun) for each in contest.minimal_critics]
    answer.vetoes = [
        evolve(traced_veto(each, rerun), outscored=not contest.minimal_critics) for each in vetoes
    ]
    if (flip := contest.flip) and (answer.margin or 0) >= 0:
        answer.change = flip._replace(entity=rerun.open(flip.entity), horizon=rerun.open(flip.horizon))
        answer.changed_choice = rival_bundle(flip.sheet, rerun)
    if not contest.minimal_critics and not any(
        part.hundredths > 0 for part in only_in(answer.best, answer.chosen)
    ):
        answer.nearest = unmet_worth(rerun, matches[:_NEAREST])[:1]
    if contest.minimal_critics and (
        ungrounded := [each.action for each in vetoes if each.action and each.critic == ("ungrounded",)]
    ):
        answer.nearest = nearest_rules(rerun, [("about", ungrounded[0], ANY)])[:1]


def _explain_absence(
    answer: WhyNot, rerun: Rerun, patterns: list[Term], fitting: list[Term], lexicon: KnownNames
) -> None:
    nearest = nearest_rules(rerun, [atom for each in patterns for atom in offers_of(each)])
    answer.nearest = [each for n, each in enumerate(nearest) if not (n and each.deepest.site.library)][
        :_NEAREST
    ]
    for atom in rerun.survey.origins:
        if atom[0] == "subordinate" and len(atom) == 3 and any(unify(each, atom[1]) for each in patterns):
            action, primary = (rerun.label(rerun.open(part), rerun.action(part)) for part in atom[1:])
            if atom[1] not in fitting and len(answer.notes) < _NEAREST:
                site = rerun.site(rerun.survey.origins[atom])
                answer.notes.append(
                    f"By {site}, {action} may only go with {primary}, which was no candidate."
                )
    for part in subterms(patterns[0]):
        if (name := name_of(part) if type(part) is tuple else None) and name not in lexicon.arities:
            advice = suggestion(name, [each for each in lexicon.arities if each[:1] != "_"])
            answer.notes.append(f"No rule mentions {name}{advice or '.'}")
    options = [each for each in rerun.options if each != IDLE and not is_matter(each)]
    options.sort(key=lambda each: (each not in fitting, not unify(_bare(patterns[0]), each)))
    answer.notes += [
        "The options were",
        *(f"  {rerun.label(rerun.open(each), rerun.action(each))}" for each in options[:_LISTED]),
    ]
    answer.notes += [f"  and {len(options) - _LISTED:,} more"] * (len(options) > _LISTED)


def _obstacles(reruns: Reruns, rerun: Rerun, patterns: list[Term]) -> Iterator[Sentence]:
    """The conclusions in force that name the action, of types that rules avoid, such as a step's failure."""
    stream, negated = rerun.stream, rerun.rules.names.negated
    for atom in (*rerun.problem.atoms, *(atom for _, atom in rerun.survey.answer.derived)):
        if signature(atom) in negated and any(
            unify(each, part) for each in patterns for part in atom[2:] if each != ANY
        ):
            handle = rerun.open(atom[1])
            found = stream.locate(handle.label) if type(handle) is Handle else None
            if found and found[0].entries[found[1]].kind == "derived":
                words = rerun.words.event(found[0].entries[found[1]])
                then = reruns.get(found[0])
                rule = then.site(then.origin(*then.atoms(found[1]))) if then else None
                text = ended(f"This bears on it. In cycle {found[0].number}, {words}")
                yield Sentence(
                    "reason", text + f" The rule says: {cited(rule)}" if rule else text, rule, (handle.label,)
                )


def _bare(pattern: Term) -> Term:
    return (pattern[0], *[ANY] * (len(pattern) - 1)) if type(pattern) is tuple else pattern
