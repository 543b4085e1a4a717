"""The outbox's file: how much of the transcript each route has taken, and what it has yet to deliver."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from time import time
from typing import Any
from uuid import uuid4

from attrs import define, field

from oat_asp.errors import StoreFault
from oat_asp.runtime.base import Position
from oat_asp.service.errors import log
from oat_asp.stream.database import Format, open_database, reporting

_PARCELS = """
CREATE TABLE parcels (
    route TEXT NOT NULL, delivery TEXT NOT NULL, number INTEGER NOT NULL, action TEXT, body TEXT NOT NULL,
    taken REAL NOT NULL, tries INTEGER NOT NULL, rejections INTEGER NOT NULL, cause TEXT,
    arrived INTEGER NOT NULL, PRIMARY KEY (route, delivery)
);
"""
_TABLES = """
CREATE TABLE origin (id TEXT NOT NULL);
INSERT INTO origin VALUES (lower(hex(randomblob(16))));
CREATE TABLE progress (webhook TEXT PRIMARY KEY, major INTEGER NOT NULL, minor INTEGER NOT NULL);
"""
OUTBOX = Format("an outbox", b"oato", 2, _TABLES + _PARCELS, upgrades=(_PARCELS,))


@define(eq=False)
class Parcel:
    """A message that one route has yet to deliver.

    `number` gives its order, `action` is its id in its sender's stream, and `taken` is when it came.
    It has a `cause` once it counts as failing, and has `arrived` if another route has brought it to its
    hearer. `due` is not stored.
    """

    route: str
    number: int
    action: str | None
    body: dict[str, Any]
    taken: float = field(factory=time)
    tries: int = 0
    rejections: int = 0
    cause: str | None = None
    arrived: bool = False
    due: float = 0


class Ledger:
    """Holds the file's contents in memory, so delivery goes on while the file cannot be written.

    `origin` keeps the ids of this store's deliveries apart from those of any other. A route that is new
    starts from `end`.
    """

    def __init__(self, path: Path | None, routes: Iterable[str], end: Position) -> None:
        self._db = open_database(path, OUTBOX, sync=True)
        run = self._db.execute
        with self._db.transaction():
            # An outbox that is further on than its store belongs to one that was replaced.
            if run(
                "UPDATE progress SET major = ?1, minor = ?2 WHERE (major, minor) > (?1, ?2)", end
            ).rowcount:
                run("UPDATE origin SET id = ?", (uuid4().hex,))
                run("UPDATE parcels SET action = NULL")
            for route in routes:
                run("INSERT OR IGNORE INTO progress VALUES (?, ?, ?)", (route, *end))
        with reporting(path):
            self.origin: str = run("SELECT id FROM origin").fetchone()[0]
            self.reached: dict[str, Position] = {row[0]: row[1:] for row in run("SELECT * FROM progress")}
            self.parcels = [
                Parcel(route, number, action, json.loads(body), *rest)
                for route, _, number, action, body, *rest in run("SELECT * FROM parcels ORDER BY number")
            ]
            run("PRAGMA synchronous = NORMAL")
        self._unsaved: dict[tuple[str, str], Parcel | None] = {}

    def add(self, route: str, action: str | None, body: dict[str, Any]) -> Parcel:
        parcel = Parcel(route, self.parcels[-1].number + 1 if self.parcels else 0, action, body)
        self.parcels.append(parcel)
        self.changed(parcel)
        return parcel

    def changed(self, parcel: Parcel) -> None:
        self._unsaved[parcel.route, parcel.body["delivery"]] = parcel

    def remove(self, parcel: Parcel) -> None:
        self.parcels.remove(parcel)
        self._unsaved[parcel.route, parcel.body["delivery"]] = None

    def save(self) -> None:
        """Stores every change or none. If none, a restart repeats some messages, and loses none."""
        run = self._db.execute
        try:
            with self._db.transaction():
                for route, position in self.reached.items():
                    run("REPLACE INTO progress VALUES (?, ?, ?)", (route, *position))
                for key, each in self._unsaved.items():
                    run("DELETE FROM parcels WHERE route = ? AND delivery = ?", key)
                    if each:
                        state = each.taken, each.tries, each.rejections, each.cause, each.arrived
                        row = *key, each.number, each.action, json.dumps(each.body), *state
                        run("INSERT INTO parcels VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
            self._unsaved.clear()
        except StoreFault as fault:
            log(f"cannot note a delivery: {fault}")

    def close(self) -> None:
        self._db.close()
