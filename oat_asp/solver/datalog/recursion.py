"""Keeps what rules that feed each other derive up to date, by semi-naive evaluation.

A removal is followed by deleting all that rested on it, and deriving again what has other support.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from operator import attrgetter

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, signature
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.joins import Joins, joins_of
from oat_asp.solver.datalog.table import AtomTable, Rows, touched
from oat_asp.solver.datalog.units import LIGHT
from oat_asp.solver.datalog.writer import Join

# A round costs about as much as this many steps. From a few rounds on, terms may be growing without end.
_ROUND, _WEIGHED_FROM = 20, 4
_LONGEST_WAIT = 32


class _Member:
    """One rule of a recursion. For the recursion's predicates, `tables` are its own."""

    def __init__(self, rule: Rule, tables: Mapping[Function, AtomTable], doubtful: bool) -> None:
        self.rule, self.doubtful, self._reads = rule, doubtful, tables
        self.needs = [tables[atom] for atom, needed in rule.reads() if needed]
        self.gives = signature(rule.heads()[0])
        self.tables: list[AtomTable] = []
        self.joins: dict[int | str, Join] = {}

    def is_idle(self) -> bool:
        return not all(map(attrgetter("rows"), self.needs))

    def fire(self, latest: Mapping[AtomTable, Rows] | None, out: Rows, budget: Budget) -> None:
        """Derives what the rule can: from everything, or only with one of the latest atoms."""
        joins, made = self._compiled(), self.joins
        if latest is None:
            (made.get("whole") or made.setdefault("whole", joins.whole(self.tables)))(
                self.tables, out, budget
            )
            return
        for place in joins.plan.joined:
            if rows := latest.get(self.tables[place]):
                join = made.get(place) or made.setdefault(place, joins.seeded(self.tables, place))
                join(self.tables, out, budget, rows)

    def rederive(self, rows: Rows, out: Rows, budget: Budget) -> None:
        joins, made = self._compiled(), self.joins
        join = made.get("again") or made.setdefault("again", joins.rederiving(self.tables))
        join(self.tables, out, budget, rows)

    def _compiled(self) -> Joins:
        if self.doubtful:
            raise Unsupported(f"a loop through negation at {self.rule.file}:{self.rule.line}")
        joins = joins_of(self.rule)
        self.tables = self.tables or [self._reads[atom] for atom in joins.plan.atoms]
        return joins


