"""A form of the sensed facts that stays the same from cycle to cycle, and rules rewritten to read it.

An id's number comes from its place in the stream. `past` holds the cycle in which a proposition arose, and
`#born` its time. `#cycle` and `#time` are the present. `#aged(Time, Age)` has an age that is exact only
as far as the rules' limits can tell, so it changes only when a comparison does. No rule can write a `#`.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from typing import Any

from attrs import evolve

from oat_asp.asp.rewriting import Namer, replace
from oat_asp.asp.syntax import Aggregate, Atom, Comparison, Element, Literal, Rule, atoms, rebuilt
from oat_asp.asp.terms import ANY, LARGEST, Function, Op, Row, Term, Var, name_of, signature
from oat_asp.solver.ages import AgeFlow
from oat_asp.solver.schema import Schema

SLOT_NAMES = frozenset(f"_oat_{kind}" for kind in ("id", "situation", "lost", "set", "object"))
# The time of what is derived in this cycle.
JUST_NOW = "now"
# The views of sensed predicates that identity.py writes.
_VIEW = re.compile(r"_oat_(age|in|refers|member)_(\d+)")
_CYCLE, _TIME, _AGE = Var("_OatCycle"), Var("_OatTime"), Var("_OatAge")


def age_at(now: float, born: float | str) -> int:
    """Whole seconds. Time that steps back counts as none."""
    return 0 if isinstance(born, str) else min(max(int(now - born + 1e-6), 0), LARGEST)


def row_name(atom: Function) -> str:
    """`age@3` is a view of `age`: it has all those atoms and some of its own, all under the name `age`."""
    return name_of(atom).partition("@")[0]


def slots_in(terms: Iterable[Any], found: set[Any]) -> set[Any]:
    """Adds the terms, at any depth, that stand for an id, a situation or a set."""
    for term in terms:
        if type(term) is tuple and len(term) > 1:
            if term[0] in SLOT_NAMES:
                found.add(term)
            else:
                slots_in(term, found)
    return found


class Rewriter:
    """`limits` are the ages at which `#aged` must change. `added` are further rules that it needs."""

    def __init__(self, rules: Sequence[Rule], schema: Schema) -> None:
        self._flow = AgeFlow(rules, schema)
        self._namer = Namer("Then")
        self.limits: set[int] = set()
        self.added: dict[str, Rule] = {}

    def rewritten(self, rule: Rule) -> Rule | None:
        """None for a rule that only copies into a view."""
        if rule.is_plain and _VIEW.fullmatch(name_of(head := rule.heads()[0])):
            if [atom[1:] for atom, _ in rule.reads()] == [head[1:]]:
                return None
            if _is_age(head):
                return evolve(rule, head=(Atom((*_born(head)[:2], JUST_NOW)),))
            if row_name(_viewed(head)) == "in":
                # The names are found apart, so that a new situation does not look through all that stands.
                names = Atom((f"#new {head[0]} {rule.body[0]}", head[1]))
                self.added[name_of(names.term)] = evolve(rule, head=(names,), body=rule.body[:-1])
                rule = evolve(rule, body=(names, rule.body[-1]))
        rule = self._timeless(rule)
        has_view = any(_VIEW.fullmatch(name_of(atom.term)) for atom in atoms(*rule.literals))
        return rule.mapped(_viewed, _viewed) if has_view else rule

    def _timeless(self, rule: Rule) -> Rule:
        if rule.library and (slots := [each[1] for each in _parts(rule) if each[0] == "_oat_id"]):
            rule = _counting_slots(rule, slots)
        if not any(_is_age(atom) or signature(atom) == ("past", 2) for atom, _ in rule.reads()):
            return rule
        lone = {ANY, *(part for part, uses in Counter(rule.subterms()).items() if uses == 1)}
        return evolve(
            rule, body=self._literals(rule, rule.body, {each for each in lone if type(each) is Var})
        )

    def _literals(self, rule: Rule, literals: Iterable[Literal], lone: set[Var]) -> tuple[Any, ...]:
        found: list[Literal] = []
        for each in literals:
            if isinstance(each, Atom):
                found += self._atom(rule, each, lone)
            elif isinstance(each, Element):
                literal = each.literal and rebuilt(each.literal, atom=self._materialised)
                found.append(Element(each.terms, literal, self._literals(rule, each.condition, lone)))
            elif isinstance(each, Aggregate):
                found.append(evolve(each, elements=self._literals(rule, each.elements, lone)))
            else:
                found.append(each)
        return tuple(found)

    def _atom(self, rule: Rule, literal: Atom, lone: set[Var]) -> list[Literal]:
        atom, then = literal.term, self._namer.fresh()
        if signature(atom) == ("past", 2):
            if atom[2] in lone:
                return [literal]
            now = Atom(("#cycle", cycle := self._namer.fresh()))
            if type(atom[2]) is int:
                return [now, Atom(("past", atom[1], Op("-", (cycle, atom[2]))), literal.nots)]
            if not literal.nots:
                return [Atom(("past", atom[1], then)), now, _equal(atom[2], Op("-", (cycle, then)))]
        elif _is_age(atom):
            if atom[2] in lone:
                return [Atom(_born(atom), literal.nots)]
            if not literal.nots:
                born, uses = Atom((*_born(atom)[:2], then)), self._flow.uses(rule, atom)
                if uses.exact:
                    now = Atom(("#time", time := self._namer.fresh()))
                    return [born, now, _equal(atom[2], Op("#age", (time, then)))]
                self.limits |= {int(limit) + more for limit in uses.limits for more in (0, 1)}
                return [born, Atom(("#aged", then, atom[2]))]
        return [Atom(self._materialised(atom), literal.nots)]

    def _materialised(self, atom: Function) -> Function:
        """An atom of a predicate that holds every exact value, and so changes whole in each cycle."""
        if not _is_age(atom) and signature(atom) != ("past", 2):
            return atom
        head, then = (f"#exact {atom[0]}", Var("Id"), _AGE), Var("Then")
        body: tuple[Function, Function, Op]
        if atom[0] == "past":
            body = ("past", Var("Id"), then), ("#cycle", _CYCLE), Op("-", (_CYCLE, then))
        else:
            body = _born((atom[0], Var("Id"), then)), ("#time", _TIME), Op("#age", (_TIME, then))
        self.added[head[0]] = Rule((Atom(head),), (Atom(body[0]), Atom(body[1]), _equal(_AGE, body[2])))
        return head[0], *atom[1:]


def _equal(left: Term, right: Term) -> Comparison:
    return Comparison((left, right), ("=",))


def _is_age(atom: Function) -> bool:
    """Whether this is `age/2`, or one of the views of it that identity.py writes."""
    return len(atom) == 3 and (atom[0] == "age" or name_of(atom).removeprefix("_oat_age_").isdigit())


def _born(atom: Function) -> Function:
    return ("#born" + name_of(_viewed(atom)).removeprefix("age"), *atom[1:])


def _viewed(atom: Function) -> Function:
    found = _VIEW.fullmatch(name_of(atom))
    return (f"{found[1]}@{found[2]}", *atom[1:]) if found else atom


def _parts(rule: Rule) -> list[Function]:
    return [each for each in rule.subterms() if type(each) is tuple and len(each) == 2]


def _counting_slots(rule: Rule, slots: list[Term]) -> Rule:
    """A library may count through a cycle's ids, whose numbers here pass clingo's range."""

    def counted(part: Term) -> Term | None:
        steps = type(part) is Op and part.operator == "+" and part.arguments[1] == 1
        return (
            Op("#next", part.arguments[:1])
            if type(part) is Op and steps and part.arguments[0] in slots
            else None
        )

    return evolve(rule, head=tuple(rebuilt(each, lambda term: replace(term, counted)) for each in rule.head))


class Ages:
    """Keeps `#aged` for the times that are in use, with an alarm for each at its next limit."""

    def __init__(self, limits: Iterable[int]) -> None:
        self._limits = sorted({0, *(each for each in limits if each > 0)})
        self._uses: dict[float, int] = {}
        self._ages: dict[float, int] = {}
        self._alarms: list[tuple[float, float]] = []
        self._now = 0.0

    def advance(
        self, now: float, came: list[float], went: list[float], added: list[Row], removed: list[Row]
    ) -> None:
        """Adds the changes of `#aged` to the two lists. `came` and `went` are the times in `#born`."""
        uses, ages, alarms, limits = self._uses, self._ages, self._alarms, self._limits
        due = set()
        for time in came:
            uses[time] = uses.get(time, 0) + 1
            if time not in ages:
                due.add(time)
        for time in went:
            uses[time] -= 1
            if not uses[time]:
                del uses[time]
                due.discard(time)
                removed += [("#aged", time, ages.pop(time))] if time in ages else []
        if now < self._now or len(alarms) > 2 * len(uses) + 64:
            alarms.clear()
            due = set(uses)
        self._now = now
        while alarms and alarms[0][0] <= now + 1e-3:
            due.add(heappop(alarms)[1])
        for time in due & uses.keys():
            passed = bisect_right(limits, age_at(now, time))
            if (old := ages.get(time)) != (age := limits[passed - 1]):
                ages[time] = age
                added.append(("#aged", time, age))
                removed += [] if old is None else [("#aged", time, old)]
            if passed < len(limits):
                heappush(alarms, (time + limits[passed], time))
