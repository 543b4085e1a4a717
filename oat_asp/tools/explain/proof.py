"""Picks, from all the rules behind an action or a conclusion, the few that hold its reason."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from oat_asp.asp.terms import name_of, signature, subterms
from oat_asp.solver.whynot.findings import Origin, Premise
from oat_asp.stream.record import OpenTerm
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import RuleText

_MOST_STEPS = 2000
_MOST_REASONS = 2
_UNINFORMATIVE = {"speak", "none", "plain", ""}


class ProofStep(NamedTuple):
    """An atom and the rule that gave it. `depth` counts the author's rules between it and a root."""

    atom: OpenTerm
    rule: RuleText
    origin: Origin
    premises: list[Premise]
    depth: int

    @property
    def held(self) -> list[OpenTerm]:
        return [premise.term for premise in self.premises if premise.kind == "holds"]

    @property
    def adds_nothing(self) -> bool:
        """Whether the rule is a fact, or only passes on the parts of one other atom."""
        if len(self.premises) != 1 or not self.held:
            return not self.premises
        return set(self.atom[1:]) <= set(subterms(self.held[0]))


class Proof:
    """The steps behind some atoms of a cycle, nearest first. `subject` is the action in question, if any."""

    def __init__(self, rerun: Rerun, roots: Sequence[OpenTerm], subject: OpenTerm = None) -> None:
        self.rerun, self.roots, self.subject = rerun, roots, subject
        self.steps = sorted(self._walk(), key=lambda step: step.depth)

    def _walk(self) -> Iterator[ProofStep]:
        waiting, seen = deque((root, 0) for root in self.roots), set(self.roots)
        while waiting and len(seen) < _MOST_STEPS:
            atom, depth = waiting.popleft()
            if (origin := self.rerun.origin(atom)) and (rule := self.rerun.site(origin)):
                premises = list(map(self.rerun.open_premise, origin.premises))
                yield (step := ProofStep(atom, rule, origin, premises, depth))
                below = [each for each in step.held if each not in seen]
                seen.update(below)
                waiting += [(each, depth + (not rule.library and not step.adds_nothing)) for each in below]

    def reasons(self) -> list[list[ProofStep]]:
        """The steps to tell, grouped by the comment that stands above their rules.

        First comes the rule that decided what the action would be, then the author's others, nearest
        first. A library's rule is told only if none of the author's shaped or valued the action.
        """
        names, kind = _names([self.subject]) - _UNINFORMATIVE, _names([_kind(self.subject)])
        steps = [step for step in self.steps if not step.adds_nothing]
        own = [step for step in steps if not step.rule.library]
        own.sort(
            key=lambda step: (not self._introduces(step, kind), not self._introduces(step, names), step.depth)
        )
        if not any(self._introduces(step, kind) or step.atom in self.roots for step in own):
            library = [step for step in steps if step.rule.library]
            # The last to introduce a name is the most particular: those above it only wrap what it gave.
            built = {
                name_of(each) for each in subterms(self.subject) if type(each) is tuple and each[1:]
            } & names
            shaping = [
                s for each in (built, kind) for s in [x for x in library if self._introduces(x, each)][-1:]
            ]
            motive = [step for step in library if step.atom in self.roots and step.atom[0] == "effect"]
            own = [*(shaping or motive or [step for step in library if step.atom in self.roots])[:1], *own]
        # The comment of a rule that only prices the action may be about the rules above it.
        own[1:] = [step for step in own[1:] if step.atom[0] != "effect" or not step.rule.rules_since_comment]
        own[1:] = sorted(own[1:], key=lambda step: not step.rule.sentence and not own[0].rule.library)
        groups: dict[object, list[ProofStep]] = {}
        for step in own or self.steps[:1]:
            groups.setdefault((step.rule.path, step.rule.sentence or step.rule.line), []).append(step)
        return list(groups.values())[:_MOST_REASONS]

    def _introduces(self, step: ProofStep, names: set[str]) -> bool:
        """Whether the rule put one of these names into its head, from its own text or from a fact."""
        derived = [each for each in step.held if not (found := self.rerun.origin(each)) or found.premises]
        return bool((names & _names(step.atom[1:])) - _names(derived))

    def conditions(self, steps: Sequence[ProofStep], terse: bool = False) -> list[str]:
        """The premises of these steps in words. Those that the author's own rules gave come first.

        If `terse`, those that would not read well are left out.
        """
        # A premise that holds the action itself only says that it was an option.
        premises = [
            premise
            for step in steps
            for premise in step.premises
            if not terse or self.rerun.words.reads_well(premise)
            if self.subject not in subterms(premise.term)
            and (premise.kind == "holds" or not step.rule.library)
        ]
        alike: dict[object, list[OpenTerm]] = defaultdict(list)
        for premise in premises:
            alike[premise.term[0]] += [premise.term] * (premise.term not in alike[premise.term[0]])
        # One case of each predicate comes before a second of any.
        premises.sort(
            key=lambda each: (alike[each.term[0]].index(each.term) > 0, self._is_from_library(each))
        )
        marked = {each.term: each for each in sorted(premises, key=lambda each: each.alone)}
        return list(
            dict.fromkeys(filter(None, (self.rerun.words.premise(marked[each.term]) for each in premises)))
        )

    def conclusion(self, step: ProofStep) -> str:
        """What a step gave, in words, unless that is only the action or its worth."""
        said = self.subject[3:4] if type(self.subject) is tuple and self.subject[0] == "speak" else ()
        if step.atom[0] == "effect" or {self.subject, *said} & set(subterms(step.atom)):
            return ""
        return self.rerun.words.premise(Premise("holds", step.atom, ()))

    def _is_from_library(self, premise: Premise) -> bool:
        rule = self.rerun.site(self.rerun.origin(premise.term))
        return rule is not None and rule.library

    def authors_rules(self) -> list[RuleText]:
        """Every rule and fact of the author's that took part, in the order of their files."""
        found = {step.rule for step in self.steps if not step.rule.library}
        return sorted(found, key=lambda rule: (rule.file, rule.line))


def _kind(action: OpenTerm) -> OpenTerm:
    """The type of speech, or the bare name of any other action."""
    if type(action) is not tuple:
        return action
    return action[2] if signature(action) == ("speak", 4) else action[:1]


def _names(terms: Sequence[OpenTerm]) -> set[str]:
    return {name_of(part) for term in terms for part in subterms(term) if type(part) is tuple}