class Recursion:
    """The `doubtful` rules feed themselves through negation. `reads` are the atoms from outside."""

    def __init__(
        self,
        rules: Sequence[Rule],
        doubtful: Sequence[Rule],
        reads: Mapping[Function, AtomTable],
        outputs: Mapping[Signature, AtomTable],
    ) -> None:
        self.rules, self._outputs = rules, outputs
        self._own = {each: AtomTable(set(), bytearray()) for each in outputs}
        tables = {atom: self._own.get(signature(atom), table) for atom, table in reads.items()}
        self._members = [_Member(rule, tables, rule in doubtful) for rule in rules]
        self._seeds = list(
            {(signature(a), table): None for a, table in reads.items() if tables[a] is not table}
        )
        self._inputs = list(dict.fromkeys(reads.values()))
        # More atoms in these tables can take a result away.
        self._tested = {reads[atom] for rule in rules for atom, needed in rule.reads() if not needed}
        self._seen: list[int] | None = None
        self._failures = self._wait = 0

    def run(self, budget: Budget) -> None:
        seen, self._seen = self._seen, None
        if seen and self._follow(seen, budget):
            self._seen = [table.version() for table in self._inputs]
            return
        before = budget.granted - budget.left
        for table in self._own.values():
            if table.rows:
                table.replace(set())
        for each, table in self._seeds:
            if table.rows:
                self._add(each, table.rows, {})
        self._fixpoint(None, budget)
        for each, output in self._outputs.items():
            if output.rows or self._own[each].rows:
                output.replace(set(self._own[each].rows))
        cost = budget.granted - budget.left - before
        if cost > 4 * LIGHT:
            self._seen = [table.version() for table in self._inputs]
            for member in self._members:
                member.joins.clear()

    def _follow(self, seen: list[int], budget: Budget) -> bool:
        """Whether the changes could be followed. If not, the recursion's own tables are of no more use."""
        latest: dict[AtomTable, Rows] = {}
        removed: dict[AtomTable, Rows] = {}
        for table, version in zip(self._inputs, seen, strict=True):
            changes = table.since(version)
            if changes is None or (changes and table in self._tested):
                return False
            if moved := touched(changes):
                latest[table] = moved & table.rows
                removed.update({table: gone} if (gone := moved - table.rows) else {})
        doomed = self._retract(removed, latest, budget) if removed else {}
        if doomed is None:
            return False
        for each, table in self._seeds:
            self._add(each, latest.get(table, set()), latest)
        added = self._fixpoint(latest, budget)
        for each, output in self._outputs.items():
            own = self._own[each]
            output.update(added.get(own, set()) - output.rows, doomed.get(own, set()) - own.rows)
        return True

    def _retract(
        self, removed: dict[AtomTable, Rows], latest: dict[AtomTable, Rows], budget: Budget
    ) -> dict[AtomTable, Rows] | None:
        """Deletes what rested on removed atoms, and returns it. What has other support joins the `latest`.

        It gives up, and for a while, where that is much of the whole.
        """
        self._wait -= 1
        # An instance that has lost two atoms from outside would not be found from either.
        if self._wait > 0 or any(sum(table in removed for table in each.needs) > 1 for each in self._members):
            return None
        try:
            if (doomed := self._overdelete(removed, budget)) is not None:
                self._rederive(doomed, latest, budget)
        except (TypeError, ZeroDivisionError, Unsupported):
            # These joins mix old atoms with new, so a fault among them may be none.
            doomed = None
        self._failures = 0 if doomed is not None else min(2 * self._failures + 1, _LONGEST_WAIT)
        self._wait = self._failures
        return doomed

    def _overdelete(self, lost: dict[AtomTable, Rows], budget: Budget) -> dict[AtomTable, Rows] | None:
        doomed: dict[AtomTable, Rows] = {table: set() for table in self._own.values()}
        found = [(self._own[each], lost[table]) for each, table in self._seeds if table in lost]
        while lost:
            for member in self._members:
                if not lost.keys().isdisjoint(member.needs):
                    found.append((self._own[member.gives], set()))
                    member.fire(lost, found[-1][1], budget)
            lost = {}
            for table, rows in found:
                if new := (rows & table.rows) - doomed[table]:
                    doomed[table] |= new
                    lost.setdefault(table, set()).update(new)
            found = []
            if 3 * sum(map(len, doomed.values())) > sum(len(table.rows) for table in doomed):
                return None
        return doomed

    def _rederive(self, doomed: dict[AtomTable, Rows], latest: dict[AtomTable, Rows], budget: Budget) -> None:
        for table, rows in doomed.items():
            table.update(set(), rows)
        found = [(each, doomed[self._own[each]] & table.rows) for each, table in self._seeds]
        for member in self._members:
            if (rows := doomed[self._own[member.gives]]) and not member.is_idle():
                found.append((member.gives, set()))
                member.rederive(rows, found[-1][1], budget)
        for each, rows in found:
            self._add(each, rows, latest)

    def _add(self, predicate: Signature, rows: Rows, latest: dict[AtomTable, Rows]) -> None:
        table = self._own[predicate]
        if new := rows - table.rows:
            table.update(new, set())
            latest[table] = latest[table] | new if table in latest else new

    def _fixpoint(self, latest: dict[AtomTable, Rows] | None, budget: Budget) -> dict[AtomTable, Rows]:
        """Derives until nothing is new. Given the latest atoms, it returns those of all rounds."""
        added: dict[AtomTable, Rows] = {}
        rounds, follows = 0, latest is not None
        while latest is None or latest:
            derived: dict[Signature, Rows] = {}
            for table, rows in latest.items() if latest and follows else ():
                added.setdefault(table, set()).update(rows)
            for member in self._members:
                if (latest is None or not latest.keys().isdisjoint(member.needs)) and not member.is_idle():
                    member.fire(latest, out := derived.setdefault(member.gives, set()), budget)
                    if rounds >= _WEIGHED_FROM and joins_of(member.rule).plan.nests:
                        budget.weigh(out)
            latest, rounds = {}, rounds + 1
            for each, rows in derived.items():
                self._add(each, rows, latest)
                budget.spend(_ROUND)
        return added
