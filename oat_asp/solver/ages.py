"""Follows an age through the rules, to find the limits that it is compared with and whose age it is.

The limits say how far history must reach, and when a rule that reads an age can change its mind.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import inf
from operator import add, mul, sub

from attrs import define, field

from oat_asp.asp.rewriting import names_in, outer_names
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule, own_terms, positive, walk
from oat_asp.asp.terms import ANY, Function, Op, Signature, Term, Var, signature, unify, variables
from oat_asp.solver.schema import Schema
from oat_asp.solver.vocabulary import CHOICE, HISTORY, SENSED, WRITTEN

_OPERATIONS = {"+": add, "-": sub, "*": mul}
_MOST_VALUES = 1000
_AN_AGE = -inf

# An age is at most `scale * (|value| + offset)`, where `value` is what the rules have made of it.
Measure = tuple[float, float]
_ITSELF: Measure = (1, 0)


@define
class Uses:
    """What the rules do with an age.

    `limits` are what an age is compared with, infinite for one that is not known at load. If `exact`, the
    rules can tell apart two ages that lie between the same limits.
    """

    limits: set[float] = field(factory=set)
    exact: bool = False


class AgeFlow:
    def __init__(self, rules: Sequence[Rule], schema: Schema) -> None:
        self._schema = schema
        self._readers: dict[Signature, list[tuple[Rule, Function]]] = defaultdict(list)
        self._writers: dict[Signature, list[tuple[Rule, Function]]] = defaultdict(list)
        for rule in rules:
            for atom, _ in rule.reads():
                self._readers[signature(atom)].append((rule, atom))
            for head in rule.heads():
                self._writers[signature(head)].append((rule, head))

    def uses(self, rule: Rule, atom: Function) -> Uses:
        """What becomes of the last argument of an atom that the rule reads."""
        uses = Uses()
        self._enter(rule, atom[-1], _ITSELF, uses, set())
        return uses

    def subjects(self, rule: Rule, atom: Function) -> list[Function] | None:
        """The `did` and `past` atoms from which the id in `age(Id, _)` can come, or None for any."""
        return self._subjects(rule, atom, atom[1], set())

    def _enter(self, rule: Rule, term: Term, measure: Measure, uses: Uses, seen: set[object]) -> None:
        """Follows an age that is matched with this term."""
        if type(term) is not Var:
            self._compare(rule, term, measure, uses)
        elif term != ANY and (rule, term) not in seen:
            seen.add((rule, term))
            self._follow(rule, term, measure, uses, seen)

    def _follow(self, rule: Rule, age: Var, measure: Measure, uses: Uses, seen: set[object]) -> None:
        sources = 0
        for literal in walk(*(rule.body if rule.is_plain else rule.literals)):
            if isinstance(literal, Comparison):
                for left, relation, right in literal.pairs:
                    for ours, other in ((left, right), (right, left)):
                        if age.name in variables(ours):
                            made = self._measure(rule, ours, age, measure, uses)
                            self._meet(rule, relation, other, made, uses, seen)
            elif isinstance(literal, Aggregate):
                sources += sum(age.name in variables(term) for term in own_terms(literal))
                for each in literal.elements:
                    if age.name in variables(*each.terms[:1]) and literal.function in ("#min", "#max"):
                        made = self._measure(rule, each.terms[0], age, measure, uses)
                        for relation, other in literal.bounds:
                            self._meet(rule, relation, other, made, uses, seen)
                    elif age.name in variables(*each.terms) or each.literal:
                        uses.exact = True
            elif isinstance(literal, Atom) and age.name in variables(literal.term):
                sources += 1 if literal.term[1:].count(age) == 1 else 2
                self._join(literal.term, age, measure, uses)
        uses.exact |= sources > 1
        for head in rule.heads():
            for place, term in enumerate(head[1:], 1):
                if age.name in variables(term):
                    made = self._measure(rule, term, age, measure, uses)
                    uses.exact |= self._is_output(head) or not rule.is_plain
                    for reader, atom in self._readers[signature(head)] if type(term) is not tuple else ():
                        if unify(head, atom):
                            self._enter(reader, atom[place], made, uses, seen)

    def _join(self, atom: Function, age: Var, measure: Measure, uses: Uses) -> None:
        """An age that is looked up in a table of numbers is compared with each of them."""
        values = self._argument(atom, atom.index(age, 1), frozenset()) if age in atom[1:] else set()
        scale, offset = measure
        if not values & {_AN_AGE, inf}:
            uses.limits |= {scale * (abs(each) + offset) for each in values}

    def _meet(
        self, rule: Rule, relation: str, other: Term, measure: Measure, uses: Uses, seen: set[object]
    ) -> None:
        if relation == "=" and type(other) is Var and not any(other in atom[1:] for atom, _ in rule.reads()):
            uses.exact = True
            self._enter(rule, other, measure, uses, seen)
        else:
            self._compare(rule, other, measure, uses)

    def _compare(self, rule: Rule, other: Term, measure: Measure, uses: Uses) -> None:
        values = self._values(rule, other, frozenset())
        uses.exact |= any(type(each) is not int for each in values)
        scale, offset = measure
        values -= {_AN_AGE}
        uses.limits |= values if measure == _ITSELF else {scale * (abs(each) + offset) for each in values}

    def _measure(self, rule: Rule, term: Term, age: Var, measure: Measure, uses: Uses) -> Measure:
        if term == age:
            return measure
        uses.exact = True
        if type(term) is not Op or term.operator not in ("+", "-", "*", "/", "|"):
            return 0, 0
        ours, *others = sorted(term.arguments, key=lambda part: age.name not in variables(part))
        scale, offset = self._measure(rule, ours, age, measure, uses)
        size = max(
            (abs(each) for part in others for each in self._values(rule, part, frozenset())), default=0
        )
        if not scale or term.operator in "*|":
            return scale, offset
        return (scale * max(size, 1), offset + 1) if term.operator == "/" else (scale, offset + size)

    def _values(self, rule: Rule, term: Term, path: frozenset[object]) -> set[float]:
        """The numbers that a term can be. A float stands for any up to it, and `_AN_AGE` for another age."""
        if type(term) is Op and not term.arguments:
            return {inf}
        if type(term) is Op:
            parts = [self._values(rule, part, path) for part in term.arguments]
            if not all(parts) or any(_AN_AGE in part for part in parts):
                return {_AN_AGE}
            if len(parts) != 2 or term.operator not in _OPERATIONS or inf in parts[0] | parts[1]:
                ends = {"/": {0, *parts[0]}, "..": parts[0] | parts[-1]}.get(term.operator, {inf})
                return {min(ends), max(map(abs, ends)) + 0.5}
            results = {_OPERATIONS[term.operator](*pair) for pair in product(*parts)}
            return results if len(results) <= _MOST_VALUES else {inf}
        if type(term) is not Var:
            return {term} if type(term) is int else set()
        if term == ANY or (rule, term) in path:
            return {inf}
        path |= {(rule, term)}
        found: set[float] = set()
        for literals in _conjunctions(rule, term):
            options = [self._argument(atom, atom.index(term, 1), path) for atom in _binders(literals, term)]
            options += [self._values(rule, other, path) for other in _equals(literals, term)]
            found |= min(options, key=lambda values: (inf in values, len(values)), default={inf})
        return found

    def _argument(self, atom: Function, place: int, path: frozenset[object]) -> set[float]:
        if signature(atom) in (("age", 2), ("past", 2)) or str(atom[0]).startswith("_oat_age_"):
            return {_AN_AGE}
        writers = self._writers[signature(atom)]
        given = self._schema.declares(atom) or signature(atom) in SENSED | CHOICE
        if given or (not writers and str(atom[0]).startswith("_oat_")):
            return {inf}
        found: set[float] = set()
        for rule, head in writers:
            for each in rule.table.lines if rule.table else [head] * unify(head, atom):
                found |= self._values(rule, each[place], path)
        return found if len(found) <= _MOST_VALUES else {max(found) + 0.5}

    def _subjects(self, rule: Rule, reader: Function, id: Term, seen: set[object]) -> list[Function] | None:
        if type(id) is not Var or (rule, id) in seen:
            return []
        seen.add((rule, id))
        scope = [atom for atom in _scope(rule, reader) if id.name in variables(atom) and atom is not reader]
        if direct := [atom for atom in scope if signature(atom) in HISTORY and _id_in(atom) == id]:
            return direct[:1]
        if any(self._schema.declares(atom) or signature(atom) in HISTORY for atom in scope):
            return []
        for atom in scope:
            if id in atom[1:] and signature(atom) not in SENSED:
                writers = [each for each in self._writers[signature(atom)] if unify(each[1], atom)]
                found = [self._subjects(each, head, head[atom.index(id, 1)], seen) for each, head in writers]
                return None if None in found else [each for atoms in found for each in atoms or ()]
        return [] if scope else None

    def _is_output(self, head: Function) -> bool:
        predicate = signature(head)
        core = predicate in WRITTEN or (predicate[0].startswith("_oat_") and not self._readers[predicate])
        return core or self._schema.declares(head) or predicate in self._schema.reports


def _id_in(atom: Function) -> Term | None:
    """The id in a `did` or `past` atom."""
    if atom[0] == "did":
        return atom[1]
    return atom[1][1] if type(atom[1]) is tuple and len(atom[1]) > 1 else None


def _scope(rule: Rule, reader: Function) -> list[Function]:
    """The positive atoms of the body, and of the conditions in which an atom stands."""
    inner = [positive(each.condition) for each in walk(*rule.literals) if isinstance(each, Element)]
    return [*positive(rule.body), *(atom for atoms in inner if reader in atoms for atom in atoms)]


def _conjunctions(rule: Rule, variable: Var) -> list[Sequence[Literal]]:
    """The body, or for a local variable the condition of each element that has it."""
    if variable.name in outer_names(*rule.literals):
        return [rule.body]
    parts = (each for each in walk(*rule.literals) if isinstance(each, Element))
    return [each.condition for each in parts if variable.name in names_in(each)]


def _binders(literals: Sequence[Literal], variable: Var) -> list[Function]:
    return [atom for atom in positive(literals) if variable in atom[1:]]


def _equals(literals: Sequence[Literal], variable: Var) -> list[Term]:
    tests = (each for each in literals if isinstance(each, Comparison))
    pairs = (each.terms for each in tests if each.relations == ("=",) and not each.nots)
    return [other for pair in pairs for ours, other in (pair, pair[::-1]) if ours == variable]
