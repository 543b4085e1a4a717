"""Values that can never meet, because the rules write one in another form than input arrives in.

A symbol arrives as a constant if it is a legal one, and text as a string. So `"delete_file"` in a deny list
would let the symbol `delete_file` through, and nothing in a cycle would show it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from itertools import permutations, product
from typing import TypeAlias

from oat_asp.asp.rewriting import Path, leaves
from oat_asp.asp.syntax import Atom, Comparison, Rule, atoms, walk
from oat_asp.asp.terms import (
    ANY,
    NONE,
    Op,
    Term,
    Var,
    is_constant,
    is_ground,
    name_of,
    show,
    signature,
    unify,
)
from oat_asp.solver.flow import Flow, Input, Source, Written
from oat_asp.solver.lint.linter import ACTIONS, Linter, place
from oat_asp.solver.vocabulary import CHOICE, OFFERS

# Where a value is found: in an atom or a term, at the end of a path.
Site: TypeAlias = tuple["Atom | Term", Path]

_DEPTH = 2
# A value that takes more steps to trace has come through the workings of a library.
_MOST_STEPS = 100
_OF_ACTIONS = {*CHOICE, *OFFERS, *ACTIONS, ("did", 2), ("speak", 4)}
_FORMS = {str: "string", int: "number", tuple: "constant"}


def check_boundary(linter: Linter) -> None:
    flow = Flow(linter.rules, linter.schema)
    for rule in linter.own:
        sources = cache(partial(_sources, flow, rule))
        for one, other in _meetings(rule) if not linter.is_blamed(rule) else ():
            for inside, given in sources(one).items():
                inputs = [each for each in given if isinstance(each, Input)]
                wanted = sources(other).get(inside, []) if inputs else []
                if wanted and not linter.is_blamed(rule) and not _is_mixture(other, wanted, inputs):
                    _check_meeting(linter, rule, inputs, given, wanted)


def _is_mixture(site: Site, sources: list[Source], inputs: list[Input]) -> bool:
    """Whether the site is in an action that holds this input, so that its other values are other actions'."""
    is_action = isinstance(site[0], Atom) and any(function in _OF_ACTIONS for function, _ in site[1])
    return is_action and any(each in sources for each in inputs)


def _sources(flow: Flow, rule: Rule, site: Site) -> dict[Path, list[Source]]:
    found = defaultdict(list)
    for inside, source in flow.sources(rule, *site, _DEPTH, facts=True, most=_MOST_STEPS) or ():
        found[inside].append(source)
    return found


def _meetings(rule: Rule) -> Iterator[tuple[Site, Site]]:
    """The pairs of places that the rule needs to hold the same value, or tests for that."""
    read = [Atom(atom.term) for atom in atoms(*rule.body)]
    read += [Atom(("do", head[n])) for head in rule.heads() if (n := ACTIONS.get(signature(head)))]
    sites: dict[Term, list[Site]] = defaultdict(list)
    for atom in read:
        for path, part in leaves(atom.term):
            if type(part) is Var and part != ANY:
                sites[part].append((atom, path))
            elif path and type(part) not in (Var, Op):
                yield (atom, path), (part, ())
    for each in sites.values():
        yield from permutations(each, 2)
    for test in walk(*rule.body):
        for left, relation, right in test.pairs if isinstance(test, Comparison) else ():
            if relation in ("=", "!="):
                ones, others = (sites.get(side) or [(side, ())] for side in (left, right))
                yield from (*product(ones, others), *product(others, ones))


def _check_meeting(
    linter: Linter, rule: Rule, inputs: list[Input], given: list[Source], wanted: list[Source]
) -> None:
    """`given` are the sources of one side, with its `inputs`, and `wanted` those of the other."""
    if any(isinstance(each, Op) for each in given):
        return
    known, listed = ({each.value for each in side if isinstance(each, Written)} for side in (given, wanted))
    for value, owner in (each for each in wanted if isinstance(each, Written)):
        if value in known or owner.library or any(_arrives(value, each) == value for each in inputs):
            continue
        for each in inputs:
            form = _arrives(value, each)
            if form is not None and form not in listed and not _is_default(value, owner, linter):
                where = "" if owner is rule else f", from {place(owner)},"
                cause = f"{show(value)}{where} can never match {each}, which arrives as the {_named(form)}"
                linter.report(rule, cause, _advice(form, each), show(value).strip('"'), fault=True)
                return
    others = [each for each in wanted if isinstance(each, Input)]
    is_text = all(each.role.kind == "text" for each in inputs)
    if is_text and others and len(others) == len(wanted) and all(each.role.kind != "text" for each in others):
        cause = f"{inputs[0]} is text and {others[0]} is not, so that the same word or number does not match"
        linter.report(rule, cause, "declare both as text(...), or neither", fault=True)


def _is_default(value: Term, owner: Rule, linter: Linter) -> bool:
    """Whether a constant is a key that a rule looks up by name, as `other` in `level(other, Level)`."""
    lookups = (
        atom for rule in linter.own for atom, _ in rule.reads() if value in atom[1:] and not is_ground(atom)
    )
    return type(value) is tuple and any(unify(head, atom) for atom in lookups for head in owner.heads())


def _arrives(value: Term, source: Input) -> Term | None:
    """The form in which input that is spelt like this value reaches the rules, if any can."""
    word = name_of(value) if isinstance(value, tuple) else str(value)
    if value == NONE or word[:1] == "#":
        return value
    if source.role.kind == "text":
        return word
    if source.role.kind == "number":
        return int(word) if word.removeprefix("-").isdecimal() and len(word) < 11 else None
    return (word,) if isinstance(value, str) and is_constant(word) else value


def _named(form: Term) -> str:
    return f"{_FORMS[type(form)]} {show(form)}"


def _advice(form: Term, source: Input) -> str:
    if isinstance(form, str):
        return f"write {show(form)}, in quotes"
    can_declare = source.kind and source.role.kind == "name"
    return "drop the quotes" + f", or declare text({source.role.name})" * bool(can_declare)
