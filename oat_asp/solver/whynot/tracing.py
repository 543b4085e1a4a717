"""Which rule gave each atom, and which propositions it read."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache, partial
from itertools import islice
from typing import NamedTuple

from oat_asp.asp.arithmetic import ORDERINGS
from oat_asp.asp.rewriting import Namer, names_in, outer_names, replace_in, substitute
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule, rebuilt, terms, walk
from oat_asp.asp.terms import (
    ANY,
    Function,
    Op,
    Row,
    Signature,
    Term,
    Var,
    has_interval,
    is_ground,
    signature,
    unify,
)
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.stage import Stage, step
from oat_asp.solver.vocabulary import PHASES
from oat_asp.solver.whynot.findings import Origin, Premise

MOST_READS = 8
_MOST_PREMISES = 24
_MOST_EXCLUDED = 3
_FIRED = "_oat_why_fired"
_WILD = ("_oat_why_any",)


class _Firing(NamedTuple):
    """One instance of a rule. If `excluded`, it did not fire, as its last premise is under a `not`."""

    rule: int
    head: Function
    premises: tuple[Premise, ...] = ()
    excluded: bool = False

    @property
    def body(self) -> list[Function]:
        return [premise.term for premise in self.premises if premise.kind == "holds"]


class _Plan(NamedTuple):
    """A program's rules by number, its ground facts, the probes of each phase, and what each records."""

    rules: list[Rule]
    facts: list[_Firing]
    probes: dict[str, Stage]
    patterns: list[_Firing]


@lru_cache(maxsize=16)
def _plan(program: Program) -> _Plan:
    plan, phases = _Plan([], [], {}, []), program.phases
    placed = [*phases.facts, *phases.observe], phases.orient, phases.decide, phases.act
    for phase, rules in zip(PHASES, placed, strict=True):
        probes: list[Rule] = []
        for rule in rules:
            if rule.table:
                plan.facts.extend(_Firing(len(plan.rules), atom) for atom in rule.table.lines)
            elif rule.is_fact and is_ground(rule.heads()[0]):
                plan.facts.append(_Firing(len(plan.rules), rule.heads()[0]))
            else:
                for pattern, body in _probes(rule, len(plan.rules)):
                    values: Function = ("", *(premise.term for premise in pattern.premises))
                    probes.append(Rule((Atom((_FIRED, len(plan.patterns), pattern.head, values)),), body))
                    plan.patterns.append(pattern)
            plan.rules.append(rule)
        plan.probes[phase] = Stage(phase, [step(probe, quiet=True) for probe in probes])
    return plan


class Trace:
    """Records which rules fired. Each phase is traced as it ends, so its rules see what they saw."""

    def __init__(self, program: Program, grounding: Grounding, given: Sequence[Function]) -> None:
        self.grounding, self.schema, self.given = grounding, program.outline.schema, given
        self.rules, self.facts, self.probes, self.patterns = _plan(program)

    def after(self, phase: str) -> None:
        self.grounding.run(self.probes[phase], probe=True)

    def origins(self) -> dict[Function, Origin]:
        """For each atom, the rule of its shortest proof, so that no atom is explained by itself."""
        traced = self._firings()
        firings = [firing for firing in traced if not firing.excluded]
        by_rule: dict[tuple[Term, int], list[_Firing]] = defaultdict(list)
        for firing in firings:
            by_rule[firing.head, firing.rule].append(firing)
        excluded: dict[int, dict[Function, Premise]] = defaultdict(dict)
        heads = {firing.head for firing in firings}
        for firing in traced:
            if firing.head not in heads and len(excluded[firing.rule]) < _MOST_EXCLUDED:
                excluded[firing.rule].setdefault(firing.head, firing.premises[-1])
        found: dict[Function, Origin] = {}
        for first in _in_order_of_proof(firings, set(self.given)):
            alike, rule = by_rule[first.head, first.rule], self.rules[first.rule]
            ids = dict.fromkeys(id for each in alike for atom in each.body for id in self._ids(atom, found))
            premises = dict.fromkeys(premise for each in alike for premise in each.premises)
            if sum(premise.alone for premise in premises) > 1:
                premises = dict.fromkeys(premise._replace(alone=False) for premise in premises)
            found[first.head] = Origin(
                rule.file,
                rule.line_of(first.head),
                tuple(islice(ids, MOST_READS)),
                tuple(islice(premises, _MOST_PREMISES)),
                tuple(excluded[first.rule].items()),
            )
        return found

    def _ids(self, atom: Function, found: dict[Function, Origin]) -> tuple[Term, ...]:
        if signature(atom) in (("past", 2), ("told", 2)):
            inner = atom[1] if atom[0] == "past" else atom[2]
            return inner[1:2] if type(inner) is tuple else ()
        if self.schema.declares(atom) or signature(atom) == ("did", 2):
            return (atom[1],)
        return found[atom].reads if atom in found else ()

    def _firings(self) -> list[_Firing]:
        """Where a body atom has `_`, the latest atom that fits stands in."""
        firings = list(self.facts)
        for _, number, head, (_, *values) in self.grounding.atoms(_FIRED, 3):
            pattern = self.patterns[number]
            premises = (each._replace(term=v) for each, v in zip(pattern.premises, values, strict=True))
            firings.append(pattern._replace(head=head, premises=tuple(premises)))
        known: dict[Signature, list[Function]] = defaultdict(list)
        for atom in dict.fromkeys([*self.given, *(each.head for each in firings if not each.excluded)]):
            known[signature(atom)].append(atom)

        @cache
        def by_values(predicate: Signature, places: tuple[int, ...]) -> dict[Row, list[Function]]:
            index = defaultdict(list)
            for atom in reversed(known[predicate]):
                index[tuple(atom[n] for n in places)].append(atom)
            return index

        @cache
        def stand_in(atom: Function) -> Function:
            if (pattern := _with_wildcards(atom)) == atom:
                return atom
            places = tuple(n for n, part in enumerate(pattern) if part == atom[n])
            alike = by_values(signature(pattern), places).get(tuple(pattern[n] for n in places), ())
            return next((each for each in alike if unify(pattern, each)), pattern)

        def whole(premise: Premise) -> Premise:
            return premise._replace(
                term=(stand_in if premise.kind == "holds" else _with_wildcards)(premise.term)
            )

        return [firing._replace(premises=tuple(map(whole, firing.premises))) for firing in firings]


