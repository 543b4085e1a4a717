"""What a search may try: as `.verify` files state it, or else as the rules' types and constants suggest."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from math import inf

from attrs import frozen

from oat_asp.asp.arithmetic import evaluate
from oat_asp.asp.rewriting import replace
from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import (
    LARGEST,
    NONE,
    Op,
    Term,
    has_interval,
    is_ground,
    is_open,
    name_of,
    operations,
    order,
    show,
    signature,
    variables,
)
from oat_asp.errors import Fault
from oat_asp.solver.functions import apply
from oat_asp.solver.graph import Graph
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.identity import derived_types
from oat_asp.solver.lint.abstract_terms import is_word, words
from oat_asp.solver.lint.findings import Context
from oat_asp.solver.lint.linter import Linter
from oat_asp.solver.program import Program
from oat_asp.solver.properties.vocabulary import BOUNDS
from oat_asp.solver.schema import Role, Schema
from oat_asp.solver.stage import block, step
from oat_asp.solver.vocabulary import RESERVED

# In a template, `Op("..", (Low, High))` is any number between, and `Op(ONE_OF, values)` any of those.
ONE_OF = ";"
_MOST_VALUES = 40
_MONTH = 30 * 86400


@frozen
class Bounds:
    """`stated` holds the templates of each `may_` predicate. The rest is read from the agent's rules.

    `numbers` are their constants and the neighbours of those. `actions` are named only if rules read results.
    `percepts` include the speech that they read, from any speaker.
    """

    stated: dict[str, list[Term]]
    percepts: list[Term]
    waits: list[Term]
    tasks: list[Term]
    numbers: list[int]
    actions: list[str]


def read_bounds(program: Program, files: Collection[str]) -> Bounds:
    """Raises Fault for a `may_` statement that gives nothing, or what could not be input."""
    schema = program.outline.schema
    stated: dict[str, list[Term]] = {}
    bounding = [r for r in program.rules if r.file in files and BOUNDS & set(map(signature, r.heads()))]
    for rule in bounding:
        name = name_of(rule.heads()[0])
        try:
            found = _templates(rule, program)
            for template in found:
                _check(name, template, schema)
        except Fault as fault:
            raise fault.at(rule.file, rule.line) from None
        stated[name] = list(dict.fromkeys([*stated.get(name, ()), *found]))
    own = [rule for rule in program.rules if not rule.library and rule not in bounding]
    limits = [int(each.limit) for each in program.outline.senses.reaches if each.limit < inf]
    facts = [rule.heads()[0] for rule in own if rule.is_fact and rule.heads()[0][0] not in RESERVED]
    return Bounds(
        stated,
        list(dict.fromkeys(_percepts(own, program))),
        [*dict.fromkeys([1, *(each + n for each in limits for n in (-1, 0, 1) if each > 1), _MONTH])],
        _few(atom[1] for atom in facts if atom[1:] and type(atom[1]) is tuple and is_word(atom[1])),
        _numbers(own),
        _actions(program, bounding),
    )


def _templates(rule: Rule, program: Program) -> list[Term]:
    """An interval in a fact is kept as it is, so it may be of any width."""
    head = rule.heads()[0]
    spans = operations(head)
    if rule.is_fact and not variables(head) and all(_is_span(each) for each in spans if has_interval(each)):
        found = [replace(head[1], _worked_out)]
        if any(each.arguments[0] > each.arguments[1] for each in operations(*found)):  # type: ignore[operator]
            found = []
    else:
        others = [each for each in program.rules if not BOUNDS & set(map(signature, each.heads()))]
        grounding = Grounding()
        grounding.ground(block(map(step, Graph([*others, rule]).before([rule]))))
        found = [atom[1] for atom in sorted(grounding.atoms(*signature(head)), key=order)]
    if not found:
        raise Fault(f"this {head[0]} gives nothing; it can rest only on facts, and an interval goes upwards")
    return found


def _is_span(operation: Op) -> bool:
    return operation.operator == ".." and all(type(each) is int for each in operation.arguments)


def _worked_out(part: Term) -> Term | None:
    return None if type(part) is not Op else part if _is_span(part) else evaluate(part, apply)


def _check(name: str, template: Term, schema: Schema) -> None:
    if name in ("may_wait", "may_delay"):
        least = template.arguments[0] if type(template) is Op else template
        if type(least) is not int or least < 0:
            raise Fault(f"{name} takes whole numbers from 0, and not {show(template)}")
    elif name == "may_perceive":
        roles = schema.types.get(name_of(template)) if type(template) is tuple else None
        if type(template) is not tuple or roles is None:
            raise Fault(f"{show(template)} is of no declared type; add proposition(...) to the agent's rules")
        if len(roles) != len(template) - 1:
            names = ", ".join(role.name for role in roles) or "no roles"
            raise Fault(
                f"{show(template)} does not fit its type, which has {names}; a percept has no id here"
            )
        for role, value in zip(roles, template[1:], strict=True):
            if (
                role.kind == "number"
                and type(value) not in (int, Op)
                and not (role.optional and value == NONE)
            ):
                raise Fault(f"the role {role.name} of {template[0]} is a number, and {show(value)} is not")


def _numbers(rules: Iterable[Rule]) -> list[int]:
    found = {part for rule in rules for part in rule.subterms() if type(part) is int}
    near = {each + n for each in {0, *found} for n in (-1, 0, 1) if abs(each + n) <= LARGEST}
    return sorted(near, key=lambda number: (abs(number), number < 0))


def _few(values: Iterable[Term]) -> list[Term]:
    return list(dict.fromkeys(values))[:_MOST_VALUES]


def _percepts(own: Sequence[Rule], program: Program) -> Iterator[Term]:
    """A template for each percept that a rule reads, with the constants near that rule for its variables."""
    schema, graph = program.outline.schema, Graph(own)
    inner = {*derived_types(program.rules, schema), *schema.private, "action_result"}
    for rule in own:
        for atom, _ in rule.reads():
            atom = atom[1] if signature(atom) == ("past", 2) and type(atom[1]) is tuple else atom
            if schema.declares(atom) and atom[0] not in inner:
                users = [rule, *(edge.consumer for edge in graph.outputs[rule])]
                near = [*users, *(edge.producer for each in users for edge in graph.inputs[each])]
                percept = (atom[0], *atom[2:5], NONE) if atom[0] == "speech_act" else (atom[0], *atom[2:])
                yield _with_holes(percept, Role(""), near, schema)


def _with_holes(term: Term, role: Role, near: Sequence[Rule], schema: Schema) -> Term:
    if type(term) is tuple and not is_ground(term):
        roles = schema.types.get(name_of(term), ())
        roles = roles if len(roles) == len(term) - 1 else (Role(""),) * (len(term) - 1)
        return (term[0], *(_with_holes(*pair, near, schema) for pair in zip(term[1:], roles, strict=True)))
    if not is_open(term):
        return term
    numbers = _few(_numbers(near))
    spelt = _few(part for rule in near for part in rule.subterms() if is_word(part))
    if role.kind == "number":
        return Op(ONE_OF, (*numbers, LARGEST, -LARGEST, *[NONE] * role.optional))
    if role.kind == "text":
        return Op(ONE_OF, ("other", "", NONE, *(next(words(each)) for each in spelt)))
    return Op(ONE_OF, (("other",), NONE, *spelt, *numbers))


def _actions(program: Program, bounding: Collection[Rule]) -> list[str]:
    read = (
        atom[1] if signature(atom) == ("past", 2) else atom
        for r in program.rules
        if not r.library
        for atom, _ in r.reads()
    )
    if not any(type(atom) is tuple and atom[0] == "action_result" for atom in read):
        return []
    linter = Linter(program, Context())
    linter.rules = [rule for rule in linter.rules if rule not in bounding]
    names = {name_of(shape) for shape in linter.options.shapes if type(shape) is tuple}
    return sorted(name for name in names - {"silence", "speak", ""} if not name.startswith(("_oat_", "-")))
