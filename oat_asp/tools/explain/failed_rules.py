"""Formats the literal at which a rule failed to fire."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from attrs import frozen

from oat_asp.asp.rewriting import map_terms
from oat_asp.asp.syntax import Aggregate, Atom, Literal
from oat_asp.solver.whynot.findings import FailedLiteral
from oat_asp.tools.explain.formatting import as_written, clipped, showable, term_text
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import RuleText, site_json


@frozen
class FailedRule:
    """`literal` is as written, and `instance` has one attempt's values. `deeper` is the rule behind it."""

    site: RuleText
    held: list[str]
    literal: str
    instance: str
    cause: str
    deeper: FailedRule | None

    def lines(self, whole: bool = True) -> Iterator[str]:
        """Each rule down to the one whose failure has no rule behind it, or if not `whole`, just that one."""
        if whole or not self.deeper:
            yield f"  {self.site}  {clipped(self.site.text, 200)}"
            yield from (f"    holds  {clipped(each, 200)}" for each in self.held)
            yield f"    FAILS  {self.instance + ', which would come from' if self.deeper else self.literal}"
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
    def text(literal: Literal) -> str:
        return as_written(str(map_terms(literal, lambda term: showable(rerun.open(term)))))

    site = rerun.rules.site(failure.file, failure.line)
    deeper = failed_rule(failure.deeper, rerun) if failure.deeper else None
    instance = text(failure.instance)
    cause = _cause(failure, instance, rerun)
    held = list(map(text, failure.held))
    return FailedRule(site, held, text(failure.literal), instance, cause, deeper) if site else None


def _cause(failure: FailedLiteral, instance: str, rerun: Rerun) -> str:
    literal = failure.instance
    present = ", ".join(clipped(term_text(rerun.open(atom)), 100) for atom in failure.present)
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
    return f"{missing}, only {present}" if present and not failure.deeper else missing
