"""Sets of atoms that last from cycle to cycle, with their latest changes and the indexes that joins use."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeAlias

from oat_asp.asp.terms import Row, Term

Rows: TypeAlias = set[Row]
# The atoms that were added, after those that were removed. Some may be among both.
Change: TypeAlias = tuple[Rows, Rows]
# Under each key is a list of atoms, or a set once a long list has had to lose some.
Index: TypeAlias = dict[Term, Any]
Indexer: TypeAlias = Callable[[Iterable[Row], Index], None]

_FEW, _MANY = 16, 64


class Facts(set[Row]):
    """Atoms that never change. Loops meet them as they lie in memory, which is quicker."""

    def __init__(self, rows: list[Row]) -> None:
        super().__init__(rows)
        self._written = rows if len(rows) == len(self) else list(dict.fromkeys(rows))

    def __iter__(self) -> Iterator[Row]:
        return iter(self._written)

    def __reduce__(self) -> tuple[Any, ...]:
        return Facts, (self._written,)


class AtomTable:
    """A change sets `stale` at the number of each of its `readers`.

    Changes are kept for a while, unless the table is small and nobody has asked for its `version`.
    """

    __slots__ = (
        *("_first", "_lagging", "_log", "_logged", "_watched"),
        *("indexes", "readers", "rows", "stale", "unions"),
    )

    def __init__(self, rows: Rows, stale: bytearray) -> None:
        self.rows, self.stale = rows, stale
        self.readers: list[int] = []
        self.unions: list[Union] = []
        self.indexes: dict[Indexer, Index] = {}
        self._lagging: dict[Indexer, tuple[int, Index]] = {}
        self._log: list[Change] = []
        self._first = self._logged = 0
        self._watched = False

    def version(self) -> int:
        self._watched = True
        return self._first + len(self._log)

    def since(self, version: int) -> list[Change] | None:
        """The changes after a version, in order, or None if they are no longer known."""
        return self._log[version - self._first :] if version >= self._first else None

    def index(self, indexer: Indexer) -> Index:
        """An index, which is brought up to date only now that it is wanted."""
        found = self.indexes.get(indexer)
        if found is None:
            version, found = self._lagging.pop(indexer, (-1, {}))
            changes = self.since(version)
            if changes is None or 3 * size_of(changes) > len(self.rows):
                indexer(self.rows, found := defaultdict(list))
            else:
                for change in changes:
                    _amend(found, indexer, *change)
            self.indexes[indexer] = found
        return found

    def replace(self, rows: Rows) -> None:
        """Takes these atoms in place of all that it had."""
        old = self.rows
        if rows == old:
            return
        self.rows = rows
        if len(rows) > _MANY and len(old.intersection(islice(rows, 8))) < 4:
            # Little is gained by telling the few atoms that stay from the others.
            self._note(rows, old)
            for union in self.unions:
                union.exchange(rows, old)
        elif self._watched or len(rows) > _FEW:
            self._pass_on(rows - old, old - rows)
        else:
            self.invalidate()
            for union in self.unions:
                union.absorb(rows - old, old - rows)

    def update(self, added: Rows, removed: Rows) -> None:
        """Adds atoms that it does not hold, and removes some that it does."""
        if added or removed:
            if self._log and self._log[-1][0] is self.rows:
                self.rows = set(self.rows)
            self.rows -= removed
            self.rows |= added
            self._pass_on(added, removed)

    def _pass_on(self, added: Rows, removed: Rows) -> None:
        if self._watched or len(self.rows) > _FEW:
            self._note(added, removed)
        else:
            self.invalidate()
        for union in self.unions:
            union.absorb(added, removed)

    def _note(self, added: Rows, removed: Rows) -> None:
        log = self._log
        if self.indexes:
            for indexer, index in self.indexes.items() if len(self.rows) > _FEW else ():
                self._lagging[indexer] = self._first + len(log), index
            self.indexes = {}
        log.append((added, removed))
        self._logged += len(added) + len(removed)
        if self._logged > len(self.rows) + 2 * _FEW:
            old = len(log) // 2
            self._first += old
            self._logged -= size_of(log[:old])
            del log[:old]
        stale = self.stale
        for reader in self.readers:
            stale[reader] = 1

    def invalidate(self) -> None:
        """Says that any of its atoms may have changed."""
        self._first += len(self._log) + 1
        if self._log or self._lagging:
            self._log, self._logged, self._lagging = [], 0, {}
        self.indexes = {}
        stale = self.stale
        for reader in self.readers:
            stale[reader] = 1


class Output(AtomTable):
    """What one rule derives. While it follows changes, `extra` counts an atom's further derivations."""

    __slots__ = ("extra",)

    def clear(self) -> None:
        self.replace(set())

    def recount(self, derived: list[Row]) -> None:
        """Takes the heads of all derivations."""
        self.extra: dict[Row, int] = {row: count - 1 for row, count in Counter(derived).items() if count > 1}
        self.replace(set(derived))

    def settle(self, gained: list[Row], lost: list[Row]) -> None:
        """Takes the heads of the derivations that have begun to hold, and of those that have ceased to."""
        extra, held = self.extra, self.rows
        new, old = set(gained), set(lost)
        added = new - old
        if not extra and len(new) == len(gained) and held.isdisjoint(added):
            self.update(added, old - new)
            return
        counts = Counter(gained)
        counts.subtract(lost)
        removed = set()
        for row, more in counts.items():
            count = extra.pop(row, 0) + (row in held) + more
            if count > 1:
                extra[row] = count - 1
            elif not count:
                removed.add(row)
        self.update(new - held, removed)


