"""The text that checks a block of rules: screens to ground with it, and guards to ground after it."""

from __future__ import annotations

from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from oat_asp.asp.syntax import Atom, Literal, Rule, terms
from oat_asp.asp.terms import operations
from oat_asp.solver.exact.guards import guards
from oat_asp.solver.exact.screens import is_sum, screens

# These stand for the number of the block being grounded, and for the place of the rule within it.
BLOCK, RULE = "_oat_this_block", "_oat_this_rule"
SUSPECT = ("_oat_suspect", 2)
INEXACT = ("_oat_inexact", 4)


class _Text(NamedTuple):
    """All of a rule that its checks depend on. Programs that have the same rule share them."""

    head: tuple[Literal, ...]
    body: tuple[Literal, ...]
    inputs: frozenset[str]

    @property
    def rule(self) -> Rule:
        return Rule(self.head, self.body, inputs=self.inputs)


def has_sum(rule: Rule) -> bool:
    return any(map(is_sum, rule.literals))


def screen_text(rule: Rule) -> str:
    """Rules that derive `_oat_suspect(Block, Rule)` whenever this one may be at fault."""
    if not (rule.inputs or operations(*terms(*rule.literals)) or has_sum(rule)):
        return ""
    head = Atom((SUSPECT[0], (BLOCK,), (RULE,)))
    return "".join(str(Rule((head,), body)) for body in _screens(_Text(rule.head, rule.body, rule.inputs)))


def guard_text(rule: Rule, is_suspect: bool) -> str:
    """Rules for `_oat_inexact(Block, Rule, Order, Cause)`. A sum's are needed even if no screen holds."""
    sums, others = _guards(_Text(rule.head, rule.body, rule.inputs))
    return sums + others * is_suspect


@lru_cache(maxsize=4096)
def _screens(text: _Text) -> list[tuple[Literal, ...]]:
    return screens(text.rule)


@lru_cache(maxsize=4096)
def _guards(text: _Text) -> tuple[str, str]:
    """Clingo drops a part that can never matter before it checks safety. Such a part gets no guard."""
    found = _written(text.rule, False)
    if not is_safe("".join(chain(*found))):
        sums, others = _written(text.rule, True)
        found = list(filter(is_safe, sums)), list(filter(is_safe, others))
    return "".join(found[0]), "".join(found[1])


def _written(rule: Rule, whole_body: bool) -> tuple[list[str], list[str]]:
    sums, others = guards(rule, whole_body)
    texts = [
        str(Rule((Atom((INEXACT[0], (BLOCK,), (RULE,), n, cause)),), body))
        for n, (cause, body) in enumerate([*others, *sums])
    ]
    return texts[len(others) :], texts[: len(others)]


def is_safe(text: str) -> bool:
    """Whether clingo can find values for all the variables of these rules."""
    from clingo import Control

    control = Control(logger=lambda *_: None)
    try:
        control.add("base", [], text)
        control.ground([])
    except RuntimeError:
        return False
    return True
