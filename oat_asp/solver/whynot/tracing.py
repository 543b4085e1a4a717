"""Which rule gave each atom, and which propositions it read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from typing import NamedTuple

from oat_asp.asp.rewriting import (
    ANY,
    derivations,
    fresh_variables,
    is_ground,
    map_terms,
    names_in,
    outer_names,
    replace,
    substitute,
)
from oat_asp.asp.syntax import Aggregate, Atom, Element, Literal, Rule, Test
from oat_asp.asp.terms import Op, Signature, Term, Var, read_term, signature, subterms, unify
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.stage import Stage, key, step
from oat_asp.solver.whynot.findings import Origin

MOST_READS = 8
_FIRED = "_oat_why_fired"
_WILD = ("_oat_why_any",)


class _Firing(NamedTuple):
    rule: int
    head: Term
    body: tuple[Term, ...]


class _Plan(NamedTuple):
    """A program's rules by number, its ground facts, and the probes of each phase."""

    rules: list[Rule]
    facts: list[_Firing]
    probes: dict[str, Stage]


@lru_cache(maxsize=16)
def _plan(program: Program) -> _Plan:
    plan, phases = _Plan([], [], {}), program.phases
    placed = [*phases.facts, *phases.observe], phases.orient, phases.decide, phases.act
    for phase, rules in zip(("observe", "orient", "decide", "act"), placed, strict=True):
        probes: list[Rule] = []
        for rule in rules:
            if rule.is_fact and is_ground(rule.heads()[0]):
                plan.facts.append(_Firing(len(plan.rules), rule.heads()[0], ()))
            else:
                probes += _probes(rule, len(plan.rules))
            plan.rules.append(rule)
        plan.probes[phase] = Stage(phase, [step(probe, quiet=True) for probe in probes])
    return plan


class Trace:
    """Each phase's rules are traced when the phase is over, so that they see what they saw."""

    def __init__(self, program: Program, grounding: Grounding, given: Sequence[Term]) -> None:
        self.grounding, self.schema, self.given = grounding, program.outline.schema, given
        self.rules, self.facts, self.probes = _plan(program)

    def after(self, phase: str) -> None:
        self.grounding.run(self.probes[phase], probe=True)

    def origins(self) -> dict[Term, Origin]:
        """For each atom, the rule of its shortest proof, so that no atom is explained by itself."""
        firings = self._firings()
        by_rule: dict[tuple[Term, int], list[_Firing]] = defaultdict(list)
        for firing in firings:
            by_rule[firing.head, firing.rule].append(firing)
        found: dict[Term, Origin] = {}
        for number, head, _ in _in_order_of_proof(firings, set(self.given)):
            read = (atom for firing in by_rule[head, number] for atom in firing.body)
            ids = dict.fromkeys(id for atom in read for id in self._ids(atom, found))
            rule = self.rules[number]
            found[head] = Origin(rule.file, rule.line, tuple(islice(ids, MOST_READS)))
        return found

    def _ids(self, atom: Term, found: dict[Term, Origin]) -> tuple[Term, ...]:
        if signature(atom) in (("past", 2), ("told", 2)):
            inner = atom[1] if atom[0] == "past" else atom[2]
            return inner[1:2] if type(inner) is tuple else ()
        if self.schema.declares(atom) or signature(atom) == ("did", 2):
            return (atom[1],)
        return found[atom].reads if atom in found else ()

    def _firings(self) -> list[_Firing]:
        """Where a body atom has `_`, the latest atom that fits stands in."""
        traced = map(read_term, self.grounding.texts(_FIRED, 3))
        firings = [*self.facts, *(_Firing(number, head, body[1:]) for _, number, head, body in traced)]
        known: dict[Signature, list[Term]] = defaultdict(list)
        for atom in dict.fromkeys([*self.given, *(firing.head for firing in firings)]):
            for index in {signature(atom), key(atom)}:
                known[index].append(atom)
        standing_in: dict[Term, Term] = {}

        def whole(atom: Term) -> Term:
            if atom not in standing_in:
                pattern = replace(atom, lambda part: ANY if part == _WILD else None)
                fitting = (each for each in reversed(known[key(pattern)]) if unify(pattern, each))
                standing_in[atom] = atom if pattern == atom else next(fitting, atom)
            return standing_in[atom]

        return [firing._replace(body=tuple(map(whole, firing.body))) for firing in firings]


def _in_order_of_proof(firings: list[_Firing], given: set[Term]) -> Iterator[_Firing]:
    """One firing for each atom, after those of the atoms that it rests on."""
    derived = {firing.head for firing in firings} - given
    missing = [set(firing.body) & derived for firing in firings]
    waiting: dict[Term, list[int]] = defaultdict(list)
    for n, atoms in enumerate(missing):
        for atom in atoms:
            waiting[atom].append(n)
    ready = [n for n, atoms in enumerate(missing) if not atoms]
    proved = set()
    for n in ready:
        if (head := firings[n].head) not in proved:
            proved.add(head)
            yield firings[n]
            for other in waiting[head]:
                missing[other].discard(head)
                if not missing[other]:
                    ready.append(other)
    # A stand-in for `_` may close a loop that the rules did not have.
    yield from {firing.head: firing for firing in firings if firing.head not in proved}.values()


def _probes(rule: Rule, number: int) -> Iterator[Rule]:
    """Rules that record each firing of this one, and each element that one of its aggregates counted."""
    for head, body in derivations(rule):
        chosen = () if rule.is_plain else (Atom(head),)
        yield _probe(number, head, body, chosen)
        shared = set().union(*map(outer_names, (Atom(head), *body)))
        for literal in body:
            for element in _elements(literal):
                apart = dict(zip(names_in(element) - shared, fresh_variables("Local"), strict=False))
                element = map_terms(element, partial(substitute, values=apart))
                inner = (*element.condition, *filter(None, [element.literal]))
                yield _probe(number, head, inner, (*body, *chosen))


def _elements(literal: Literal) -> tuple[Element, ...]:
    if isinstance(literal, Aggregate):
        return () if literal.nots else literal.elements
    return (literal,) if isinstance(literal, Element) else ()


def _probe(number: int, head: Term, read: Sequence[Literal], further: Sequence[Literal]) -> Rule:
    fresh = fresh_variables("Range")
    body: list[Literal] = [*further]
    recorded = []

    def one_value(part: Term) -> Var | None:
        if type(part) is Op and any(type(each) is Op and each.operator == ".." for each in subterms(part)):
            body.append(Test((variable := next(fresh), part), ("=",)))
            return variable
        return None

    for literal in read:
        if isinstance(literal, Atom) and not literal.nots:
            literal = Atom(replace(literal.term, one_value))
            recorded.append(replace(literal.term, lambda part: _WILD if part == ANY else None))
        body.append(literal)
    return Rule((Atom((_FIRED, number, head, ("", *recorded))),), tuple(body))
