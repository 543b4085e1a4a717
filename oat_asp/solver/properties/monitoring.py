"""Turns the rules of `.verify` files into Act rules that watch an agent and cannot change what it does.

A rule that compares an age makes history reach further for every rule. So properties read history under
names of their own, which a monitor fills with the whole run.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from attrs import evolve, frozen

from oat_asp.asp.syntax import Atom, Rule
from oat_asp.asp.terms import Function, Signature, Var, name_of, signature
from oat_asp.solver.identity import context_view, derived_types
from oat_asp.solver.lint.findings import Context, Finding
from oat_asp.solver.lint.review import lint
from oat_asp.solver.program import Program
from oat_asp.solver.properties.triggers import trigger_rules
from oat_asp.solver.properties.vocabulary import (
    BOUNDS,
    IN_PLAY,
    TRANSCRIPT,
    VIOLATED,
    VIOLATION,
    WATCHED,
    given_name,
)
from oat_asp.solver.senses import browses
from oat_asp.solver.vocabulary import CONTEXT, WRITTEN
from oat_asp.spelling import suggestion


@frozen
class Properties:
    """`rules` derive `violated/1`, and reports name them by their place. `helpers` are the other rules.

    `texts` holds the watching rules of each file, on their own lines. `reads` are the atoms that they want
    of the monitor. If they `browse`, they find propositions by age or references alone.
    """

    rules: list[Rule]
    helpers: list[Rule]
    texts: dict[str, str]
    reads: list[Function]
    browse: bool
    findings: list[Finding]


def read_properties(program: Program, files: Collection[str], in_society: bool) -> Properties:
    """`program` is an agent with these files added as Act rules. Raises Fault if they change it."""
    kept = [rule for rule in program.rules if not any(signature(head) in BOUNDS for head in rule.heads())]
    own = [rule for rule in kept if rule.file in files]
    _check(own, [rule for rule in kept if rule.file not in files], program)
    rules = [rule for rule in own if signature(rule.heads()[0]) == VIOLATED]
    helpers = [rule for rule in own if rule not in rules]
    reported = [
        evolve(rule, head=(Atom((VIOLATION, n, rule.heads()[0][1])),)) for n, rule in enumerate(rules)
    ]
    watching = [*helpers, *reported, *trigger_rules(rules, helpers, program, in_society)]
    texts = {file: _text([rule for rule in watching if rule.file == file]) for file in files}
    reads = [atom for rule in own for atom, _ in rule.reads() if signature(atom) in WATCHED]
    texts[min(files)] += "".join(_support(program, set(map(signature, reads))))
    supplied = frozenset(name for name, _ in (*BOUNDS, TRANSCRIPT))
    findings = lint(evolve(program, rules=kept), Context(supplied, supplied | {VIOLATED[0]}))
    findings = [each for each in findings if each.file in files]
    findings += [each for each in _unread(helpers, program) if all(each[:2] != old[:2] for old in findings)]
    return Properties(rules, helpers, texts, reads, any(map(browses, own)), findings)


def _check(own: Sequence[Rule], others: Sequence[Rule], program: Program) -> None:
    taken = WRITTEN | {signature(head) for rule in others for head in rule.heads()}
    taken |= {signature(atom) for rule in others for atom, _ in rule.reads()}
    for rule in own:
        if not rule.is_plain:
            cause = "a property chooses and forbids nothing; write violated(name) :- what must not happen."
            raise rule.fault(cause)
        head = rule.heads()[0]
        if name_of(head) == VIOLATED[0] and signature(head) != VIOLATED:
            raise rule.fault("violated takes one argument, the name of the property")
        is_agents = signature(head) in taken or program.outline.schema.declares(head)
        if is_agents and signature(head) != VIOLATED:
            cause = f"{head[0]}/{len(head) - 1} belongs to the agent, which a property must leave as it is"
            raise rule.fault(f"{cause}; choose another name")


def _unread(helpers: Sequence[Rule], program: Program) -> Iterator[Finding]:
    """A rule that nothing reads was probably meant as a property or a bound, and would be ignored."""
    read = {each for rule in program.rules for each in rule.uses()}
    known = [f"{name}/{arity}" for name, arity in (VIOLATED, *sorted(BOUNDS))]
    for rule in helpers:
        name, arity = signature(rule.heads()[0])
        if (name, arity) not in read:
            advice = suggestion(f"{name}/{arity}", known, "a property is written violated(name) :- ...")
            yield Finding(rule.file, rule.line, f"nothing reads {name}/{arity}", advice.removeprefix("; "))


def _read_name(atom: Function) -> str:
    """Context also comes from rules, and no rule may derive a predicate that an extension gives."""
    return given_name(name_of(atom)) + "_or_new" * (signature(atom) in CONTEXT)


def _text(rules: Sequence[Rule]) -> str:
    def own(atom: Function) -> Function:
        return (_read_name(atom), *atom[1:]) if signature(atom) in WATCHED else atom

    lines = [""] * max((rule.line for rule in rules), default=1)
    for rule in rules:
        lines[rule.line - 1] += str(rule.mapped(own))
    return "#program act. " + "\n".join(lines)


def _support(program: Program, read: set[Signature]) -> Iterator[str]:
    """The reports, and the context of the propositions that are derived in the cycle itself."""
    yield f"\n_oat_report({VIOLATION}, 2; {IN_PLAY}, 2)."
    schema = program.outline.schema
    kinds = derived_types(program.outline.derivers, schema)
    for name, arity in sorted(read & CONTEXT):
        general: Function = (name, *(Var(f"X{n}") for n in range(arity)))
        head, given = ((each, *general[1:]) for each in (_read_name(general), given_name(name)))
        yield str(Rule((Atom(head),), (Atom(given),)))
        yield from context_view(_read_name(general), name, kinds, schema)
