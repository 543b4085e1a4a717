"""Keeps what one rule derives up to date with what it reads.

A rule that has little to do is evaluated anew. One that has much files its results under the atoms of one
of its body literals, the driver, and redoes only those of them that a change reaches.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import chain, repeat

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import Function, Row
from oat_asp.solver.datalog.budget import Budget
from oat_asp.solver.datalog.joins import Joins, joins_of
from oat_asp.solver.datalog.ledger import LARGEST_DELTA, EffectAccount
from oat_asp.solver.datalog.table import AtomTable, Change, Output, Rows, size_of, touched
from oat_asp.solver.datalog.writer import Join

# Up to this many steps, evaluating anew is quicker than following changes.
LIGHT = 48
_MOST_PATIENCE = 64
_IDLE = -1


class Single:
    """A rule that does not feed itself. It is compiled when it first has something to read."""

    def __init__(
        self, rule: Rule, read: Callable[[Function], AtomTable], needs: list[AtomTable], output: Output
    ) -> None:
        self.rules, self.output = [rule], output
        self._read, self._needs = read, needs
        self._tables: list[AtomTable] = []
        self._joins: Joins
        self._join: Join | None = None
        self._groups: _Groups | None = None
        self._seen: list[int] | None = None
        self._cost, self._calm = _IDLE, 0
        self._patience = 1

    def run(self, budget: Budget) -> None:
        for table in self._needs:
            if not table.rows:
                if self._cost >= 0:
                    self._seen = self._groups = None
                    self.output.clear()
                    self._cost = _IDLE
                return
        if self._seen is not None:
            seen, self._seen = self._seen, None
            if self._follow(seen, budget):
                self._seen = [table.version() for table in self._tables]
                return
        self._groups = None
        if not self._tables:
            self._joins = joins_of(self.rules[0])
            self._tables = list(map(self._read, self._joins.plan.atoms))
        before, output, self._cost = budget.granted - budget.left, self.output, 0
        if not isinstance(output, EffectAccount):
            self._join = self._join or self._joins.whole(self._tables)
            rows: Rows = set()
            self._join(self._tables, rows, budget)
            output.replace(rows)
        else:
            self._join = self._join or self._joins.entering(self._tables, LARGEST_DELTA)
            if not output.fill(self._join, self._tables, budget):
                derived: list[Row] = []
                self._joins.listed(self._tables)(self._tables, derived, budget)
                output.recount(derived)
        self._cost = cost = budget.granted - budget.left - before
        if cost > LIGHT:
            self._seen = [table.version() for table in self._tables]
            # Where there is much to do, the order of the join follows the tables' sizes.
            self._join = None

    def _follow(self, seen: list[int], budget: Budget) -> bool:
        """Redoes only what the changes reach, unless that is much of the rule's work."""
        changes = self._few_changes(seen)
        groups, self._groups = self._groups, None
        if changes is None or (groups and not groups.follow(changes, budget)):
            if groups and self._calm < self._patience + 4:
                self._patience = min(2 * self._patience, _MOST_PATIENCE)
            self._calm = 0
            return False
        self._calm += 1
        if not groups and self._calm >= self._patience and (driver := self._driver(changes)) is not None:
            groups = _Groups(self._joins, self._tables, driver, self.output, budget)
        self._groups = groups
        return bool(groups)

    def _few_changes(self, seen: list[int]) -> dict[int, list[Change]] | None:
        found, joined = {}, self._joins.plan.joined
        for place, table in enumerate(self._tables):
            changes = table.since(seen[place])
            if changes is None:
                return None
            if changes:
                size = size_of(changes)
                if 3 * size > 2 * (len(table.rows) if place in joined else max(len(table.rows), self._cost)):
                    return None
                found[place] = changes
        return found

    def _driver(self, changes: Mapping[int, list[Change]]) -> int | None:
        """A large table that every change can be traced to, and if possible one that changes itself."""
        plan = self._joins.plan
        sizes = {
            place: len(self._tables[place].rows) * (16 if place in changes else 1)
            for place in plan.joined
            if 8 <= len(self._tables[place].rows) <= 16 * self._cost
            and plan.paths(place).keys() >= changes.keys()
        }
        return max(sizes, key=sizes.__getitem__, default=None)


class _Groups:
    """What a rule derives from each atom of its driver."""

    def __init__(
        self, joins: Joins, tables: list[AtomTable], driver: int, output: Output, budget: Budget
    ) -> None:
        self._joins, self._tables, self._driver, self._output = joins, tables, driver, output
        self._join = joins.grouped(tables, driver)
        self._finders: dict[int, Join | None] = {}
        self._heads: dict[Row, list[Row]] = {}
        derived: list[Row] = []
        self._join(tables, derived, budget, tables[driver].rows, self._heads)
        output.recount(derived)

    def follow(self, changes: Mapping[int, list[Change]], budget: Budget) -> bool:
        """Whether the changes could be followed. If not, nothing was altered."""
        tables, rows = self._tables, self._tables[self._driver].rows
        reached = touched(changes.get(self._driver, []))
        for place in changes:
            if place != self._driver:
                if place not in self._finders:
                    self._finders[place] = self._joins.finder(tables, self._driver, place)
                if (finder := self._finders[place]) is None:
                    return False
                finder(tables, reached, budget, touched(changes[place]))
        present = reached & rows
        if 2 * len(present) > len(rows):
            return False
        if reached:
            lost = list(chain.from_iterable(map(self._heads.pop, reached, repeat(()))))
            gained: list[Row] = []
            self._join(tables, gained, budget, present, self._heads)
            if gained or lost:
                self._output.settle(gained, lost)
        return True