def _with_wildcards(atom: Function) -> Function:
    return replace_in(atom, lambda part: ANY if part == _WILD else None)


def _in_order_of_proof(firings: list[_Firing], given: set[Function]) -> Iterator[_Firing]:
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


def _probes(rule: Rule, number: int) -> Iterator[tuple[_Firing, tuple[Literal, ...]]]:
    """What to record, and under which body, of a rule's firings and the elements that its aggregates counted.

    For an author's rule, the cases that only one `not` kept from firing are recorded too.
    """
    for head, body in rule.derivations():
        chosen = () if rule.is_plain else (Atom(head),)
        yield _probe(number, head, body, chosen)
        # Without its `not`, an interval might be far wider than the author ever let it be.
        if not rule.library and not has_interval(head, *terms(*body)):
            for absent in (each for each in body if isinstance(each, Atom) and each.nots == 1):
                rest = [each for each in body if each is not absent]
                pattern, probe = _probe(number, head, [Atom(absent.term)], rest)
                yield pattern._replace(excluded=True), probe
        shared = outer_names(Atom(head), *body)
        for element in walk(*(each for each in body if not (isinstance(each, Aggregate) and each.nots))):
            if isinstance(element, Element):
                is_conditional = element in body
                apart = {name: Var(f"_OatLocal{name}") for name in names_in(element) - shared}
                element = rebuilt(element, partial(substitute, values=apart))
                inner = (*element.condition, *filter(None, [element.literal]))
                tests = [each for each in inner if isinstance(each, Comparison)]
                pattern, probe = _probe(
                    number, head, [e for e in inner if e not in tests], (*body, *chosen, *tests)
                )
                if is_conditional and not tests and pattern.premises:
                    first, *others = pattern.premises
                    pattern = pattern._replace(premises=(*others, first._replace(alone=True)))
                yield pattern, probe


def _probe(
    number: int, head: Function, read: Sequence[Literal], further: Sequence[Literal]
) -> tuple[_Firing, tuple[Literal, ...]]:
    namer = Namer("Range")
    body: list[Literal] = [*further]
    premises = []

    def one_value(part: Term) -> Var | None:
        return namer.name(part) if type(part) is Op and has_interval(part) else None

    def record(kind: str, term: Function) -> None:
        if not has_interval(term):
            names = tuple(part.name if type(part) is Var else "" for part in term[1:])
            premises.append(
                Premise(kind, replace_in(term, lambda part: _WILD if part == ANY else None), names)
            )

    for literal in read:
        if isinstance(literal, Atom) and not literal.nots:
            literal = Atom(replace_in(literal.term, one_value))
            record("holds", literal.term)
        elif isinstance(literal, Atom) and literal.nots == 1:
            record("absent", literal.term)
        elif (
            isinstance(literal, Comparison) and not literal.nots and " ".join(literal.relations) in ORDERINGS
        ):
            record("test", ("", literal.relations[0], *literal.terms))
        body.append(literal)
    return _Firing(number, head, tuple(premises)), (*body, *namer.equations)
