"""Folds effects into each action's value as rules derive them, in place of the sums in rules/core/score.lp.

No table of effects is kept. A rule for `effect` derives `#effect(Action, Delta, Cell)` into an account, and
`#detail` recovers the effects of one action when a rule asks. Whatever rules/core/faults.lp would find wrong
with an effect raises `Unsupported` or TypeError here, and so leaves the cycle to clingo.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from operator import attrgetter, itemgetter, mul
from typing import Any

from oat_asp.asp.syntax import Rule
from oat_asp.asp.terms import IDLE, SILENCE, Row, Term
from oat_asp.solver.datalog.budget import Budget, Unsupported
from oat_asp.solver.datalog.table import AtomTable, Indexer, Output, touched
from oat_asp.solver.datalog.writer import Join

LARGEST_DELTA, _MOST_POINTS = 1000, 10_000_000
# So few effects cannot pass the most points.
_SAFE = 100
_SPARE_CELLS = 1024
_weight = attrgetter("weight")


class Cell:
    """`key` is an effect's entity, horizon and Because, and its future if it has one.

    `weight` is what a Delta of 1 is then worth, in hundredths, or None if that is not stated.
    """

    __slots__ = ("key", "weight")

    def __init__(self, key: Row, weight: int | None) -> None:
        self.key, self.weight = key, weight


class _Cells(dict[Row, Cell]):
    """One object for each key. `overlap` says that some effect may be stated for every future and for one."""

    def __init__(self) -> None:
        self.weights: dict[Row, int] = {}
        self.percents: dict[Term, int] = {}
        self.overlap = False
        self._arities: dict[Row, int] = {}

    def __missing__(self, key: Row) -> Cell:
        self.overlap |= self._arities.setdefault(key[:4], len(key)) != len(key)
        self[key] = cell = Cell(key, self.weight(key))
        return cell

    def weight(self, key: Row) -> int | None:
        weight, percent = self.weights.get(key[1:3]), self.percents.get(key[4]) if len(key) > 4 else 100
        return weight * percent if type(weight) is int and type(percent) is int else None

    def keep(self, cells: Iterable[Cell]) -> None:
        kept = {cell.key: cell for cell in cells}
        self.clear()
        self.update(kept)
        self._arities = {key[:4]: len(key) for key in kept}


class EffectAccount(Output):
    """One rule's Deltas, by action and cell. As a table it has an atom for each silence on a matter."""

    __slots__ = ("_ledger", "deltas")

    def __init__(self, ledger: EffectLedger) -> None:
        super().__init__(set(), ledger.details[5].stale)
        self._ledger = ledger
        self.deltas: dict[Term, dict[Cell, int]] = {}
        ledger.accounts.append(self)

    def clear(self) -> None:
        self.recount([])

    def recount(self, derived: list[Row]) -> None:
        _check_range(derived)
        self.extra = {}
        deltas: dict[Term, dict[Cell, int]] = {}
        self._enter(deltas, derived)
        self._take(deltas)

    def fill(self, join: Join, tables: list[AtomTable], budget: Budget) -> bool:
        """Has a join enter each Delta directly. That fails, and alters nothing, if a cell has several."""
        deltas: dict[Term, dict[Cell, int]] = defaultdict(dict)
        if join(tables, deltas, budget, (), self._ledger.cells) > sum(map(len, deltas.values())):
            return False
        self._take(deltas)
        return True

    def _take(self, deltas: dict[Term, dict[Cell, int]]) -> None:
        if deltas != self.deltas:
            self._ledger.note(self.deltas, deltas)
            self.deltas = deltas
        self.replace(_matters(deltas))

    def settle(self, gained: list[Row], lost: list[Row]) -> None:
        cells, deltas, extra = self._ledger.cells, self.deltas, self.extra
        _check_range(gained)
        actions = set(map(itemgetter(1), gained + lost))
        self._ledger.note(actions)
        for _, action, _, key in lost:
            if extra and (count := extra.pop((action, key), 0)):
                extra.update({(action, key): count - 1} if count > 1 else {})
            else:
                del (held := deltas[action])[cells[key]]
                if not held:
                    del deltas[action]
        self._enter(deltas, gained)
        if matters := _matters(actions):
            held_now = _matters(actions & deltas.keys())
            self.update(held_now - self.rows, (matters - held_now) & self.rows)

    def _enter(self, deltas: dict[Term, dict[Cell, int]], derived: list[Row]) -> None:
        cells = self._ledger.cells
        for _, action, delta, key in derived:
            held, cell = deltas.get(action) or deltas.setdefault(action, {}), cells[key]
            if cell not in held:
                held[cell] = delta
            elif held[cell] == delta:
                self.extra[action, key] = self.extra.get((action, key), 0) + 1
            else:
                raise Unsupported("two Deltas for one Because")