class Union(AtomTable):
    """The atoms of several tables. `_extra` counts the further sources of an atom that has several."""

    __slots__ = ("_extra", "_sources")

    def __init__(self, sources: Sequence[AtomTable], stale: bytearray) -> None:
        self._sources = sources
        super().__init__(self._gathered(), stale)
        for source in sources:
            source.unions.append(self)

    def absorb(self, added: Rows, removed: Rows) -> None:
        """Follows a change of one source."""
        extra = self._extra
        if extra and (shared := extra.keys() & removed):
            removed = removed - shared
            for row in shared:
                if count := extra.pop(row) - 1:
                    extra[row] = count
        if not self.rows.isdisjoint(added):
            for row in added & self.rows:
                extra[row] = extra.get(row, 0) + 1
            added = added - self.rows
        self.update(added, removed)

    def exchange(self, rows: Rows, old: Rows) -> None:
        """Follows a source that has replaced most of its atoms."""
        if len(self.rows) > 4 * (len(rows) + len(old)):
            self.absorb(rows - old, old - rows)
        else:
            self.replace(self._gathered())

    def _gathered(self) -> Rows:
        rows: Rows = set()
        self._extra: dict[Row, int] = {}
        for source in self._sources:
            for row in source.rows & rows:
                self._extra[row] = self._extra.get(row, 0) + 1
            rows |= source.rows
        return rows


def size_of(changes: list[Change]) -> int:
    size = 0
    for added, removed in changes:
        size += len(added) + len(removed)
    return size


def touched(changes: list[Change]) -> Rows:
    """The atoms that came or went."""
    return set().union(*[rows for change in changes for rows in change])


def _amend(index: Index, indexer: Indexer, added: Rows, removed: Rows) -> None:
    filed: Index
    if removed:
        indexer(removed, filed := defaultdict(list))
        for key, rows in filed.items():
            held = index[key]
            if len(held) == len(rows):
                del index[key]
            elif type(held) is list and len(held) <= _FEW:
                for row in rows:
                    held.remove(row)
            else:
                index[key] = held = held if type(held) is set else set(held)
                held.difference_update(rows)
    if added:
        indexer(added, filed := defaultdict(list))
        for key, rows in filed.items():
            held = index.setdefault(key, rows)
            if type(held) is set:
                held.update(rows)
            elif held is not rows:
                index[key] += rows
