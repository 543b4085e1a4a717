"""Traces a value in a rule back to where it can come from: a role of the input, or a word in the rules."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from attrs import evolve

from oat_asp.asp.arithmetic import ORDERINGS
from oat_asp.asp.rewriting import Path, leaves, replace_in, substitute
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Rule, elements, rebuilt, walk
from oat_asp.asp.terms import (
    ANY,
    Function,
    Op,
    Signature,
    Term,
    Var,
    aligned,
    arguments,
    is_constant,
    is_open,
    name_of,
    signature,
    unify,
    variables,
)
from oat_asp.solver.schema import Role, Schema
from oat_asp.solver.vocabulary import offers_of

# The places that hold what is inside a set, a list or an object.
_CONTENTS = {(("member", 2), 2), (("_oat_item", 3), 3), (("_oat_field", 3), 2), (("_oat_field", 3), 3)}
_LONGEST_PATH = 6
_MOST_ALIKE = 1000
_MOST_STEPS = 5000


class Input(NamedTuple):
    """A role of a declared type, or with no `kind`, some value inside a set or an undeclared proposition."""

    kind: str
    role: Role

    def __str__(self) -> str:
        return f"the role {self.role.name} of {self.kind}" if self.kind else "a symbol in the input"


class Written(NamedTuple):
    """A number, a string or a constant, and the rule that has it."""

    value: Term
    rule: Rule


# An `Op` stands for any value that cannot be traced further.
Source: TypeAlias = Input | Written | Op

# A place in an atom or a term, and the rule that has it if its variables matter.
_Place: TypeAlias = tuple[Rule | None, "Atom | Term", Path]

_UNTRACED = Op("?", ())
_UNDECLARED = Input("", Role("value"))


_RESULTS: dict[str, Source] = {
    "@lower": _UNDECLARED,
    "@capture": _UNDECLARED,
    "@text": Input("@text", Role("result", "text")),
}


class Flow:
    """Finds every source that a value can have, and maybe more, from the text of the rules."""

    def __init__(self, rules: Sequence[Rule], schema: Schema) -> None:
        self.schema = schema
        self._rules: dict[Signature, list[tuple[Function, Rule]]] = defaultdict(list)
        self._facts: dict[Signature, list[tuple[Function, Rule]]] = defaultdict(list)
        for rule in rules:
            for head in rule.heads():
                (self._facts if rule.is_fact and not _is_data(rule) else self._rules)[signature(head)].append(
                    (head, rule)
                )
        self._binders: dict[Rule, dict[str, list[tuple[Atom | Term, Path]]]] = {}
        self._known: dict[tuple[Function, Path, bool], tuple[list[Source], list[_Place]]] = {}

    def binders(self, rule: Rule) -> dict[str, list[tuple[Atom | Term, Path]]]:
        """For each variable, the atoms and the terms that can give it a value, with its place in each."""
        if rule not in self._binders:
            found = self._binders[rule] = defaultdict(list)
            for pattern, source in _bindings(rule):
                for path, part in leaves(pattern):
                    if type(part) is Var and part != ANY:
                        found[part.name].append((source, path))
        return self._binders[rule]

    def sources(
        self,
        rule: Rule,
        start: Atom | Term,
        path: Path = (),
        depth: int = 0,
        facts: bool = False,
        most: int = _MOST_STEPS,
    ) -> list[tuple[Path, Source]] | None:
        """Where the value at a place in an atom or a term of this rule comes from. None past `most` steps.

        Its parts are traced too, to this `depth`, each with the way to it. Facts are read only if asked.
        """
        waiting: list[tuple[_Place, Path]] = [((rule, start, path), ())]
        seen, found = set(waiting), list[tuple[Path, Source]]()
        for (owner, part, rest), inside in waiting:
            following: list[tuple[_Place, Path]] = []
            if isinstance(part, Atom):
                sources, places = self._behind(part.term, rest, facts)
                found += [(inside, each) for each in sources]
                following += [(each, inside) for each in places]
            elif type(part) is Var and owner:
                binders = self.binders(owner)[part.name]
                following += [((owner, each, way + rest), inside) for each, way in binders]
            elif type(part) is tuple and len(part) > 1:
                if rest and rest[0][0] == signature(part):
                    following.append(((owner, part[rest[0][1]], rest[1:]), inside))
                for n in range(1, len(part)) if not rest and len(inside) < depth else ():
                    following.append(((owner, part[n], ()), (*inside, (signature(part), n))))
            elif type(part) is Op:
                found.append((inside, _RESULTS.get(part.operator, part)))
            elif owner and not rest:
                found.append((inside, Written(part, owner)))
            fresh = [each for each in following if each not in seen and len(each[0][2]) <= _LONGEST_PATH]
            seen.update(fresh)
            waiting += fresh
            if len(seen) > most:
                return None
        return found

    def _behind(self, atom: Function, path: Path, facts: bool) -> tuple[list[Source], list[_Place]]:
        """What gives an atom its value at a place directly, and the places that pass one on to it."""
        atom = replace_in(atom, lambda part: ANY if is_open(part) else None)
        if (atom, path, facts) in self._known:
            return self._known[atom, path, facts]
        predicate = signature(atom)
        sources: list[Source] = list(self._given(atom, path))
        places: list[_Place] = [(None, Atom(each), way) for each, way in _recalled(atom, path)]
        if predicate[0].startswith("_oat_") and not self._rules[predicate] and path[0] not in _CONTENTS:
            sources.append(_UNTRACED)
        for head, maker in (*self._rules[predicate], *(self._facts[predicate] if facts else ())):
            if maker.table:
                sources += _column(maker, path)
            elif unify(head, atom):
                for owner, part, rest in self._through(maker, head, atom, path):
                    if owner and not rest and not isinstance(part, Atom | Var | Op) and not arguments(part):
                        sources.append(Written(part, owner))
                    else:
                        places.append((owner, part, rest))
        return self._known.setdefault((atom, path, facts), (sources, list(dict.fromkeys(places))))

    def _through(self, rule: Rule, head: Function, atom: Function, path: Path) -> list[_Place]:
        """The next steps from an atom into a rule that derives it. The atom's constants narrow the body."""
        part: Term = head
        while path and type(part) is tuple and path[0][0] == signature(part):
            part, path = part[path[0][1]], path[1:]
        if type(part) is not Var:
            return [(rule, part, path)]
        known = {
            one.name: other
            for one, other in aligned(head, atom)
            if type(one) is Var
            and one != part
            and (type(other) in (int, str) or (type(other) is tuple and not other[1:]))
        }
        narrow = partial(substitute, values=known)
        return [
            (None, rebuilt(each, narrow), way + path) if isinstance(each, Atom) else (rule, each, way + path)
            for each, way in self.binders(rule)[part.name]
        ]

    def _given(self, atom: Function, path: Path) -> Iterator[Input]:
        if path[0] in _CONTENTS:
            yield _UNDECLARED
        elif self.schema.declares(atom) and path[0][1] > 1:
            role = self.schema.types[name_of(atom)][path[0][1] - 2]
            (kind, arity), place = path[-1]
            if len(path) == 1:
                yield Input(kind, role)
            elif role.kind == "name":
                roles = self.schema.types.get(kind, ())
                yield Input(kind, roles[place - 1]) if len(roles) == arity else _UNDECLARED