class _Details(AtomTable):
    """Stands for `effect/5` or `effect/6` in a rule that knows the action. It is its own rows and index."""

    __slots__ = ("_arity", "_ledger")

    def __init__(self, ledger: EffectLedger, arity: int, stale: bytearray) -> None:
        super().__init__(self, stale)  # type: ignore[arg-type]
        self._ledger, self._arity = ledger, arity

    def __len__(self) -> int:
        return 1

    def __contains__(self, row: Row) -> bool:
        return row in self.get(row[1], ())

    def index(self, indexer: Indexer) -> Any:
        return self

    def get(self, action: Term, _: object) -> list[Row]:
        found = [(cell.key, delta) for cell, delta in self._ledger.deltas(action).items()]
        size = self._arity - 1
        return [
            ("#detail", action, key[1], key[2], delta, *key[3:]) for key, delta in found if len(key) == size
        ]


class EffectLedger:
    """Takes the place of a rule, and derives `_oat_value` for the terms that are scored."""

    def __init__(self, stale: bytearray) -> None:
        self.cells = _Cells()
        self.accounts: list[EffectAccount] = []
        self.details = {arity: _Details(self, arity, stale) for arity in (5, 6)}
        self._changed: set[Term] = set()
        self._values: dict[Term, int] = {}
        self._given: dict[Term, Row] = {}
        self._seen = [-1, -1, -1]
        self._most_cells = _SPARE_CELLS

    def connect(self, rule: Rule, reads: list[AtomTable], outputs: list[AtomTable]) -> EffectLedger:
        """The tables are those of the rule that `folding.py` writes, in its order."""
        self.rules, self._tables, self._matters = [rule], reads[:3], reads[3]
        self._output, self._passive = outputs
        return self

    def note(self, *actions: Iterable[Term]) -> None:
        """Says that the effects of these actions have changed."""
        self._changed.update(*actions)
        for details in self.details.values():
            details.invalidate()

    def deltas(self, action: Term, accounts: list[EffectAccount] | None = None) -> dict[Cell, int]:
        """An action's effects, from all the rules."""
        found: dict[Cell, int] = {}
        for account in accounts or self.accounts:
            if (held := account.deltas.get(action)) and found:
                merged = found | held
                if len(merged) < len(found) + len(held) and merged != held | found:
                    raise Unsupported("two Deltas for one Because")
                found = merged
            elif held:
                found = held
        return found

    def run(self, budget: Budget) -> None:
        scored, attachments, futures = self._tables
        accounts, cells, values = [each for each in self.accounts if each.deltas], self.cells, self._values
        seen = [table.version() for table in self._tables]
        if len(cells) > self._most_cells:
            cells.keep(cell for account in accounts for held in account.deltas.values() for cell in held)
            self._most_cells = 2 * len(cells) + _SPARE_CELLS
        if seen[1:] != self._seen[1:]:
            cells.weights = {row[1:3]: row[3] for row in attachments.rows}
            cells.percents = {row[1]: row[2] for row in futures.rows}
            for key, cell in cells.items():
                cell.weight = cells.weight(key)
            self._changed.update(values)
        lone = accounts[0].deltas if len(accounts) == 1 else None
        for action in self._changed:
            if not (held := lone.get(action) if lone else self.deltas(action, accounts)):
                values.pop(action, None)
                continue
            if cells.overlap or len(held) > _SAFE:
                held = self._counted(held)
            values[action] = sum(map(mul, held.values(), map(_weight, held)))
        self._derive(scored)
        passive = SILENCE, IDLE, *map(itemgetter(1), self._matters.rows)
        self._passive.replace({("#passive", term, values.get(term, 0)) for term in passive})
        self._seen, self._changed = seen, set()

    def _counted(self, held: dict[Cell, int]) -> dict[Cell, int]:
        """The effects without those for one future that also hold in every future."""
        counted, size = {}, 0
        for cell, delta in held.items():
            size += abs(delta * self.cells.weights.get(cell.key[1:3], 0))
            sure = self.cells.get(cell.key[:4]) if len(cell.key) > 4 else None
            if cell.weight is None or size > _MOST_POINTS or (sure and held.get(sure, delta) != delta):
                raise Unsupported("a fault in an effect")
            if sure not in held:
                counted[cell] = delta
        return counted

    def _derive(self, scored: AtomTable) -> None:
        values, given, changes = self._values, self._given, scored.since(self._seen[0])
        if changes is None or 2 * len(self._changed) > len(given):
            self._given = {term: ("_oat_value", term, values.get(term, 0)) for _, term in scored.rows}
            self._output.replace(set(self._given.values()))
            return
        terms = self._changed.union(map(itemgetter(1), touched(changes)))
        old = {given.pop(term) for term in terms if term in given}
        new = {
            term: ("_oat_value", term, values.get(term, 0))
            for term in terms
            if ("_oat_scored", term) in scored.rows
        }
        given.update(new)
        rows = set(new.values())
        self._output.update(rows - old, old - rows)


def _check_range(derived: list[Row]) -> None:
    if max(map(abs, map(itemgetter(2), derived)), default=0) > LARGEST_DELTA:
        raise Unsupported("a Delta out of range")


def _matters(actions: Iterable[Term]) -> set[Row]:
    found = [each for each in actions if type(each) is tuple and each[0] == "silence" and len(each) == 3]
    return {("#effect", each, 0, 0) for each in found}
