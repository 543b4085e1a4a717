"""Works out from the rules which history they can match, so that no more is sensed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

from oat_asp.asp.syntax import Atom, Element, Rule, atoms, walk
from oat_asp.asp.terms import Function, Var, name_of, signature, variables
from oat_asp.solver.ages import AgeFlow
from oat_asp.solver.exchange import Reach, Senses
from oat_asp.solver.phases import Phases
from oat_asp.solver.schema import MAX_MEMORY, Schema
from oat_asp.solver.vocabulary import CHOICE, CONTEXT, HISTORY, SENSED


def read_senses(rules: Sequence[Rule], phases: Phases, schema: Schema) -> Senses:
    placed = [*phases.observe, *phases.orient, *phases.decide, *phases.act, *phases.critics]
    read = [atom for rule in placed for atom, _ in rule.reads()]
    recalled = [atom for rule in _able(placed, phases.facts, schema) for atom, _ in rule.reads()]
    past = {atom: None for atom in recalled if signature(atom) == ("past", 2)}
    return Senses(
        read=frozenset(map(signature, read)),
        past=tuple((atom[1], atom[2]) for atom in past),
        did=tuple({atom[2]: None for atom in recalled if signature(atom) == ("did", 2)}),
        browses=any(map(browses, rules)),
        reaches=tuple(dict.fromkeys(_reaches(rules, schema))),
    )


def _reaches(rules: Sequence[Rule], schema: Schema) -> Iterator[Reach]:
    """How far back the rules compare ages. A library goes beyond the window only by limits known at load."""
    reads = [(rule, atom) for rule in rules for atom, _ in rule.reads()]
    history = [atom for rule, atom in reads if signature(atom) in HISTORY and not rule.library]
    flow = AgeFlow(rules, schema)
    for rule, atom in reads:
        if signature(atom) == ("age", 2):
            limits = flow.uses(rule, atom).limits - ({inf} if rule.library else set())
            limit = max(limits, default=0)
            subjects = flow.subjects(rule, atom) if limit > 0 else []
            for each in history if subjects is None else subjects:
                if type(each[2]) is not int or each[0] == "did":
                    yield Reach(each, limit) if limit < inf else Reach(each, MAX_MEMORY, in_cycles=True)
        elif signature(atom) == ("past", 2) and not rule.library:
            limit = max(flow.uses(rule, atom).limits - {inf}, default=0)
            if limit > schema.memory:
                yield Reach(atom, limit, in_cycles=True)


def _able(rules: list[Rule], facts: list[Rule], schema: Schema) -> list[Rule]:
    """The rules that could ever fire. A library's often waits on something that the author never derives."""
    derived = {signature(rule.heads()[0]) for rule in facts}.union(SENSED, CHOICE)

    made = {signature(head) for rule in rules for head in rule.heads()}

    def may_hold(atom: Function) -> bool:
        given = name_of(atom).startswith("_oat_") and signature(atom) not in made
        return given or signature(atom) in derived or schema.declares(atom)

    waiting = {rule: [atom for atom, needed in rule.reads() if needed] for rule in rules}
    while ready := [rule for rule, needs in waiting.items() if all(map(may_hold, needs))]:
        for rule in ready:
            derived |= rule.derives()
            del waiting[rule]
    return [rule for rule in rules if rule not in waiting]


def browses(rule: Rule) -> bool:
    """Whether the rule finds propositions through their age, situation or references alone."""
    outer = [literal for literal in rule.body if isinstance(literal, Atom)]
    inner = [part for part in walk(*rule.literals) if isinstance(part, Element)]
    return any(map(_unanchored, [outer, *([*outer, *atoms(part)] for part in inner)]))


def _unanchored(scope: list[Atom]) -> bool:
    context = [atom for atom in scope if signature(atom.term) in CONTEXT]
    anchors = [atom.term for atom in scope if not atom.nots and atom not in context]
    bound = {name for term in anchors for name in variables(term)}
    for _ in context:
        reached = [atom.term for atom in context if not atom.nots and variables(atom.term[1]) & bound]
        bound.update(name for term in reached for name in variables(term))
    return any(type(atom.term[1]) is Var and atom.term[1].name not in bound for atom in context)