def _column(rule: Rule, path: Path) -> Iterator[Written]:
    """The distinct values at a place in the facts of a table. Of very many, some of each form."""
    values: Iterable[Term] = rule.table.lines if rule.table else ()
    for function, n in path:
        name, size = function[0], function[1] + 1
        values = {
            each[n]: None for each in values if type(each) is tuple and len(each) == size and each[0] == name
        }
    forms: dict[tuple[type, bool], list[Term]] = defaultdict(list)
    for each in values:
        forms[type(each), type(each) is str and is_constant(each)].append(each)
    values = [each for alike in forms.values() for each in alike[:_MOST_ALIKE]]
    return (Written(each, rule) for each in values if not arguments(each))


def _bindings(rule: Rule) -> Iterator[tuple[Term, Atom | Term]]:
    """Each pattern in a rule that takes its value from an atom or from another term."""
    conditions = (each for element in elements(*rule.head) for each in element.condition)
    for literal in walk(*rule.body, *conditions):
        if isinstance(literal, Atom) and not literal.nots:
            yield literal.term, literal
        elif isinstance(literal, Comparison) and not literal.nots:
            for left, relation, right in literal.pairs:
                yield from ((left, right), (right, left)) if relation == "=" else ()
        elif isinstance(literal, Aggregate) and literal.function in ("#min", "#max"):
            for relation, bound in literal.bounds:
                yield from (
                    (bound, each.terms[0]) for each in literal.elements if each.terms and relation == "="
                )


def _recalled(atom: Function, path: Path) -> Iterator[tuple[Function, Path]]:
    """The atoms that the cycle turns into this one: an earlier proposition, or the offer of an action."""
    predicate, place = path[0]
    if (predicate, place) in ((("past", 2), 1), (("told", 2), 2)) and path[1:]:
        name, arity = path[1][0]
        inner = atom[place]
        yield (
            inner if type(inner) is tuple and signature(inner) == path[1][0] else (name, *[ANY] * arity),
            path[1:],
        )
    elif predicate in (("do", 1), ("primary", 1), ("did", 2)) and place == predicate[1]:
        for offer in offers_of(atom[place]):
            yield offer, ((signature(offer), 1), *path[1:])


def with_inputs(rules: Sequence[Rule], flow: Flow) -> list[Rule]:
    """These rules, with `inputs` set in those of the author that order a value from the input."""

    def may_be_no_number(rule: Rule, name: str) -> bool:
        sources = flow.sources(rule, Var(name))
        return sources is None or any(_may_be_no_number(each) for _, each in sources)

    def marked(rule: Rule) -> Rule:
        inputs = frozenset(name for name in variables(*_ordered(rule)) if may_be_no_number(rule, name))
        return evolve(rule, inputs=inputs) if inputs else rule

    return [rule if rule.library or rule.is_fact else marked(rule) for rule in rules]


def _may_be_no_number(source: Source) -> bool:
    """The cells of a CSV table are input too."""
    if isinstance(source, Written):
        return type(source.value) is not int and _is_data(source.rule)
    return isinstance(source, Input) and (source.role.kind != "number" or source.role.optional)


def _is_data(rule: Rule) -> bool:
    return rule.file.lower().endswith((".csv", ".tsv"))


def _ordered(rule: Rule) -> Iterator[Term]:
    for literal in walk(*rule.literals):
        if isinstance(literal, Comparison):
            yield from (
                side
                for left, relation, right in literal.pairs
                if relation in ORDERINGS
                for side in (left, right)
            )
        elif isinstance(literal, Aggregate):
            yield from (bound for relation, bound in literal.bounds if relation in ORDERINGS)
            if literal.function in ("#min", "#max"):
                yield from (term for each in literal.elements for term in each.terms[:1])
