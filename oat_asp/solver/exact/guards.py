"""Generates guards: rules that find where clingo's arithmetic or ordering would be wrong in silence.

An instance of a rule is at fault when one of its operations has no exact value, and each of its literals
either holds or rests on such an operation. That does not depend on the order in which literals are evaluated.

A guard is the rule's body with each operation handed to Python, as `(Value, Status) = @_oat_exact(...)`.
A test of a value is waived unless its status is 0. Guards are slow, so `screens` says when they are needed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from typing import TypeAlias

from attrs import evolve, frozen

from oat_asp.asp.arithmetic import ORDERINGS
from oat_asp.asp.rewriting import Namer, is_positive, names_in, outer_names, replace, substitute
from oat_asp.asp.syntax import (
    Aggregate,
    Atom,
    Comparison,
    Element,
    Literal,
    Rule,
    elements,
    own_terms,
    rebuilt,
    terms,
)
from oat_asp.asp.terms import ANY, LARGEST, Op, Term, Var, operations, subterms, variables
from oat_asp.solver.exact.calls import UNKNOWN, quoted
from oat_asp.solver.exact.screens import is_extreme, is_small, is_sum, orders_input

# The cause of a fault, and the body under which it arises.
Guard: TypeAlias = tuple[Term, tuple[Literal, ...]]

_SUM_OVERFLOW = f"overflow: a #sum in this rule is beyond clingo's range of ±{LARGEST}"


def guards(rule: Rule, whole_body: bool = False) -> tuple[list[Guard], list[Guard]]:
    """The guards of a rule's sums, and those of its other operations, each in the order of evaluation.

    Clingo can bind a variable by inequalities alone. Should the guards be unsafe for that, ask for them
    again with the rule's `whole_body` in front.
    """
    scope = _Scope(rule, whole_body)
    scope.add(rule.body)
    sums: list[Guard] = []
    others = list(scope.guards())
    aggregates = [(n, step.literal) for n, step in enumerate(scope.steps) if step.is_risky]
    for place, literal in (*aggregates, *((len(scope.steps), each) for each in rule.head)):
        before = scope.before(place)
        in_head = place == len(scope.steps)
        if isinstance(literal, Aggregate):
            sums += [(_SUM_OVERFLOW, (*before.body(), each)) for each in _overflowing(literal)]
            others += before.order_guards(literal)
            if in_head:
                others += before.element_guards(Element(own_terms(literal), None, ()))
        for element in elements(literal):
            is_counted = not in_head and isinstance(literal, Aggregate)
            others += before.element_guards(element, is_sum(literal), is_counted, in_head)
    return sums, others


@frozen
class _Step:
    """A literal, in its place in the order of evaluation. `statuses` are those that its inputs rest on.

    A `test` binds nothing. A `total` step holds even for the stand-in of a value that failed; a `partial` one
    may not. `status` is the variable in which the step reports a failure. It `is_risky` if it is an aggregate
    whose own arithmetic can fail.
    """

    literal: Literal
    kind: str
    needs: frozenset[str]
    binds: frozenset[str]
    statuses: frozenset[str]
    status: Var | None = None
    is_risky: bool = False


class _Scope:
    """The literals of a body as steps, each after those that bind its variables."""

    def __init__(self, rule: Rule, whole_body: bool) -> None:
        self.rule, self.whole_body = rule, whole_body
        self.outer = outer_names(*rule.literals)
        self.inputs = set(rule.inputs)
        self.namer = Namer("Guard")
        self.steps: list[_Step] = []
        # For each variable that is bound so far, the statuses that its value rests on.
        self.bound: dict[str, frozenset[str]] = {}

    def before(self, place: int) -> _Scope:
        """This scope without the steps, from this place on, that a failure could make false."""
        scope = copy(self)
        scope.steps, scope.bound = [], {}
        for n, step in enumerate(self.steps):
            is_doubtful = n >= place and step.kind == "partial" and (step.statuses or step.is_risky)
            if step.needs <= scope.bound.keys() and not is_doubtful:
                scope.steps.append(step)
                scope.bound |= {name: self.bound[name] for name in step.binds}
        return scope

    def body(self) -> Iterator[Literal]:
        for step in self.steps:
            if step.kind == "test" and step.statuses and isinstance(step.literal, Atom | Comparison):
                exact = (Comparison((Var(name), 0), ("=",)) for name in sorted(step.statuses))
                yield Element((), step.literal, tuple(exact))
            else:
                yield step.literal

    def guards(self, first: int = 0) -> Iterator[Guard]:
        for n, step in enumerate(self.steps[first:], first):
            if step.status:
                yield step.status, (*self.before(n).body(), Comparison((step.status, 0), ("!=",)))

    def element_guards(
        self, element: Element, is_weighed: bool = False, is_counted: bool = False, in_head: bool = False
    ) -> Iterator[Guard]:
        """The element's literal is part of its condition if it `is_counted`, or binds variables itself."""
        apart = {name: Var(f"_OatLocal{name}") for name in names_in(element) - self.outer}
        self.inputs |= {variable.name for name, variable in apart.items() if name in self.inputs}
        element = rebuilt(element, partial(substitute, values=apart))
        weights = (Op("+", element.terms[:1]),) if is_weighed and element.terms else ()
        checked: list[Literal] = [Comparison((("", *weights, *element.terms[len(weights) :]),))]
        condition: list[Literal] = list(element.condition)
        if element.literal:
            binds = not in_head and names_in(element.literal) - names_in(*condition) - self.outer
            (condition if is_counted or binds else checked).append(element.literal)
        scope = self.before(len(self.steps))
        scope.add(condition, checked)
        return scope.guards(len(self.steps))

    def order_guards(self, aggregate: Aggregate) -> Iterator[Guard]:
        """An aggregate orders its result against its bounds, and a `#min` or a `#max` its values too."""
        result, other, status = (self.namer.fresh() for _ in range(3))
        counted = _counted(aggregate)
        values = [term for each in counted for term in each.terms[:1] if is_extreme(aggregate)]
        has_input = any(orders_input(self.inputs, each) for each in values)
        body = [*self.body(), Aggregate(aggregate.function, counted, (result, "="))]
        if not is_extreme(aggregate):
            body[-1] = Comparison((result, 0), ("=",))
        tests = [(relation, term, aggregate.nots % 2) for relation, term in aggregate.bounds]
        if has_input:
            relation, opposite = ("<", "#max") if aggregate.function == "#min" else (">", "#min")
            body.append(Aggregate(opposite, counted, (other, "=")))
            tests.insert(0, (relation, other, 0))
        for relation, term, denied in tests:
            is_checked = relation in ORDERINGS and (has_input or orders_input(self.inputs, term))
            if is_checked and variables(term) <= {other.name, *self.bound}:
                call = _call("order", (result, relation, term, denied), ANY, status)
                yield status, (*body, call, Comparison((status, 0), ("!=",)))

    def add(self, literals: Sequence[Literal], checked: Sequence[Literal] = ()) -> None:
        """Adds steps for these literals, and for the operations alone of those that are only `checked`."""
        for literal in literals if self.whole_body else ():
            self._take(literal, "total", needs=set())
        links = [link for literal in literals for link in _links(literal)]
        waiting = list(map(self._flat, links))
        unenforced = [self._flat(link) for literal in checked for link in _links(literal)]
        waiting += self.namer.equations
        self.namer.equations.clear()
        while waiting:
            rank, place = min((self._rank(each), n) for n, each in enumerate(waiting))
            if rank == _INVERSE:
                self._invert(waiting[place])
            elif rank < _STUCK:
                waiting += self._evaluate(waiting.pop(place))
            elif not self._bind_by_inequalities(links, waiting):
                break
        for literal in unenforced:
            if names_in(literal) <= self.bound.keys():
                self._check_order(literal)

    def _flat(self, literal: Literal) -> Literal:
        """The literal with a variable for each operation outside its elements. `namer` has the equations."""

        def interval(part: Term) -> Term | None:
            if type(part) is not Op or part.operator != "..":
                return self.namer.fresh() if part == ANY else None
            ends = (each if type(each) is int else named(Op("+", (each,))) for each in part.arguments)
            return self.namer.name(Op("..", tuple(ends)))

        def named(term: Term) -> Term:
            return replace(
                term,
                lambda part: (
                    (interval(part) or self.namer.name(replace(part, interval))) if type(part) is Op else None
                ),
            )

        if isinstance(literal, Aggregate):
            return evolve(rebuilt(evolve(literal, elements=()), named), elements=literal.elements)
        return literal if isinstance(literal, Element) else rebuilt(literal, named)

    def _needs(self, literal: Literal) -> set[str]:
        """The variables that must be bound before the literal can be evaluated."""
        if is_positive(literal):
            return set()
        if isinstance(literal, Aggregate):
            bounds = [term for relation, term in literal.bounds if relation != "=" or literal.nots]
            return names_in(*literal.elements) & self.outer | variables(*bounds)
        if sides := _equation(literal):
            return variables(sides[1] if type(sides[1]) is Op or self._knows(sides[1]) else sides[0])
        return names_in(literal) & self.outer if isinstance(literal, Element) else names_in(literal)

    def _knows(self, term: Term) -> bool:
        return variables(term) <= self.bound.keys() and ANY not in subterms(term)

    def _rank(self, literal: Literal) -> int:
        """What cannot fail comes first, so that it is part of every guard."""
        sides = _equation(literal)
        if not self._needs(literal) <= self.bound.keys() or (sides and not any(map(self._knows, sides))):
            return _INVERSE if sides and self._knows(sides[0]) and self._unknown(sides[1]) else _STUCK
        awaits_value = any(name.startswith("_OatGuard") for name in outer_names(literal) - {*self.bound})
        if isinstance(literal, Aggregate):
            # Assigning an aggregate over a choice takes exponential time, so a computed bound goes first.
            return 4 if awaits_value else 2
        if awaits_value and sides and all(type(side) is tuple for side in sides):
            # Once its parts are computed, an equation of two compound terms is a test, and so in every guard.
            return 4
        return 0 if is_positive(literal) else 3 if sides and type(sides[1]) is Op else 1

    def _evaluate(self, literal: Literal) -> list[Literal]:
        """Adds the step for a literal that is ready. Returns what is left to do of it."""
        sides = _equation(literal)
        if sides and type(sides[1]) is Op and sides[1].operator != "..":
            value, status = self.namer.fresh(), self.namer.fresh()
            self._take(
                _call("exact", (quoted(sides[1]),), value, status), "total", variables(sides[1]), status
            )
            return [Comparison((sides[0], value), ("=",))]
        if is_positive(literal):
            self._take(literal, "total", set())
        elif isinstance(literal, Aggregate | Element):
            self._take(literal, "partial", self._needs(literal) | outer_names(literal) & {*self.bound})
        elif names_in(literal) <= self.bound.keys():
            self._take(literal, "test", names_in(literal) | self._check_order(literal))
        else:
            is_copy = (
                sides
                and type(sides[1]) is not Op
                and any(type(s) is Var and not self._knows(s) for s in sides)
            )
            self._take(literal, "total" if is_copy else "partial", names_in(literal) & {*self.bound})
        return []

    def _take(self, literal: Literal, kind: str, needs: set[str], status: Var | None = None) -> None:
        statuses = frozenset().union(*(self.bound[name] for name in needs))
        binds = frozenset(outer_names(literal) - self.bound.keys())
        self.bound |= dict.fromkeys(binds, statuses | {status.name} if status else statuses)
        inner = [] if isinstance(literal, Atom | Comparison) else list(elements(literal))
        has_input = names_in(literal) & self.inputs
        is_risky = bool(inner and (is_sum(literal) or operations(*terms(*inner)) or has_input))
        self.steps.append(_Step(literal, kind, frozenset(needs), binds, statuses, status, is_risky))

    def _check_order(self, literal: Literal) -> set[str]:
        """Adds a step for each ordering of input in a literal. Returns their statuses."""
        statuses = set()
        for left, relation, right in literal.pairs if isinstance(literal, Comparison) else ():
            if relation in ORDERINGS and orders_input(self.inputs, left, right):
                denied = int(isinstance(literal, Comparison) and literal.nots == 1)
                call = _call("order", (left, relation, right, denied), ANY, status := self.namer.fresh())
                self._take(call, "total", variables(left, right), status)
                statuses.add(status.name)
        return statuses

    def _unknown(self, term: Term) -> Var | None:
        """The variable that clingo can solve this term for: the only one in it, under `+`, `-` and `*`."""
        found = [part for part in subterms(term) if type(part) is Var]
        is_linear = all(each.operator in ("+", "-", "*") for each in operations(term) if variables(each))
        return found[0] if type(term) is Op and len(found) == 1 and is_linear else None

    def _invert(self, literal: Literal) -> None:
        value, term = own_terms(literal)
        if unknown := self._unknown(term):
            linear = quoted(substitute(term, {unknown.name: UNKNOWN}))
            call = _call("solve", (linear, value), unknown, status := self.namer.fresh())
            self._take(call, "partial", variables(value), status)

    def _bind_by_inequalities(self, links: list[Literal], waiting: list[Literal]) -> bool:
        """Keeps the comparisons that may give a variable its range, as in `0 < X < 9`, if there are any."""
        assigned = {
            name
            for each in waiting
            for side in _equation(each) or (own_terms(each) if isinstance(each, Aggregate) else ())
            if type(side) is not Op
            for name in variables(side)
        }
        free = outer_names(*links) - self.bound.keys()
        ranged = free - assigned or free
        usable = [
            each
            for each in links
            if isinstance(each, Comparison)
            and names_in(each) <= ranged | {*self.bound}
            and is_small(*each.terms)
        ]
        if not names_in(*usable) & ranged:
            return False
        for each in usable:
            self._take(each, "total", set())
        return True


