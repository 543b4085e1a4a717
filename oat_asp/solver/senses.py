"""Works out from the rules which history they can match, so that no more is sensed."""

from __future__ import annotations

from collections.abc import Sequence

from oat_asp.solver.exchange import Senses
from oat_asp.solver.phases import Phases
from oat_asp.solver.syntax import Atom, Rule
from oat_asp.solver.terms import Var, signature, variables

_CONTEXT = {("age", 2), ("in", 2), ("refers", 3), ("_oat_mentions", 2)}


def read_senses(rules: Sequence[Rule], phases: Phases) -> Senses:
    placed = [*phases.observe, *phases.orient, *phases.decide, *phases.act, *phases.critics]
    read = [atom for rule in placed for atom, _ in rule.reads()]
    past = {atom: None for atom in read if signature(atom) == ("past", 2)}
    return Senses(
        read=frozenset(map(signature, read)),
        past=tuple(atom[1:] for atom in past),
        did=tuple({atom[2]: None for atom in read if signature(atom) == ("did", 2)}),
        browses=any(map(_browses, rules)),
    )


def _browses(rule: Rule) -> bool:
    """Whether the rule finds propositions through their age, situation or references alone."""
    inner = [part for literal in (*rule.head, *rule.body) for part in getattr(literal, "elements", (literal,))]
    outer = [literal for literal in rule.body if isinstance(literal, Atom)]
    for scope in [outer, *([*outer, *getattr(part, "condition", ()), getattr(part, "literal", None)] for part in inner)]:
        found = [literal for literal in scope if isinstance(literal, Atom)]
        bound = {
            name for a in found if not a.nots and signature(a.term) not in _CONTEXT for name in variables(a.term)
        }
        context = [a for a in found if signature(a.term) in _CONTEXT]
        for _ in context:
            reached = [a.term for a in context if not a.nots and variables(a.term[1]) & bound]
            bound.update(name for term in reached for name in variables(term))
        if any(type(a.term[1]) is Var and a.term[1].name not in bound for a in context):
            return True
    return False
