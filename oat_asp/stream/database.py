"""The SQLite file behind a stream: its tables, its format version and its one writer."""

from __future__ import annotations

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from oat_asp.errors import Fault

FORMAT = 1
APPLICATION = int.from_bytes(b"oat!", "big")

# `cycles`, `outcomes` and `revisions` are the record, and only grow. The others are indexes into it.
_TABLES = f"""
BEGIN;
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
PRAGMA application_id = {APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@contextmanager
def reporting(path: Path | None) -> Iterator[None]:
    """Turns the database's failures into faults."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise Fault(f"cannot use the store: {cause}", str(path or "temporary store")) from None


class Lock:
    """The right to write a store, held through a file beside it until closed or killed."""

    def __init__(self, store: Path) -> None:
        self.path = Path(f"{store.resolve()}-lock")
        while True:
            self.file = self.path.open("a")
            try:
                fcntl.flock(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.file.close()
                raise Fault(
                    "another writer is using this store; stop it, or use another file", str(store)
                ) from None
            if os.fstat(self.file.fileno()).st_nlink:
                return
            self.file.close()

    def close(self) -> None:
        if not self.file.closed:
            self.path.unlink(missing_ok=True)
            self.file.close()


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode={mode}" if path else ""
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)


def check_format(path: Path) -> None:
    """Refuses a file that is not a store of a known format, without touching it."""
    try:
        with closing(_connect(path, "ro")) as database:
            application, version = (database.execute(f"PRAGMA {n}").fetchone()[0] for n in _IDENTITY)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname != "SQLITE_NOTADB" and not path.is_dir():
            raise
        application = version = 0
    if path.is_dir() and (files := sorted(path.glob("*.db"))):
        raise Fault(f"this is a society's folder; name one member's store, such as {files[0]}", str(path))
    if application != APPLICATION:
        raise Fault("this is not an oat store; it was left as it is", str(path))
    if version != FORMAT:
        raise Fault(
            f"this store has format {version}, and this release reads {FORMAT}; upgrade oat-asp", str(path)
        )


_IDENTITY = ("application_id", "user_version")


def open_to_read(path: Path) -> sqlite3.Connection:
    if not path.exists():
        raise Fault("there is no such store", str(path))
    check_format(path)
    database = _connect(path, "rw")
    database.execute("PRAGMA query_only = ON")
    return database


def open_to_write(path: Path | None, sync: bool) -> sqlite3.Connection:
    """With no path, a temporary database that goes when it is closed. The caller holds the Lock."""
    if path and (not path.exists() or not path.stat().st_size):
        # Built aside and moved into place, so that a store is either whole or absent.
        draft = Path(f"{path.resolve()}-new")
        draft.unlink(missing_ok=True)
        with closing(_connect(draft, "rwc")) as database:
            database.executescript(f"PRAGMA journal_mode = OFF; {_TABLES} PRAGMA journal_mode = WAL;")
        for stale in ("-wal", "-shm"):
            Path(f"{path.resolve()}{stale}").unlink(missing_ok=True)
        draft.replace(path.resolve())
    if path:
        check_format(path)
    database = _connect(path, "rw")
    setup = f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'};"
    database.executescript(
        setup if path else f"PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; {_TABLES}"
    )
    return database
