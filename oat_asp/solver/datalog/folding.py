"""Rewrites the rules that derive or read `effect`, so that the `EffectLedger` can keep the sums."""

from __future__ import annotations

from functools import partial
from typing import Any

from attrs import evolve

from oat_asp.asp.rewriting import replace
from oat_asp.asp.syntax import Atom, Rule, positive, rebuilt
from oat_asp.asp.terms import ANY, IDLE, SILENCE, Function, Var, operations, signature
from oat_asp.solver.core import core_steps

# The rule whose place the ledger takes. It is written only so that it is ordered and woken like any other.
LEDGER = "#ledger"
_EFFECTS = {("effect", 5), ("effect", 6)}
_SUMS = {"_oat_sure", "_oat_in_future"}
_OVERFLOW = 4


def fold_effects(rules: dict[str, list[Rule]]) -> dict[str, list[Rule]]:
    """Each layer's rules. If the author's own read `effect`, it keeps its table, which the ledger reads."""
    core = {each.rule.file for each in core_steps("options", "faults", "score", "shortlist", "report")}
    own = [rule for each in rules.values() for rule in each if rule.file not in core]
    direct = not any(map(_reads_effect, own))
    found: dict[str, list[Rule]] = {name: [] for name in rules}
    for name, rule in ((name, rule) for name, each in rules.items() for rule in each):
        if rule.file in core:
            found[name] += [] if _is_folded(rule) else [_passive(rule.mapped(_detail))]
        elif direct and rule.is_plain and rule.body and signature(rule.heads()[0]) in _EFFECTS:
            found[name].append(rule.mapped(head=_entry))
        else:
            found[name].append(rule)
    for _, arity in sorted(_EFFECTS):
        atom: Function = ("effect", *(Var(f"X{n}") for n in range(arity)))
        found["options"].append(Rule((Atom(_entry(atom)),), (Atom(atom),)))
    term, sums = (
        Var("Term"),
        next(each.rule for each in core_steps("score") if ("_oat_sure", 2) in each.gives),
    )
    others: list[Any] = [("attachment", *[ANY] * 3), ("future", ANY, ANY), ("_oat_matter", ANY)]
    others.append(("#detail", term, *[ANY] * 4))
    body = Atom(("_oat_scored", term)), *(Atom(each, 1) for each in others)
    heads = Atom(("_oat_value", term, ANY)), Atom(("#passive", term, ANY))
    found["weigh"] = [*_inline_worth(found["weigh"]), evolve(sums, head=heads, body=body, label=LEDGER)]
    return found


def _passive(rule: Rule) -> Rule:
    """The rule with `#passive` for the value of a way of not acting, which spares an index of all values."""
    passive = [SILENCE, IDLE, *(atom[1] for atom in positive(rule.body) if atom[0] == "_oat_holds")]
    return rule.mapped(lambda a: ("#passive", *a[1:]) if a[0] == "_oat_value" and a[1] in passive else a)


def _inline_worth(rules: list[Rule]) -> list[Rule]:
    """One rule for `_oat_worth` only filters the values. Its readers take its body, which spares a table."""
    inlined = next(
        rule for rule in rules if rule.heads()[0][0] == "_oat_worth" and not operations(*rule.heads())
    )
    found = [rule for rule in rules if rule is not inlined]
    for rule in found[:]:
        for literal in rule.body:
            if isinstance(literal, Atom) and literal.term[0] == "_oat_worth":
                names = dict(zip(inlined.heads()[0][1:], literal.term[1:], strict=True))
                body = (rebuilt(each, partial(replace, change=names.get)) for each in inlined.body)
                found.append(evolve(rule, body=(*body, *(each for each in rule.body if each is not literal))))
    return found


def _reads_effect(rule: Rule) -> bool:
    return any(signature(atom) in _EFFECTS for atom, _ in rule.reads())


def _is_folded(rule: Rule) -> bool:
    """Whether the ledger does this core rule's work: the sums, and the faults of single effects."""
    head = rule.heads()[0]
    if head[0] == "_oat_fault":
        return head[1] != _OVERFLOW and _reads_effect(rule)
    return any(atom[0] in _SUMS for atom in (head, *(atom for atom, _ in rule.reads())))


def _entry(atom: Function) -> Function:
    _, action, entity, horizon, delta, *cause = atom
    return "#effect", action, delta, ("", entity, horizon, *cause)


def _detail(atom: Function) -> Function:
    if signature(atom) not in _EFFECTS:
        return atom
    return ("#effect", atom[1], ANY, ANY) if type(atom[1]) is tuple else ("#detail", *atom[1:])
