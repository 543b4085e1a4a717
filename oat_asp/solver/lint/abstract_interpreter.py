"""All that an agent's rules could derive on any input, as shapes.

The shapes always cover what can really hold, so a literal that matches none of them never holds. Each has a
level, which says how far it can be trusted to arise.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

from oat_asp.asp.rewriting import names_in
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Literal, Place, Rule, own_terms
from oat_asp.asp.terms import Function, Row, Signature, Term, Var, aligned, is_ground, signature, variables
from oat_asp.solver.lint.abstract_terms import (
    ID,
    NUMBER,
    TEXT,
    UNKNOWN,
    Binding,
    ShapeIndex,
    bind,
    compare,
    cover,
    fill,
    fill_atom,
    id_of,
)
from oat_asp.solver.lint.fixed import fixed_atoms
from oat_asp.solver.schema import Schema
from oat_asp.solver.vocabulary import CHOICE, SENSED, without_past

# DEAD needs something that nothing gives. MAYBE passed a condition that could rule out these very values.
# LIKELY arises on some input, and ALWAYS in every cycle.
DEAD, MAYBE, LIKELY, ALWAYS = range(4)

Shapes = dict[Row, int]
Way = tuple[Binding, int]

_MAX_WAYS = 48
_MAX_PAIRS = 400
_MAX_DEPTH = 40
_ROLES = {"number": NUMBER, "text": TEXT}
_SENSED = {
    ("age", 2): (ID, NUMBER),
    ("in", 2): (ID, UNKNOWN),
    ("refers", 3): (ID, UNKNOWN, ID),
    ("did", 2): (ID, UNKNOWN),
}


class AbstractInterpreter:
    """Works out each predicate's shapes. An `unknown` one has faulty rules, and may hold anything."""

    def __init__(self, rules: Sequence[Rule], schema: Schema, unknown: set[str], guesses: set[Place]) -> None:
        self.schema, self.unknown = schema, unknown
        self.makers: dict[Signature, list[Rule]] = defaultdict(list)
        for rule in rules:
            for each in dict.fromkeys(map(signature, rule.heads())):
                self.makers[each].append(rule)
        self.fixed, self._changed = fixed_atoms(rules, self.is_open, guesses)
        self._shapes: dict[Signature, Shapes] = {}
        self._pools: dict[Signature, ShapeIndex[Row]] = {}
        self._derived: dict[Rule, list[tuple[Row, int]]] = {}
        self._begun: set[Signature] = set()

    def given(self, predicate: Signature) -> Function | None:
        """The shape in which input and internal sensing give a predicate, if they do."""
        name, arity = predicate
        roles = self.schema.types.get(name)
        if roles is not None and arity == len(roles) + 1:
            return (name, id_of(name), *(_ROLES.get(role.kind, UNKNOWN) for role in roles))
        supplied = name.startswith("_oat_") and predicate not in self.makers
        if supplied or predicate in SENSED or predicate in CHOICE or name == "_oat_mentions":
            return (name, *_SENSED.get(predicate, (UNKNOWN,) * arity))
        return None

    def is_open(self, predicate: Signature) -> bool:
        return predicate[0] in self.unknown or self.given(predicate) is not None

    def is_fixed(self, predicate: Signature) -> bool:
        return predicate not in self._changed and not self.is_open(predicate)

    def pool(self, predicate: Signature) -> ShapeIndex[Row]:
        if predicate not in self._pools:
            self._pools[predicate] = ShapeIndex(self.shapes(predicate))
        return self._pools[predicate]

    def shapes(self, predicate: Signature) -> Shapes:
        if predicate in self._shapes:
            return self._shapes[predicate]
        looped = predicate in self._begun or len(self._begun) > _MAX_DEPTH
        if not looped:
            self._begun.add(predicate)
        found: Shapes = {}
        if predicate[0] in self.unknown:
            found[(predicate[0], *(UNKNOWN,) * predicate[1])] = DEAD
        if (given := self.given(predicate)) is not None:
            found[given] = LIKELY
        for rule in self.makers.get(predicate, ()):
            for shape, level in self.derived(rule, looped):
                if signature(shape) == predicate:
                    found[shape] = max(level, found.get(shape, DEAD))
        if not looped:
            self._begun.discard(predicate)
            self._shapes[predicate] = found
        return found

    def derived(self, rule: Rule, roughly: bool = False) -> list[tuple[Row, int]]:
        """What a rule can derive. An author's rule that can never fire is taken at its word."""
        if rule in self.fixed and (self.fixed[rule] or rule.library):
            return [(atom, ALWAYS) for atom in self.fixed[rule]]
        if rule in self._derived:
            return self._derived[rule]
        ways = [({}, DEAD)] if rule in self.fixed else [({}, MAYBE)] if roughly else self._ways(rule)
        top = LIKELY if rule.is_plain else MAYBE
        found = [
            (fill_atom(head, binding), min(level, top)) for head in rule.heads() for binding, level in ways
        ]
        return found if roughly else self._derived.setdefault(rule, found)

    def _ways(self, rule: Rule) -> list[Way]:
        """The bindings under which a rule's body can hold."""
        ways: list[Way] = [({}, LIKELY)]
        body = sorted(rule.body, key=self._rank)
        for n, literal in enumerate(body, 1):
            found = self._through(literal, ways)
            if not found and rule.library:
                return []
            if len(found) > 1:
                found = _few(_only(found, [*rule.head, *body[n:]]))
            ways = found or [(binding, DEAD) for binding, _ in ways]
        return ways

    def _is_percept(self, atom: Function) -> bool:
        return self.schema.declares(atom) and signature(atom) not in self.makers

    def _rank(self, literal: Literal) -> int:
        """Percepts can hold any value, so they are matched after the atoms that know theirs."""
        if isinstance(literal, Atom) and not literal.nots:
            return self._is_percept(literal.term)
        return 2 if isinstance(literal, Aggregate) or getattr(literal, "relations", ()) == ("=",) else 3

    def _through(self, literal: Literal, ways: list[Way]) -> list[Way]:
        if isinstance(literal, Atom) and not literal.nots:
            return list(self._joined(literal.term, ways))
        found = []
        names = names_in(literal)
        for old, level in ways:
            binding = dict(old)
            holds = self._holds(literal, binding)
            chosen = holds is None and any(type(old.get(name, UNKNOWN)) is not Var for name in names)
            if holds is not False:
                found.append((binding, min(level, MAYBE) if chosen else level))
        return found

    def _joined(self, atom: Function, ways: list[Way]) -> Iterator[Way]:
        if self.schema.declares(earlier := without_past(atom)):
            atom = earlier
        predicate = signature(atom)
        shapes, is_percept = self.shapes(predicate), self._is_percept(atom)
        pool = self.pool(predicate) if predicate in self._shapes else ShapeIndex(shapes)
        for old, level in ways:
            wanted = fill(atom, old)
            near = pool.near(wanted)
            if len(near) * len(ways) > _MAX_PAIRS:
                if bind(atom, pool.covering, binding := dict(old)):
                    yield binding, min(level, MAYBE)
                continue
            for shape in near:
                if bind(atom, shape, binding := dict(old)):
                    own = min(level, shapes[shape], LIKELY)
                    doubtful = own == LIKELY and not is_percept and _narrows_any(wanted, shape, old, binding)
                    yield binding, MAYBE if doubtful else own

    def _holds(self, literal: Literal, binding: Binding) -> bool | None:
        """Whether a condition holds, or None if input decides. An equation narrows the binding."""
        if isinstance(literal, Atom):
            shape, predicate = fill(literal.term, binding), signature(literal.term)
            if literal.nots > 1 or not self.is_fixed(predicate):
                return None
            if shape not in self.pool(predicate):
                return True
            sure = [
                each for each in self.pool(predicate).near(shape) if self.shapes(predicate)[each] == ALWAYS
            ]
            known = all(is_ground(binding.get(name, UNKNOWN)) for name in variables(literal.term))
            return False if known and any(bind(literal.term, each, dict(binding)) for each in sure) else None
        if isinstance(literal, Aggregate):
            for guard in own_terms(literal):
                if type(guard) is Var and guard.name not in binding:
                    binding[guard.name] = UNKNOWN if literal.function in ("#min", "#max") else NUMBER
            return None
        if not isinstance(literal, Comparison) or not literal.relations:
            return None
        results = []
        for left, relation, right in literal.pairs:
            fresh = type(left) is Var and left.name not in binding
            result = compare(fill(left, binding), relation, fill(right, binding))
            if relation == "=" and not literal.nots and result is None:
                met = bind(left, fill(right, binding), binding) and bind(right, fill(left, binding), binding)
                result = met if fresh or not met else None
            results.append(result)
        holds = False if False in results else None if None in results else True
        return holds if holds is None or literal.nots != 1 else not holds


def _narrows(wanted: Term, shape: Term) -> bool:
    """Whether a known value is being looked for in a hole."""
    return any(type(hole) is Var and type(value) is not Var for value, hole in aligned(wanted, shape))


def _narrows_any(wanted: Term, shape: Term, before: Binding, after: Binding) -> bool:
    changed = ((after[name], was) for name, was in before.items() if after[name] is not was)
    return _narrows(wanted, shape) or any(_narrows(*pair) for pair in changed)


def _only(ways: list[Way], literals: Sequence[Literal]) -> list[Way]:
    """These ways, without the variables that these literals do not need."""
    needed = names_in(*literals)
    return [({name: each[name] for name in each if name in needed}, level) for each, level in ways]


def _few(ways: Iterable[Way]) -> list[Way]:
    """These ways without repeats, or one that covers them all if they are many."""
    found = {tuple(binding.items()): (binding, level) for binding, level in sorted(ways, key=lambda w: w[1])}
    kept = list(found.values())
    if len(kept) <= _MAX_WAYS:
        return kept
    merged = {name: reduce(cover, (each.get(name, UNKNOWN) for each, _ in kept)) for name in kept[0][0]}
    return [(merged, min(MAYBE, max(level for _, level in kept)))]
