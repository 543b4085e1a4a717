"""Patterns over what the rules are told, such as `did` and `past`, that never hold or that mislead."""

from __future__ import annotations

from oat_asp.asp.syntax import Comparison, Rule, positive
from oat_asp.asp.terms import NONE, Function, Term, Var, name_of, operations, signature, variables
from oat_asp.solver.lint.abstract_terms import fill, is_word, words, written
from oat_asp.solver.lint.linter import Linter, listed
from oat_asp.solver.vocabulary import without_past
from oat_asp.spelling import likely_typo

_STATUSES = ("succeeded", "failed", "unknown")
# Where an atom holds the id of an earlier action.
_ACTION_IDS = {("did", 2): 1, ("action_result", 4): 2, ("speech_act", 5): 5}
_OF_AN_ID = (("age", 2), ("in", 2), ("refers", 3))


def check_sensed(linter: Linter) -> None:
    for rule in linter.own:
        for atom, _ in rule.reads():
            if not linter.is_blamed(rule) and (advice := _objection(linter, rule, atom)):
                linter.report(rule, f"nothing can match {written(atom)}", advice, name_of(atom))


def check_updates(linter: Linter) -> None:
    """Finds a standing value that is derived from itself, or from `past`, which forgets."""
    for rule in linter.own:
        for head in filter(linter.schema.stands, rule.heads()):
            computed = variables(*operations(head), *_computing(rule, head))
            for atom in positive(rule.body):
                old = without_past(atom)
                if signature(old) != signature(head) or linter.is_blamed(rule):
                    continue
                if variables(*old[2:]) & computed and linter.schema.standing[name_of(head)]:
                    cause = "reads past, not what stands" if old is not atom else "feeds on its own result"
                    advice = f'write was({written(old)}), with #include "oat/beliefs.lp".'
                    linter.report(rule, f"this update of {head[0]} {cause}", advice, name_of(head))


def _computing(rule: Rule, head: Function) -> list[Term]:
    """The operations whose results a rule's equations give to its head."""
    equations = (
        each.terms for each in rule.body if isinstance(each, Comparison) and each.relations == ("=",)
    )
    return [each for sides in equations if {*sides} & {*head[2:]} for each in operations(*sides)]


def _objection(linter: Linter, rule: Rule, atom: Function) -> str | None:
    predicate = signature(atom)
    if predicate == ("past", 2):
        if type(atom[1]) in (int, str):
            return "write past(Atom, CyclesAgo), with the atom first"
        if type(atom[2]) is int and atom[2] < 1:
            return "the cycle before this one is 1 ago, and a bare atom belongs to the present"
        return _objection(linter, rule, atom[1]) if type(atom[1]) is tuple else None
    if (n := _ACTION_IDS.get(predicate)) and type(atom[n]) is not Var and atom[n] != NONE:
        if predicate == ("did", 2):
            return f"write did(Id, {written(atom[n])}); the id comes first"
        return f"it holds the id of an action; write Action there, and add did(Action, {written(atom[n])})"
    if predicate == ("action_result", 4) and is_word(atom[3]) and written(atom[3]) not in _STATUSES:
        meant = likely_typo(next(words(atom[3])), _STATUSES)
        return f"did you mean {meant}?" if meant else f"a status is one of {listed(_STATUSES)}"
    if predicate in _OF_AN_ID and type(atom[1]) is not Var and fill(atom[1], {}) not in linter.names:
        return f"{atom[0]} takes an id first, such as that of did(Id, Action) or of a proposition"
    if predicate == ("member", 2) and is_word(atom[1]) and atom[2] in _sets(linter, rule):
        return f"write member({written(atom[2])}, {written(atom[1])}), with the set first"
    return None


def _sets(linter: Linter, rule: Rule) -> list[Term]:
    """What the rule reads from roles that are sets."""
    return [
        value
        for atom, _ in rule.reads()
        if linter.schema.declares(atom)
        for role, value in zip(linter.schema.types[name_of(atom)], atom[2:], strict=True)
        if role.kind == "set"
    ]
