"""Reading and appending to a subject stream."""

from __future__ import annotations

import json
import re
from collections import OrderedDict
from collections.abc import Container, Iterable, Iterator, Mapping
from heapq import merge
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, Self

from oat_asp.errors import StoreFault
from oat_asp.notation.values import Proposition, Ref, members
from oat_asp.stream import setbacks
from oat_asp.stream.catalogue import Contents, cycles_with
from oat_asp.stream.codec import pack, pack_value, unpack, unpack_value
from oat_asp.stream.database import Format, open_database, reporting
from oat_asp.stream.migration import migrate_rules
from oat_asp.stream.record import Cycle, Entry, Outcome

# `cycles`, `outcomes` and `revisions` are the record. The others are indexes into it.
_TABLES = """
CREATE TABLE revisions (revision TEXT PRIMARY KEY, agent TEXT, sources TEXT);
CREATE TABLE cycles (
    cycle INTEGER PRIMARY KEY, situation TEXT NOT NULL, renamed_from TEXT,
    time REAL NOT NULL, revision TEXT NOT NULL, record TEXT NOT NULL);
CREATE UNIQUE INDEX named ON cycles (situation) WHERE situation <> 'S' || cycle;
CREATE INDEX renamed ON cycles (renamed_from) WHERE renamed_from IS NOT NULL;
CREATE TABLE outcomes (action TEXT PRIMARY KEY, status TEXT NOT NULL, value TEXT) WITHOUT ROWID;
CREATE TABLE types (type TEXT, first INTEGER, last INTEGER, PRIMARY KEY (type, first)) WITHOUT ROWID;
CREATE TABLE names (name TEXT PRIMARY KEY, cycle INTEGER) WITHOUT ROWID;
CREATE TABLE standing (id TEXT PRIMARY KEY, type TEXT, since INTEGER, until INTEGER);
CREATE INDEX standing_until ON standing (until, since);
CREATE TABLE concerns (standing TEXT, cycle INTEGER, action TEXT, PRIMARY KEY (standing, cycle, action))
    WITHOUT ROWID;
CREATE TABLE notes (key TEXT PRIMARY KEY, cycle INTEGER, value TEXT) WITHOUT ROWID;
"""
STREAM = Format("an oat store", b"oat!", 1, _TABLES)

# The notes of a pruned stream: where its cycles up to a number went, and the names that those had.
ARCHIVED, ARCHIVED_NAME = "archive:", "archived name:"

_CACHED_ENTRIES = 4000
_PAGE = 200
_SELECT = "SELECT cycle, situation, time, revision, record FROM cycles"
# A situation that is named after its number needs no entry in the index of names.
_BY_NAME = (
    f"{_SELECT} WHERE cycle = CAST(substr(?1, 2) AS INTEGER) AND +situation = ?1 "
    f"UNION ALL {_SELECT} WHERE situation = ?1 AND situation <> 'S' || cycle"
)


