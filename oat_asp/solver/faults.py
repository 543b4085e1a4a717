"""Turns the `_oat_fault` atoms of rules/core/faults.lp into a `Fault` with a file and a line."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Term, show, unify
from oat_asp.errors import Fault
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.vocabulary import OFFERS


def raise_faults(grounding: Grounding, rules: Sequence[Rule]) -> None:
    """`_oat_fault(Rank, Message, Atom)` blames the rule that derived Atom. The lowest rank is told."""
    found = grounding.atoms("_oat_fault", 3)
    if found:
        _, _, message, atom = min(found, key=lambda fault: (fault[1], show(fault)))
        parts = message[1:] if type(message) is tuple else (message,)
        text = "".join(
            part if type(part) is str and n % 2 == 0 else show(part) for n, part in enumerate(parts)
        )
        raise blame(grounding, rules, atom, f"{show(atom)}: {text}")


def blame(grounding: Grounding, rules: Sequence[Rule], atom: Function, cause: str) -> Fault:
    rule = grounding.source(atom, rules)
    return rule.fault(cause) if rule else Fault(cause)


def blame_action(grounding: Grounding, rules: Sequence[Rule], action: Term, cause: str) -> Fault:
    """A fault at the rule that offered an action."""
    offers = [atom for each in OFFERS for atom in grounding.atoms(*each)]
    atom = next((atom for atom in offers if unify(atom[1], action)), ("candidate", action))
    return blame(grounding, rules, atom, cause)
