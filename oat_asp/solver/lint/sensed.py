"""Patterns over what the rules are told, such as `did` and `past`, that can never hold."""

from __future__ import annotations

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import NONE, Function, Term, Var, name_of, signature
from oat_asp.solver.lint.abstract_terms import ShapeIndex, fill, is_id, is_word, words, written
from oat_asp.solver.lint.linter import Linter, listed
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
    if predicate in _OF_AN_ID and type(atom[1]) is not Var and not _is_name(linter, atom[1]):
        return f"{atom[0]} takes an id first, such as that of did(Id, Action) or of a proposition"
    if predicate == ("member", 2) and is_word(atom[1]) and atom[2] in _sets(linter, rule):
        return f"write member({written(atom[2])}, {written(atom[1])}), with the set first"
    return None


def _is_name(linter: Linter, term: Term) -> bool:
    """Whether a rule may derive a proposition of this name."""
    declared = [(kind, len(roles) + 1) for kind, roles in linter.schema.types.items()]
    return fill(term, {}) in ShapeIndex(name for name in linter.column(1, *declared) if not is_id(name))


def _sets(linter: Linter, rule: Rule) -> list[Term]:
    """What the rule reads from roles that are sets."""
    return [
        value
        for atom, _ in rule.reads()
        if linter.schema.declares(atom)
        for role, value in zip(linter.schema.types[name_of(atom)], atom[2:], strict=True)
        if role.kind == "set"
    ]