class Stream:
    """An agent's cycles, in order. It opens to read unless `write` is set; with no path it is temporary.

    Once it has been pruned, it holds only some of the cycles up to `archived`.
    """

    def __init__(
        self, path: str | PathLike[str] | None = None, write: bool = False, sync: bool = False
    ) -> None:
        self.path = Path(path) if path is not None else None
        self._cache: OrderedDict[str, Cycle] = OrderedDict()
        self._cached = 0
        self._contents: Contents | None = None
        self.closed = False
        self._numbered = False
        self._unused: str | None = None
        self.database = open_database(self.path, STREAM, write, sync)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.closed = True
        self.database.close()

    def query(self, sql: str, *parameters: object) -> list[Any]:
        with reporting(self.path):
            return self.database.execute(sql, parameters).fetchall()

    @property
    def length(self) -> int:
        """The number of the last cycle."""
        return int(self.query("SELECT max(cycle) FROM cycles")[0][0] or 0)

    @property
    def archived(self) -> int:
        """The last cycle that pruning has covered, or 0."""
        sql = "SELECT max(cycle) FROM notes WHERE key BETWEEN ?1 AND ?1 || '~'"
        return int(self.query(sql, ARCHIVED)[0][0] or 0)

    def archive_of(self, number: int) -> str | None:
        """The file to which pruning copied this cycle, if it did."""
        found = (path for key, path in self.notes(ARCHIVED) if 0 < number <= int(key.removeprefix(ARCHIVED)))
        return next(found, None)

    def number_of(self, name: str) -> int | None:
        """The number of the cycle whose situation has or had this name, even if it has been pruned."""
        rows = self.query(f"SELECT cycle FROM ({_BY_NAME})", name) or filter(
            None, [self.note(ARCHIVED_NAME + name)]
        )
        numbered = int(name[1:]) if re.fullmatch(r"S[1-9][0-9]{0,17}", name) else 0
        return next((row[0] for row in rows), numbered if numbered and numbered <= self.archived else None)

    def cycle(self, number: int) -> Cycle | None:
        rows = self.query("SELECT situation FROM cycles WHERE cycle = ?", min(max(number, 0), 2**62))
        return self.situation(rows[0][0]) if rows else None

    def cycles(self, first: int = 1, last: int | None = None) -> Iterator[Cycle]:
        last = self.length if last is None else min(last, self.length)
        sql = f"{_SELECT} WHERE cycle BETWEEN ? AND ? ORDER BY cycle LIMIT {_PAGE}"
        while first <= last and (rows := self.query(sql, max(first, 1), last)):
            yield from map(self._unpack, rows)
            first = rows[-1][0] + 1

    def situation(self, name: str) -> Cycle | None:
        """The cycle whose situation has exactly this name."""
        if name in self._cache:
            self._cache.move_to_end(name)
            return self._cache[name]
        rows = [] if name == self._unused else self.query(_BY_NAME, name)
        return self._keep(self._unpack(rows[0])) if rows else None

    def called(self, name: str) -> Cycle | None:
        """The latest cycle that has this name, or whose input gave it this name."""
        rows = self.query(
            "SELECT situation FROM cycles WHERE renamed_from = ? ORDER BY cycle DESC LIMIT 1", name
        )
        return self.situation(rows[0][0] if rows else name)

    def locate(self, id: str) -> tuple[Cycle, int] | None:
        """The cycle and place of the lifted proposition with this full id."""
        situation, _, name = id.rpartition(".")
        cycle = self.situation(situation) if situation else None
        place = cycle.place(name) if cycle else None
        return (cycle, place) if cycle and place is not None and cycle.entries[place].lifted else None

    def entry(self, id: str) -> Entry | None:
        found = self.locate(id)
        return found[0].entries[found[1]] if found else None

    def get(self, id: str) -> Proposition | None:
        entry = self.entry(id)
        return entry.proposition if entry else None

    def meant(self, id: str) -> str | None:
        """The full id that a user means. An id that was printed keeps its meaning, whatever came later."""
        return id if self.locate(id) else self.resolve(id)

    def resolve(self, reference: str) -> str | None:
        """The full id that input refers to: a qualified one, or the latest proposition of that name."""
        situation, _, name = reference.rpartition(".")
        if not situation:
            if (last := self.cycle(self.length)) and self.locate(f"{last.situation}.{name}"):
                return f"{last.situation}.{name}"
            sql = "SELECT situation FROM names JOIN cycles USING (cycle) WHERE name = ?"
            return next((f"{row[0]}.{name}" for row in self.query(sql, name)), None)
        cycle = self.called(situation)
        id = f"{cycle.situation}.{name}" if cycle else None
        return id if id and self.locate(id) else None

    def of_type(
        self, *types: str, latest_first: bool = False, first: int = 1, last: int | None = None
    ) -> Iterator[tuple[Cycle, Entry]]:
        """The lifted propositions of these types, in the cycles from `first` to `last`."""
        end = self.length if last is None else min(last, self.length)
        found = [cycles_with(self.query, kind, first, end, latest_first) for kind in types]
        for cycle in filter(None, (self.cycle(n) for n, _ in groupby(merge(*found, reverse=latest_first)))):
            entries = cycle.entries[::-1] if latest_first else cycle.entries
            yield from ((cycle, each) for each in entries if each.lifted and each.proposition.type in types)

    def standing(self, after: int | None = None, types: Container[str] | None = None) -> list[str]:
        """The ids that stand once the cycle `after` is over, by default the last, oldest first."""
        sql = (
            "SELECT id, rowid, type FROM standing WHERE until IS NULL AND since <= ?1 "
            "UNION ALL SELECT id, rowid, type FROM standing WHERE until > ?1 AND since <= ?1 ORDER BY 2"
        )
        rows = self.query(sql, self.length if after is None else after)
        return [id for id, _, kind in rows if types is None or kind in types]

    def concerning(self, standing: str, last: int) -> list[str]:
        """The actions about a standing proposition up to the cycle `last`, oldest first."""
        sql = "SELECT action FROM concerns WHERE standing = ? AND cycle <= ? ORDER BY cycle, action"
        return [row[0] for row in self.query(sql, standing, last)]

    def outcome(self, action: str) -> Outcome | None:
        rows = self.query("SELECT status, value FROM outcomes WHERE action = ?", action)
        return Outcome(rows[0][0], unpack_value(json.loads(rows[0][1]))) if rows else None

    def note(self, key: str) -> tuple[int, str] | None:
        """The cycle with which a note was stored, and its text."""
        return next(iter(self.query("SELECT cycle, value FROM notes WHERE key = ?", key)), None)

    def notes(self, prefix: str) -> list[tuple[str, str]]:
        """The key and text of each note whose key starts so, in the order of the keys."""
        return self.query("SELECT key, value FROM notes WHERE key BETWEEN ?1 AND ?1 || char(1114111)", prefix)

    def put_notes(self, notes: Mapping[str, str]) -> None:
        """Stores notes between cycles, in one flushed transaction."""
        with self.database.transaction():
            self._note(self.length, notes)
        self.flush()

    def flush(self) -> None:
        """Returns once all that was stored would survive a power cut."""
        self.database.flush()

    def revision(self, name: str) -> tuple[str, list[list[Any]]]:
        """The path of the agent that had these rules, and the fields of each of its sources."""
        agent, sources = self.query("SELECT agent, sources FROM revisions WHERE revision = ?", name)[0]
        return agent, [
            [short, path, migrate_rules(text) if library else text, library]
            for short, path, text, library in json.loads(sources)
        ]

    def add_revision(self, name: str, agent: str, sources: Iterable[Iterable[Any]]) -> None:
        self.query(
            "INSERT OR IGNORE INTO revisions VALUES (?, ?, ?)", name, agent, json.dumps([*map(list, sources)])
        )

    def add_outcome(self, action: str, outcome: Outcome) -> None:
        self.query(
            "INSERT INTO outcomes VALUES (?, ?, ?)",
            action,
            outcome.status,
            json.dumps(pack_value(outcome.value)),
        )

    def append(self, cycle: Cycle, notes: Mapping[str, str] | None = None) -> None:
        """Stores a cycle and its notes in one transaction."""
        number, contents = cycle.number, Contents(cycle)
        if self._contents is None:
            self._contents = Contents(self.cycle(number - 1))
            self._numbered = not self.query("SELECT 1 FROM cycles WHERE situation <> 'S' || cycle LIMIT 1")
        renamed = cycle.raw.name if cycle.raw.name != cycle.situation else None
        row = number, cycle.situation, renamed, cycle.time, cycle.revision, pack(cycle)
        with self.database.transaction():
            self.database.execute("INSERT INTO cycles VALUES (?, ?, ?, ?, ?, ?)", row)
            contents.index(self.database, number, self._contents)
            self._index_standing(cycle)
            if self._contents.time is not None and cycle.time < self._contents.time - setbacks.LEAST:
                self._note(number, setbacks.setback_notes(self.query, cycle))
            if notes:
                self._note(number, notes)
        self._contents = contents
        self._numbered &= cycle.situation == f"S{number}"
        self._unused = f"S{number + 1}" if self._numbered else None
        self._keep(cycle)

    def begin_as(self, other: Stream, last: int) -> None:
        """Fills an empty stream with the cycles of another up to `last`, so that the same things stand."""
        for cycle in other.cycles(1, last):
            self.append(cycle)
        sql = (
            "UPDATE standing SET until = ? WHERE until IS NULL AND id NOT IN (SELECT value FROM json_each(?))"
        )
        self.query(sql, last, json.dumps(other.standing(last)))

    def recover(self) -> None:
        """Abandons a write that was interrupted, and forgets all that was known of the file."""
        with reporting(self.path):
            self.database.rollback()
        self._cache.clear()
        self._cached, self._contents, self._unused = 0, None, None

    def _note(self, cycle: int, notes: Mapping[str, str]) -> None:
        rows = [(key, cycle, text) for key, text in notes.items()]
        self.database.executemany("REPLACE INTO notes VALUES (?, ?, ?)", rows)

    def _index_standing(self, cycle: Cycle) -> None:
        run, run_many = self.database.execute, self.database.executemany
        if cycle.began:
            types = {each.id: each.type for each in cycle.propositions}
            rows = [(id, types[id], cycle.number) for id in cycle.began]
            run_many("INSERT INTO standing VALUES (?, ?, ?, NULL)", rows)
        if cycle.ended:
            run_many("UPDATE standing SET until = ? WHERE id = ?", [(cycle.number, id) for id in cycle.ended])
        sql = "INSERT OR IGNORE INTO concerns SELECT id, ?, ? FROM standing WHERE id = ? AND until IS NULL"
        for action in cycle.actions:
            for ground in members(action.get("about")):
                if isinstance(ground, Ref):
                    run(sql, (cycle.number, action.id, ground.id))

    def _unpack(self, row: Any) -> Cycle:
        try:
            return unpack(*row)
        except (ValueError, LookupError, TypeError):
            raise StoreFault(f"the record of cycle {row[0]} is damaged", str(self.path)) from None

    def _keep(self, cycle: Cycle) -> Cycle:
        self._cache[cycle.situation] = cycle
        self._cached += len(cycle.entries) + 1
        while self._cached > _CACHED_ENTRIES and len(self._cache) > 2:
            self._cached -= len(self._cache.popitem(last=False)[1].entries) + 1
        return cycle