_INVERSE, _STUCK = 5, 6


def _links(literal: Literal) -> list[Literal]:
    """A chain of comparisons as one literal for each link."""
    if isinstance(literal, Comparison) and not literal.nots and len(literal.relations) > 1:
        return [Comparison((left, right), (relation,)) for left, relation, right in literal.pairs]
    return [literal]


def _equation(literal: Literal) -> tuple[Term, ...]:
    """The two sides of a literal that says that they are equal, or else nothing."""
    equal = isinstance(literal, Comparison) and (literal.relations, literal.nots) in _EQUAL
    return own_terms(literal) if equal else ()


_EQUAL = ((("=",), 0), (("=",), 2), (("!=",), 1))


def _call(function: str, arguments: tuple[Term, ...], value: Term, status: Var) -> Comparison:
    return Comparison((("", value, status), Op(f"@_oat_{function}", arguments)), ("=",))


def _counted(aggregate: Aggregate) -> tuple[Element, ...]:
    """The elements as they stand in a body, where what a head chooses is one more condition."""
    return tuple(
        Element(each.terms, None, (*each.condition, *filter(None, [each.literal])))
        for each in aggregate.elements
    )


def _overflowing(aggregate: Aggregate) -> Iterator[Aggregate]:
    """Clingo compares a sum with a bound in 64 bits, though it assigns one in 32.

    The bound itself must be in range, so the sum is first moved one towards zero.
    """
    for shift, bound in ((-1, (">=", LARGEST)), (1, ("<=", -LARGEST - 1))) if is_sum(aggregate) else ():
        counted = _counted(aggregate)
        if aggregate.function == "#sum+":
            counted = tuple(
                evolve(each, condition=(*each.condition, Comparison((each.terms[0], 0), (">",))))
                for each in counted
                if each.terms
            )
        yield Aggregate("#sum", (*counted, Element((shift, ("_oat_shift",)), None, ())), right=bound)
