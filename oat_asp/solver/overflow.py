"""Rules that notice when an author's arithmetic leaves 32 bits, where clingo would wrap in silence."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from attrs import evolve

from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule, terms
from oat_asp.asp.terms import LARGEST, Op, Term, Var, subterms, variables


def overflow_rules(rules: Iterable[Rule]) -> list[Rule]:
    """For each risky operation, a rule that derives `_oat_overflow(File, Line)` when it wraps."""
    found: dict[str, Rule] = {}
    for rule in rules:
        if rule.library:
            continue
        for context, alarm in _alarms(rule):
            if (body := _safe(context, alarm)) is not None:
                guard = evolve(rule, head=(Atom(("_oat_overflow", rule.file, rule.line)),), body=body)
                found[str(guard)] = guard
    return list(found.values())


def _alarms(rule: Rule) -> Iterator[tuple[list[Literal], list[Literal]]]:
    """Pairs of the literals under which an operation is evaluated, and those that say it wrapped."""
    for literal in (*rule.head, *rule.body):
        others = [other for other in rule.body if other is not literal]
        for part in literal.elements if isinstance(literal, Aggregate) else (literal,):
            context = [*others, *(part.condition if isinstance(part, Element) else ())]
            for operation in (inner for term in terms(part) for inner in subterms(term) if type(inner) is Op):
                clear = [c for c in context if not any(operation in subterms(term) for term in terms(c))]
                yield from ((clear, alarm) for alarm in _wrapped(operation))
        if isinstance(literal, Aggregate) and literal in rule.body and literal.function.startswith("#sum"):
            yield others, [evolve(literal, left=(LARGEST, "<="), right=None, nots=0)]
            yield others, [evolve(literal, left=(-LARGEST, ">"), right=None, nots=0)]


def _wrapped(operation: Op) -> Iterator[list[Literal]]:
    if len(operation.arguments) != 2 or any(part == Var("_") for part in subterms(operation)):
        return
    left, right = operation.arguments
    size = Op("|", (left,)), Op("|", (right,))
    if operation.operator == "*":
        # The `?` keeps the divisor off zero whatever order clingo evaluates these in.
        divisor = Op("?", (size[0], Op("**", (0, size[0]))))
        yield [Comparison((size[1], Op("/", (LARGEST, divisor))), (">",))]
    elif operation.operator in "+-":
        halves = Op(operation.operator, (Op("/", (left, 2)), Op("/", (right, 2))))
        sign = Op("^", (halves, operation))
        yield [Comparison((Op("|", (halves,)), 2**29), (">",)), Comparison((sign, 0), ("<",))]
    elif operation.operator == "**":
        step = Var("_OatPower")
        yield [
            Comparison((step, Op("..", (1, 31))), ("=",)),
            Comparison((step, right), ("<",)),
            Comparison((size[0], 1), (">",)),
            Comparison(
                (Op("**", (size[0], step)), Op("/", (LARGEST, Op("?", (size[0], Op("**", (0, size[0]))))))),
                (">",),
            ),
        ]


def _safe(context: Sequence[Literal], alarm: list[Literal]) -> tuple[Literal, ...] | None:
    """The alarm under as much of the context as can be grounded, or None if its variables are unbound."""
    outer = {name for part in context if isinstance(part, Atom | Comparison) for name in _names(terms(part))}
    bound = {"_OatPower"}
    kept: list[Literal] = []
    waiting = list(context)
    while ready := [part for part in waiting if _needs(part, bound, outer) <= bound]:
        for part in ready:
            bound |= _binds(part)
            waiting.remove(part)
        kept += ready
    needed = {name for part in alarm for name in _names(terms(part))}
    needed = needed if isinstance(alarm[0], Comparison) else needed & outer
    return (*kept, *alarm) if needed <= bound else None


def _names(found: Iterable[Term]) -> set[str]:
    return {name for term in found for name in variables(term)}


def _computed(found: Iterable[Term]) -> set[str]:
    return _names(part for term in found for part in subterms(term) if type(part) is Op)


def _assigned(literal: Aggregate) -> set[str]:
    assigns = literal.left is not None and literal.left[1] == "=" and not literal.nots
    return _names(literal.left[:1]) if literal.left and assigns else set()


def _needs(literal: Literal, bound: set[str], outer: set[str]) -> set[str]:
    if isinstance(literal, Atom) and not literal.nots:
        return _computed(literal.term[1:])
    if isinstance(literal, Comparison) and literal.relations == ("=",) and not literal.nots:
        left, right = literal.terms
        return _computed(literal.terms) | (set() if variables(left) <= bound else variables(right))
    if isinstance(literal, Aggregate):
        guards = _names([*(literal.left or ())[:1], *(literal.right or ())[1:]])
        return ((_names(terms(literal)) & outer) | guards) - _assigned(literal)
    return _names(terms(literal)) & outer


def _binds(literal: Literal) -> set[str]:
    if isinstance(literal, Aggregate):
        return _assigned(literal)
    return set() if isinstance(literal, Element) else _names(terms(literal))
