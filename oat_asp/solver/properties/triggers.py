"""Tells when input brings a property into play: when all of its body holds that is not up to the agent."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from attrs import evolve

from oat_asp.asp.rewriting import Namer, is_positive, names_in, outer_names
from oat_asp.asp.syntax import Atom, Literal, Rule, atoms, positive
from oat_asp.asp.terms import Function, Signature, name_of, show, signature, variables
from oat_asp.solver.exact.checks import is_safe
from oat_asp.solver.program import Program
from oat_asp.solver.properties.vocabulary import IN_PLAY, INPUT, TRANSCRIPT
from oat_asp.solver.vocabulary import CHOICE, CONTEXT, without_past

_HELPER_IN_PLAY = "_oat_helper_in_play"


def trigger_rules(
    rules: Sequence[Rule], helpers: Sequence[Rule], program: Program, in_society: bool
) -> Iterator[Rule]:
    """The rules for each property. A helper that depends on the agent counts if one of its own rules does."""
    conduct = _conduct(program, in_society)
    unfolded = {signature(rule.heads()[0]) for rule in helpers} & conduct

    def is_given(literal: Literal) -> bool:
        return not any(_subject(atom.term) in conduct for atom in atoms(literal))

    def trigger(rule: Rule, head: Function) -> Rule:
        needed = [signature(each.term) for each in atoms(*filter(is_positive, rule.body))]
        helping = [Atom((_HELPER_IN_PLAY, *each)) for each in needed if each in unfolded]
        return evolve(rule, head=(Atom(head),), body=(*_safe_part(rule, is_given), *helping))

    for n, rule in enumerate(rules):
        yield trigger(rule, (IN_PLAY, n, INPUT))
        for atom in needed_atoms(rule):
            body = (Atom(Namer("Any").opened(atom)),)
            yield evolve(rule, head=(Atom((IN_PLAY, n, show(atom))),), body=body)
    for rule in helpers:
        if (predicate := signature(rule.heads()[0])) in unfolded:
            yield trigger(rule, (_HELPER_IN_PLAY, *predicate))


def needed_atoms(rule: Rule) -> list[Function]:
    """The atoms without which a property cannot be violated. Context comes with what it is about."""
    return [atom for atom in positive(rule.body) if signature(atom) not in CONTEXT]


def speaker_of(atom: Function) -> str | None:
    """The member that an atom of speech names as its speaker."""
    said = without_past(atom)
    if signature(said) not in (TRANSCRIPT, ("speech_act", 5)):
        return None
    return said[2] if type(said[2]) is str else name_of(said[2]) if type(said[2]) is tuple else None


def _subject(atom: Function) -> Signature:
    return signature(atom[1] if signature(atom) == ("past", 2) and type(atom[1]) is tuple else atom)


def _conduct(program: Program, in_society: bool) -> set[Signature]:
    """The predicates that depend on what the agents do."""
    schema = program.outline.schema
    found = {*CHOICE, ("did", 2), ("action_result", 4), TRANSCRIPT, *[("speech_act", 5)] * in_society}
    waiting = [rule for rule in program.rules if rule.body]
    while reached := {rule for rule in waiting if any(_subject(atom) in found for atom, _ in rule.reads())}:
        found.update(signature(head) for rule in reached for head in rule.heads())
        if ("ended", 1) in found:
            found.update((kind, len(schema.types[kind]) + 1) for kind in schema.standing)
        waiting = [rule for rule in waiting if rule not in reached]
    return found


def _safe_part(rule: Rule, is_given: Callable[[Literal], bool]) -> list[Literal]:
    """As many of the given literals as still have values for their variables."""
    outer, kept = outer_names(*rule.literals), list[Literal]()

    def fits(literal: Literal) -> bool:
        if isinstance(literal, Atom) and signature(literal.term) in CONTEXT:
            return variables(literal.term[1]) <= outer_names(*kept) and is_safe(
                str(Rule((), (*kept, literal)))
            )
        is_bound = names_in(literal) & outer <= outer_names(*kept, literal)
        return is_bound and is_safe(str(Rule((), (*kept, literal))))

    waiting = list(filter(is_given, rule.body))
    while (literal := next(filter(fits, waiting), None)) is not None:
        kept.append(literal)
        waiting.remove(literal)
    return kept
