"""The rules with which the Datalog engine judges one bundle, or picks out the facts for a search.

rules/core/shortlist.lp does the latter for the library's own program. For an author's critics it is
generated: an atom that stands beside `do(Action)` matters only where that action is listed.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import evolve

from oat_asp.asp.parsing import parse_rule, parse_statements, to_term
from oat_asp.asp.rewriting import Namer
from oat_asp.asp.syntax import (
    Atom,
    Rule,
    atoms,
    elements,
    positive,
    terms,
)
from oat_asp.asp.terms import Function, Term, operations, signature, variables
from oat_asp.solver.core import core_steps
from oat_asp.solver.exact.screens import screens
from oat_asp.solver.stage import Stage

SHIFT = ("_oat_shift", 5)
_CHOSEN = {("_oat_do", 1), ("_oat_primary", 1)}
_RANKED = {("_oat_as_primary", 2), ("_oat_as_subordinate", 2)}
_SEARCH_ONLY = {
    f"_oat_{name}" for name in ("best", "rank", "place", "slots", "last", "threshold", "taken", "waived")
}
_DIRECTIVES = ("#external", "#heuristic", "#show")
_REGRET = 3


def trial_rules(choose: Stage) -> list[Rule]:
    """choose.lp for a bundle that is given, without the ranking.

    A constraint derives `_oat_excluded`, and what is still regretted `_oat_charge(Weight, Terms)`.
    """
    core = {each.rule for each in core_steps("choose")}
    rules = [_shifting(rule, name) for rule in _shift_rules() for name in ("_oat_do", "_oat_holds")]
    for each in choose.whole.steps:
        rule = each.rule
        if rule not in core:
            rules.append(rule)
        elif any(atom[0] in _SEARCH_ONLY for atom, _ in rule.reads()) or each.text.startswith(_DIRECTIVES):
            continue
        elif each.text.startswith(":~"):
            weak = parse_statements(each.text)[0]
            head = "_oat_charge", to_term(weak.weight), ("", *map(to_term, weak.terms))
            rules += [evolve(rule, head=(Atom(head),))] * (to_term(weak.priority) == _REGRET and head[1] != 0)
        elif rule.is_plain or not rule.head:
            rules.append(evolve(rule, head=rule.head or (Atom(("_oat_excluded",)),)))
    return rules


def screen_rules(choose: Stage) -> list[Rule]:
    """Rules for `_oat_list_all`, which holds when leaving an option out could hide a fault."""
    core = {each.rule for each in core_steps("choose")}
    return [
        rule for each in choose.whole.steps if each.rule not in core for rule in _screens(each.rule, choose)
    ]


def relevance_rules(choose: Stage) -> list[Rule]:
    """Rules for `_oat_relevant/1`."""
    core = {each.rule for each in core_steps("choose")}
    rules = [each.rule for each in core_steps("shortlist")]
    rules += [_shifting(rule, "_oat_may_shift") for rule in _shift_rules()]
    covered = {
        signature(head[1])
        for rule in rules
        for head in rule.heads()
        if head[0] == "_oat_relevant" and type(head[1]) is tuple
    }
    skipped = choose.whole.gives | _RANKED
    for rule in (each.rule for each in choose.whole.steps):
        for atom, beside in _scopes(rule):
            if signature(atom) not in skipped and not (rule in core and signature(atom) in covered):
                rules.append(_relevant(rule, atom, [] if rule in core else beside))
    if ("_oat_if_veto", 2) in choose.whole.gives:
        rules.append(parse_rule("_oat_vetoes_vary."))
    return list({str(rule): rule for rule in rules}.values())


def _shift_rules() -> list[Rule]:
    return [each.rule for each in core_steps("score") if SHIFT in each.gives]


def _shifting(rule: Rule, name: str) -> Rule:
    """The rule for a guardrail's shifts, for the terms of one predicate alone."""
    return rule.mapped(lambda atom: (name, atom[1]) if atom[0] == "_oat_scored" else atom)


def _scopes(rule: Rule) -> Iterator[tuple[Function, list[Term]]]:
    """Each atom in a rule, with the actions without which it cannot matter."""
    for part in elements(*rule.literals):
        actions = [each[1] for each in positive((*rule.body, *part.condition)) if signature(each) in _CHOSEN]
        yield from ((atom.term, actions) for atom in atoms(part))


def _relevant(rule: Rule, atom: Function, actions: list[Term]) -> Rule:
    opened = Namer("Any").opened
    atom = opened(atom)
    listed = [opened(("_oat_listed", each)) for each in actions if variables(each) & variables(atom)]
    return evolve(rule, head=(Atom(("_oat_relevant", atom)),), body=tuple(map(Atom, [*listed, atom])))


def _screens(rule: Rule, choose: Stage) -> Iterator[Rule]:
    """Rules that list every option whenever a critic's arithmetic may be at fault for one."""

    def offered(atom: Function) -> Function:
        return ("_oat_option", atom[1]) if signature(atom) in _CHOSEN else atom

    def is_known(atom: Function) -> bool:
        return signature(atom) not in choose.whole.gives

    needed = [Atom(Namer("Any").opened(each)) for each in filter(is_known, positive(rule.body))]
    list_all = evolve(rule, head=(Atom(("_oat_list_all",)),), body=tuple(needed[:1]), inputs=frozenset())
    for body in screens(rule):
        screen = evolve(list_all, body=body).mapped(offered)
        yield screen if body and all(map(is_known, positive(screen.body))) else list_all
    if any(each.operator[0] == "@" for each in operations(*terms(*rule.literals))):
        yield list_all
