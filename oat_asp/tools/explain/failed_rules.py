"""Formats the literal at which a rule failed to fire."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from attrs import frozen

from oat_asp.asp.syntax import Aggregate, Atom, Literal, rebuilt
from oat_asp.asp.terms import ANY, Function, Term
from oat_asp.solver.whynot import calls
from oat_asp.solver.whynot.findings import FailedLiteral
from oat_asp.tools.explain.formatting import INTERNAL, as_written, clipped, showable, term_text
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import RuleText, site_json


@frozen
class FailedRule:
    """A rule that did not fire.

    `literal` is as written, and `instance` has one attempt's values. `deeper` is the rule behind it.
    `plain_cause` says in words that an atom was missing, if one was.
    """

    wanted: Function
    site: RuleText
    held: list[str]
    literal: str
    instance: str
    cause: str
    deeper: FailedRule | None
    plain_cause: str = ""

    @property
    def deepest(self) -> FailedRule:
        """The deepest rule on the way down."""
        return self.deeper.deepest if self.deeper else self

    def lines(self, whole: bool = True) -> Iterator[str]:
        """Each rule down to the one whose failure has no rule behind it, or if not `whole`, just that one."""
        is_glue = (
            self.deeper
            and self.site.text != self.site.code
            and (not self.literal or self.deeper.site.library)
        )
        if (whole and not is_glue) or not self.deeper:
            yield f"  {self.site}  {clipped(self.site.text, 200)}"
            yield from (f"    holds  {clipped(each, 200)}" for each in self.held)
            if self.literal:
                failed = f"{self.instance}, which would come from" if self.deeper else self.literal
                yield f"    FAILS  {failed}"
        yield from self.deeper.lines(whole) if self.deeper else [f"           {self.cause}"]

    def to_json(self) -> dict[str, Any]:
        return {
            "rule": site_json(self.site),
            "held": self.held,
            "literal": self.literal,
            "instance": self.instance,
            "cause": self.cause,
            "deeper": self.deeper and self.deeper.to_json(),
        }


def failed_rule(failure: FailedLiteral, rerun: Rerun) -> FailedRule | None:
    """The failure in words. Of a library's rule, only a failed literal that an author could write is kept."""

    def text(literal: Literal) -> str:
        return as_written(str(rebuilt(literal, lambda term: showable(rerun.folded(rerun.open(term))))))

    if not (site := rerun.rules.site(failure.file, failure.line)):
        return None
    deeper = failed_rule(failure.deeper, rerun) if failure.deeper else None
    folded, instance = site.library and not rerun.rules.full, text(failure.instance)
    # Below an atom that an author can read, what a library lacked is only its bookkeeping.
    is_public = INTERNAL not in instance and "speak(" not in instance
    is_telling = failure.present and is_public if site.library else ")," in site.code
    if deeper and deeper.deepest.site.library and is_telling and not rerun.rules.full:
        deeper = None
    if folded and (INTERNAL in instance or (instance.startswith("past(") and "…" in instance)):
        cause = "that was not the case"
        if isinstance(failure.instance, Atom):
            atom = failure.present[0] if failure.instance.nots and failure.present else failure.instance.term
            cause = rerun.words.atom(rerun.open_atom(atom), holds=bool(failure.instance.nots)) or cause
        return FailedRule(failure.wanted, site, [], "", "", cause, deeper)
    missing = (
        failure.instance.term if isinstance(failure.instance, Atom) and not failure.instance.nots else None
    )
    plain_cause = rerun.words.atom(rerun.open_atom(missing), holds=False) if missing else ""
    held = [] if folded else list(map(text, failure.held))
    return FailedRule(
        failure.wanted,
        site,
        held,
        text(failure.literal),
        instance,
        _cause(failure, instance, rerun),
        deeper,
        plain_cause,
    )


def nearest_rules(rerun: Rerun, wanted: list[Function]) -> list[FailedRule]:
    """The rules that came nearest to giving any of these atoms, the nearest first."""
    return list(filter(None, (failed_rule(each, rerun) for each in rerun.ask(calls.nearest_rules, wanted))))


def unmet_worth(rerun: Rerun, actions: Iterable[Term]) -> list[FailedRule]:
    """The author's rules that came near to giving one of these options an effect."""
    wanted: list[Function] = [("effect", each, ANY, ANY, ANY, ANY) for each in actions]
    found = nearest_rules(rerun, wanted) if wanted else []
    return [rule for rule in found if rule.held and not rule.site.library and not rule.deepest.site.library]


def _cause(failure: FailedLiteral, instance: str, rerun: Rerun) -> str:
    literal = failure.instance
    present = ", ".join(clipped(_atom_text(atom, rerun), 100) for atom in failure.present)
    if isinstance(literal, Aggregate) and failure.value is not None:
        return f"its {literal.function[1:]} is {term_text(rerun.open(failure.value))}"
    if not isinstance(literal, Atom):
        return f"{instance} is false"
    if literal.nots == 1:
        giver = f", by {site}" if (site := rerun.site(failure.giver)) else ""
        return f"there is {present or instance.removeprefix('not ')}{giver}"
    missing = f"there is no {instance.removeprefix('not not ')}"
    if failure.later and not failure.deeper:
        return f"{missing} yet: {failure.later} derives it, after the options are fixed"
    return f"{missing}, only {present}" if present else missing


def _atom_text(atom: Function, rerun: Rerun) -> str:
    return term_text((atom[0], *(rerun.folded(rerun.open(part)) for part in atom[1:])))
