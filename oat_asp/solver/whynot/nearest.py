"""Why an atom was not derived: the rule that came nearest, and the literal at which it stopped."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count
from typing import NamedTuple

from attrs import evolve

from oat_asp.asp.rewriting import (
    Namer,
    is_positive,
    names_in,
    outer_names,
    replace,
    replace_in,
    substitute,
    unifier,
)
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Literal, Rule, rebuilt
from oat_asp.asp.terms import (
    ANY,
    Function,
    Op,
    Signature,
    Term,
    Var,
    is_open,
    operations,
    order,
    signature,
    subterms,
    unify,
    variables,
)
from oat_asp.errors import Fault
from oat_asp.solver.grounding import Grounding
from oat_asp.solver.program import Program
from oat_asp.solver.stage import block, step
from oat_asp.solver.whynot.findings import FailedLiteral, Origin

_DEPTH = 14
_MOST_ATTEMPTS = 600
_WITNESSES = 3
_SHOWN = 3


class _Miss(NamedTuple):
    """A rule that failed, and how near it came.

    `named` are the names in the question that the rules on the way spell out, or that atoms held for.
    `refuted` counts further literals that a table rules out for the values in question. It is `own` if it
    passes through one of the author's rules, and `held` is a share of the body.
    """

    failure: FailedLiteral
    named: frozenset[Term]
    refuted: int
    own: bool
    held: float

    @property
    def nearness(self) -> tuple[int, int, bool, float]:
        return len(self.named), -self.refuted, self.own, self.held


class Nearest:
    """Looks at a grounding in which Orient is over."""

    def __init__(self, program: Program, grounding: Grounding) -> None:
        self.grounding, self.schema = grounding, program.outline.schema
        self.probes, self.attempts = count(), count()
        self.known: dict[Term, _Miss | None] = {}
        self.namer = Namer("Any")
        self.asked: frozenset[Term] = frozenset()
        self.atoms = cache(grounding.atoms)
        phases = program.phases
        self.rules: dict[Signature, list[tuple[Rule, Term, tuple[Literal, ...]]]] = defaultdict(list)
        for rule in (*phases.facts, *phases.observe, *phases.orient):
            for head, body in rule.derivations() if rule.file else ():
                self.rules[signature(head)].append((rule, head, body))
        late = (("Decide", phases.decide), ("Act", phases.act))
        self.late = [(name, head) for name, rules in late for rule in rules for head in rule.heads()]

    def failures(self, wanted: Sequence[Function]) -> list[FailedLiteral]:
        """Nearest first. A rule that passes on whatever a helper gives counts only if the helper can."""
        self.asked = _names(part for atom in wanted for part in atom[1:])
        misses = [miss for atom in wanted for miss in self._misses(atom, ())]
        misses.sort(key=lambda miss: miss.nearness, reverse=True)
        kept = [
            m.failure
            for m in misses
            if m.nearness[:2] == misses[0].nearness[:2] and (m.named or self._ends_well(m))
        ]
        by_cause: dict[object, FailedLiteral] = {}
        for each in kept:
            by_cause.setdefault((each.deepest.file, each.deepest.line, each.deepest.literal), each)
        return list(by_cause.values())

    def _ends_well(self, miss: _Miss) -> bool:
        """Whether input or a fact could have supplied what is missing."""
        failure = miss.failure.deepest
        literal = failure.instance
        if not isinstance(literal, Atom) or literal.nots or failure.later:
            return miss.own
        givers = self.rules[signature(literal.term)]
        return miss.own and all(rule.is_fact for rule, _, _ in givers)

    def _nearest(self, wanted: Function, path: tuple[Rule, ...]) -> _Miss | None:
        if wanted not in self.known:
            self.known[wanted] = max(self._misses(wanted, path), key=lambda miss: miss.nearness, default=None)
        return self.known[wanted]

    def _misses(self, wanted: Function, path: tuple[Rule, ...]) -> Iterator[_Miss]:
        pattern = replace(wanted, lambda part: self.namer.fresh() if is_open(part) else None)
        for rule, head, body in self.rules[signature(wanted)]:
            bound = _bindings(head, pattern, body) if rule not in path else None
            if bound and (body or bound[1]) and next(self.attempts) < _MOST_ATTEMPTS:
                with suppress(Fault):
                    if miss := self._attempt(wanted, rule, (*bound[1], *body), bound[0], path):
                        yield miss._replace(named=miss.named | self.asked & _names(_agreed(head, wanted)))

    def _attempt(
        self,
        wanted: Function,
        rule: Rule,
        body: Sequence[Literal],
        values: dict[str, Term],
        path: tuple[Rule, ...],
    ) -> _Miss | None:
        fixed = {name for name, value in values.items() if type(substitute(value, values)) is not Var}
        first = sorted(body, key=lambda literal: not (is_positive(literal) and names_in(literal) & fixed))
        pairs = _in_safe_order([(each, rebuilt(each, partial(substitute, values=values))) for each in first])
        reached, witnesses = self._progress([instance for _, instance in pairs])
        if reached == len(pairs):
            return None
        literal, found = pairs[reached][0], []
        carrying = [
            (n, instance.term)
            for n, (written, instance) in enumerate(pairs)
            if isinstance(instance, Atom) and not instance.nots and names_in(written) & fixed
        ]
        held_for = self.asked & _names(part for n, atom in carrying if n < reached for part in atom[1:])
        refuted = sum(self._is_refuted(atom) for n, atom in carrying if n > reached)
        for witness in witnesses:
            *held, instance = (
                rebuilt(each, partial(substitute, values=witness)) for _, each in pairs[: reached + 1]
            )
            failure = self._described(
                FailedLiteral(wanted, rule.file, rule.line, tuple(held), literal, instance)
            )
            deeper = None
            if isinstance(instance, Atom) and not instance.nots and len(path) < _DEPTH:
                deeper = self._nearest(replace_in(instance.term, _blank), (*path, rule))
            named = deeper.named if deeper and names_in(literal) & fixed else frozenset()
            held_share = (reached + (deeper.held if deeper else 0)) / len(pairs)
            failure = evolve(failure, deeper=deeper.failure) if deeper else failure
            own = not rule.library or bool(deeper and deeper.own)
            found.append(
                _Miss(failure, named | held_for, refuted + (deeper.refuted if deeper else 0), own, held_share)
            )
        return max(found, key=lambda miss: miss.nearness)

    def _is_refuted(self, atom: Function) -> bool:
        table = self.atoms(*signature(atom))
        return bool(table) and not any(unify(atom, each) for each in table)

    def _progress(self, body: Sequence[Literal]) -> tuple[int, list[dict[str, Term]]]:
        """How many literals hold together, and some values of the variables for which they do."""
        name = f"_oat_why_step_{next(self.probes)}"
        bound: list[list[str]] = [[]]
        steps = [step(Rule((Atom((f"{name}_0",)),)))]
        for n, literal in enumerate(body):
            bound.append(sorted({*bound[-1], *outer_names(literal)}))
            before, after = (Atom((f"{name}_{k}", *map(Var, bound[k]))) for k in (n, n + 1))
            steps.append(step(Rule((after,), (before, literal)), quiet=True))
        self.grounding.ground(block(steps))
        reached = max(n for n, names in enumerate(bound) if self.grounding.has((f"{name}_{n}", len(names))))
        atoms = sorted(
            self.grounding.atoms(f"{name}_{reached}", len(bound[reached])), key=order, reverse=True
        )
        return reached, [dict(zip(bound[reached], atom[1:], strict=True)) for atom in atoms[:_WITNESSES]]

    def _described(self, failure: FailedLiteral) -> FailedLiteral:
        literal = failure.instance
        if isinstance(literal, Aggregate) and literal.function:
            head = (f"_oat_why_value_{next(self.probes)}", Var("_OatValue"))
            total = evolve(literal, left=(head[1], "="), right=None, nots=0)
            self.grounding.ground(block([step(Rule((Atom(head),), (total,)), quiet=True)]))
            return evolve(failure, value=next((atom[1] for atom in self.grounding.atoms(head[0], 1)), None))
        if not isinstance(literal, Atom):
            return failure
        atoms = sorted(self.atoms(*signature(literal.term)), key=order, reverse=True)
        if literal.nots == 1:
            present = tuple(atom for atom in atoms if unify(literal.term, atom))[:_SHOWN]
            givers = [rule for rule, _, _ in self.rules[signature(literal.term)] if rule.is_plain]
            giver = self.grounding.source(present[0], givers) if present else None
            return evolve(failure, present=present, giver=Origin(giver.file, giver.line) if giver else None)
        if literal.term[0] == "past":
            atoms = [
                atom
                for atom in atoms
                if type(literal.term[1]) is not tuple or atom[1][0] == literal.term[1][0]
            ]
        atoms.sort(key=lambda atom: -len(list(_agreed(literal.term, atom))))
        later = next((name for name, head in self.late if unify(head, literal.term)), "")
        return evolve(failure, present=tuple(atoms[:_SHOWN]), later=later)


def _blank(part: Term) -> Var | None:
    return ANY if is_open(part) else None


def _bindings(
    head: Term, pattern: Term, body: Sequence[Literal]
) -> tuple[dict[str, Term], list[Comparison]] | None:
    """The unifier of a head and a pattern. It reaches into a term that the body builds with `X = f(Y)`."""
    built = [
        each.terms
        for each in body
        if isinstance(each, Comparison) and (each.relations, each.nots) == (("=",), 0)
        if type(each.terms[0]) is Var and type(each.terms[1]) is tuple and each.terms[1][1:]
        if each.terms[0] in subterms(head)
        and not operations(each.terms[1])
        and ANY not in subterms(each.terms[1])
    ]
    lefts, rights = ([pair[side] for pair in built] for side in (0, 1))
    return unifier(("", head, *lefts), ("", pattern, *rights)) or unifier(head, pattern)


def _names(terms: Iterable[Term]) -> frozenset[Term]:
    """The numbers, strings and names of functions in these terms."""
    parts = (part for term in terms for part in subterms(term) if type(part) not in (Var, Op))
    return frozenset(part[:1] if type(part) is tuple else part for part in parts)


def _agreed(left: Term, right: Term) -> Iterator[Term]:
    """The names and values that two terms have in the same places."""
    if type(left) is tuple and type(right) is tuple and signature(left) == signature(right):
        yield left[:1]
        for one, other in zip(left[1:], right[1:], strict=True):
            yield from _agreed(one, other)
    elif type(left) not in (Var, Op) and left == right:
        yield left


def _in_safe_order(pairs: list[tuple[Literal, Literal]]) -> list[tuple[Literal, Literal]]:
    """The literals in their order, except that each waits until its variables have values."""
    shared = outer_names(*(literal for _, literal in pairs))
    bound: set[str] = set()
    ordered = []
    while pairs:
        ready = [
            n for n, (_, literal) in enumerate(pairs) if any(s <= bound for s in _needs(literal, shared))
        ]
        solvable = [n for n, (_, literal) in enumerate(pairs) if is_positive(literal)]
        ordered.append(pairs.pop((ready or solvable or [0])[0]))
        bound |= outer_names(ordered[-1][1])
    return ordered


def _needs(literal: Literal, shared: set[str]) -> list[set[str]]:
    """Sets of variables, any one of which is enough to ground the literal."""

    def computed(term: Term) -> set[str]:
        return variables(*operations(term))

    if isinstance(literal, Atom) and not literal.nots:
        return [computed(literal.term)]
    if isinstance(literal, Comparison) and literal.relations == ("=",) and not literal.nots:
        left, right = literal.terms
        return [variables(left) | computed(right), variables(right) | computed(left)]
    if isinstance(literal, Aggregate) and not literal.nots:
        bounds = [term for relation, term in literal.bounds if relation != "="]
        return [(names_in(*literal.elements) | variables(*bounds)) & shared]
    return [names_in(literal) & shared]
