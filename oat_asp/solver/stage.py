"""A set of rules that is grounded in one step, without those that this cycle's atoms cannot fire."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from attrs import frozen

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, signature
from oat_asp.solver.exact.checks import RULE, has_sum, screen_text

_MAX_VARIANTS = 256


def key(atom: Function) -> Signature:
    """An atom's signature, told apart by type where it is `past`."""
    if atom[0] == "past" and len(atom) == 3 and type(atom[1]) is tuple:
        return f"past {atom[1][0]}", 2
    return signature(atom)


@frozen
class RuleStep:
    """One line of program text. `rule` is where it came from; a `quiet` line's arithmetic is not checked."""

    text: str
    rule: Rule
    needs: frozenset[Signature]
    gives: frozenset[Signature]
    quiet: bool = False

    @cached_property
    def screen(self) -> str:
        return screen_text(self.rule)


@frozen
class Block:
    """Program text with one step a line, so that a message's line leads back to its rule."""

    text: str
    steps: tuple[RuleStep, ...]
    gives: frozenset[Signature]

    @cached_property
    def checked(self) -> dict[int, Rule]:
        """The rules whose arithmetic must be exact, by their place."""
        return {n: each.rule for n, each in enumerate(self.steps) if not each.quiet}

    @cached_property
    def screens(self) -> str:
        return "".join(self.steps[n].screen.replace(RULE, str(n)) for n in self.checked)

    @cached_property
    def summing(self) -> set[int]:
        return {n for n, rule in self.checked.items() if has_sum(rule)}


def step(rule: Rule, text: str | None = None, quiet: bool = False) -> RuleStep:
    needs = frozenset(key(atom) for atom, needed in rule.reads() if needed)
    gives = frozenset(each for head in rule.heads() for each in (key(head), signature(head)))
    return RuleStep(text or str(rule), rule, needs, gives, quiet)


def block(steps: Iterable[RuleStep]) -> Block:
    kept = tuple(steps)
    return Block("\n".join(s.text for s in kept), kept, frozenset().union(*(s.gives for s in kept)))


class Stage:
    """Rules that are grounded together. `guesses` may leave atoms open; `derives` are declared types."""

    def __init__(
        self,
        name: str,
        steps: Sequence[RuleStep],
        guesses: Sequence[Rule] = (),
        derives: Sequence[Signature] = (),
    ) -> None:
        self.name = name
        self.whole = block(steps)
        self.needs = frozenset().union(*(each.needs for each in steps))
        self.guesses = guesses
        self.derives = derives
        self._variants: dict[frozenset[Signature], Block] = {}

    def pruned(self, present: set[Signature]) -> Block:
        """The steps that can fire when only these predicates have atoms."""
        relevant = self.needs & present
        found = self._variants.get(relevant)
        if found is None:
            if len(self._variants) >= _MAX_VARIANTS:
                self._variants.clear()
            live, size = set(relevant), -1
            while size != len(live):
                size = len(live)
                for each in self.whole.steps:
                    if each.needs <= live:
                        live |= each.gives
            found = self._variants[relevant] = block(s for s in self.whole.steps if s.needs <= live)
        return found
