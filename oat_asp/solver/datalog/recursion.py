"""Keeps what rules that feed each other derive up to date, by semi-naive evaluation."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Signature, signature
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.joins import Join, joins_of
from oat_asp.solver.datalog.table import Rows, Table, touched
from oat_asp.solver.datalog.units import LIGHT

# A round costs about as much as this many steps. From a few rounds on, terms may be growing without end.
_ROUND, _WEIGHED_FROM = 20, 4


class _Member:
    """One rule of a recursion. For the recursion's predicates, `tables` are its own."""

    def __init__(self, rule: Rule, tables: Mapping[Function, Table], doubtful: bool) -> None:
        self.rule, self.doubtful, self._reads = rule, doubtful, tables
        self.needs = [tables[atom] for atom, needed in rule.reads() if needed]
        self.gives = signature(rule.heads()[0])
        self.tables: list[Table] = []
        self.joins: dict[int | None, Join] = {}

    def fire(self, latest: Mapping[Table, Rows] | None, out: Rows, budget: Budget) -> None:
        """Derives what the rule can: from everything, or only with one of the latest atoms."""
        if self.doubtful:
            raise Unsupported(f"a loop through negation at {self.rule.file}:{self.rule.line}")
        joins, made = joins_of(self.rule), self.joins
        tables = self.tables = self.tables or [self._reads[atom] for atom in joins.plan.atoms]
        if latest is None:
            (made.get(None) or made.setdefault(None, joins.whole(tables)))(tables, out, budget)
            return
        for place in joins.plan.joined:
            if rows := latest.get(tables[place]):
                join = made.get(place) or made.setdefault(place, joins.seeded(tables, place))
                join(tables, out, budget, rows)


class Recursion:
    """The `doubtful` rules feed themselves through negation. `reads` are the atoms from outside."""

    def __init__(
        self,
        rules: Sequence[Rule],
        doubtful: Sequence[Rule],
        reads: Mapping[Function, Table],
        outputs: Mapping[Signature, Table],
    ) -> None:
        self.rules, self._outputs = rules, outputs
        self._own = {each: Table(set(), bytearray()) for each in outputs}
        tables = {atom: self._own.get(signature(atom), table) for atom, table in reads.items()}
        self._members = [_Member(rule, tables, rule in doubtful) for rule in rules]
        self._seeds = list(
            {(signature(a), table): None for a, table in reads.items() if tables[a] is not table}
        )
        self._inputs = list(dict.fromkeys(reads.values()))
        # More atoms in these tables can take a result away.
        self._tested = {reads[atom] for rule in rules for atom, needed in rule.reads() if not needed}
        self._seen: list[int] | None = None
        self._planned = 0

    def run(self, budget: Budget) -> None:
        seen, self._seen = self._seen, None
        latest = self._additions(seen) if seen else None
        before = budget.granted - budget.left
        if latest is None:
            for table in self._own.values():
                if table.rows:
                    table.replace(set())
            for each, table in self._seeds:
                self._own[each].update(table.rows - self._own[each].rows, set())
        else:
            for each, table in self._seeds:
                self._add(each, latest.get(table, set()), latest)
        added = self._fixpoint(latest, budget)
        for each, output in self._outputs.items():
            if latest is not None:
                output.update(added.get(self._own[each], set()), set())
            elif output.rows or self._own[each].rows:
                output.replace(set(self._own[each].rows))
        cost = budget.granted - budget.left - before
        if latest is not None or cost > 4 * LIGHT:
            self._seen = [table.version() for table in self._inputs]
        if cost > 4 * max(self._planned, LIGHT):
            self._planned = cost
            for member in self._members:
                member.joins.clear()

    def _additions(self, seen: list[int]) -> dict[Table, Rows] | None:
        """The new atoms in each table, if nothing has changed that could take a result away."""
        found = {}
        for table, version in zip(self._inputs, seen, strict=True):
            changes = table.since(version)
            if changes is None:
                return None
            if changes:
                found[table] = touched(changes)
                if table in self._tested or not found[table] <= table.rows:
                    return None
        return found

    def _add(self, predicate: Signature, rows: Rows, latest: dict[Table, Rows]) -> None:
        table = self._own[predicate]
        if new := rows - table.rows:
            table.update(new, set())
            latest[table] = latest[table] | new if table in latest else new

    def _fixpoint(self, latest: dict[Table, Rows] | None, budget: Budget) -> dict[Table, Rows]:
        """Derives until nothing is new. Returns the latest atoms of all rounds."""
        added: dict[Table, Rows] = {}
        rounds = 0
        while latest is None or latest:
            derived: dict[Signature, Rows] = {}
            for table, rows in (latest or {}).items():
                added.setdefault(table, set()).update(rows)
            for member in self._members:
                if latest is None or not latest.keys().isdisjoint(member.needs):
                    for table in member.needs:
                        if not table.rows:
                            break
                    else:
                        member.fire(latest, out := derived.setdefault(member.gives, set()), budget)
                        if rounds >= _WEIGHED_FROM and joins_of(member.rule).plan.nests:
                            budget.weigh(out)
            latest, rounds = {}, rounds + 1
            for each, rows in derived.items():
                self._add(each, rows, latest)
                budget.spend(_ROUND)
        return added
