"""Opens the project's SQLite files: a stream, a society's message log and an outbox."""

from __future__ import annotations

import fcntl
import os
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from attrs import frozen

from oat_asp.errors import Fault, StoreFault


@frozen
class Format:
    """A kind of file. `name` is for messages, `application` four bytes that mark it, and `tables` its SQL.

    `upgrades` hold the SQL that takes each earlier version to the next, from version 1.
    """

    name: str
    application: bytes
    version: int
    tables: str
    upgrades: tuple[str, ...] = ()


class Database(sqlite3.Connection):
    """A connection in autocommit mode. Closing it gives up the writer's lock, if it holds one."""

    path: Path | None = None
    lock: ExitStack | None = None
    _flushed = 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Stores all the changes made inside, or none. Inside another transaction, it is part of that one."""
        if self.in_transaction:
            yield
            return
        with reporting(self.path), self:
            self.execute("BEGIN IMMEDIATE")
            yield

    def flush(self) -> None:
        """Returns once every commit so far would survive a power cut."""
        if self.path and self._flushed != self.total_changes:
            # A commit is in the write-ahead log until a checkpoint, which SQLite flushes itself.
            with reporting(self.path):
                flush_file(Path(f"{self.path}-wal"))
            self._flushed = self.total_changes

    def close(self) -> None:
        super().close()
        if self.lock:
            self.lock.close()


def flush_file(path: Path) -> None:
    """Writes a file, or a folder's list of names, through to the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def reporting(path: Path | None) -> Iterator[None]:
    """Turns the database's failures into faults."""
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreFault(f"cannot use the store: {cause}", str(path or "temporary store")) from None


def open_database(path: Path | None, kind: Format, write: bool = True, sync: bool = False) -> Database:
    """Opens a file, or with no path a temporary one. To `write`, it is locked, and made if missing.

    With `sync`, every commit is flushed to disk. Raises Fault for any other file, which is left as it is.
    """
    with reporting(path), ExitStack() as held:
        if path is None:
            database = sqlite3.connect("", isolation_level=None, check_same_thread=False, factory=Database)
            database.executescript(f"PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; {kind.tables}")
            return database
        if not write and not path.exists():
            raise Fault("there is no such store", str(path))
        if not write or not is_missing(path):
            _check_format(path, kind)
        if write:
            held.enter_context(_locked(path))
            if is_missing(path):
                _create(path.resolve(), kind)
        database = connect(path, "mode=rw") if write else connect_to_read(path)
        database.execute("PRAGMA journal_mode = WAL" if write else "PRAGMA query_only = ON")
        database.execute(f"PRAGMA synchronous = {'FULL' if sync else 'NORMAL'}")
        if write:
            _upgrade(database, kind)
        database.path, database.lock = path.resolve(), held.pop_all()
        return database


def _upgrade(database: Database, kind: Format) -> None:
    [version] = database.execute("PRAGMA user_version").fetchone()
    if steps := "".join(kind.upgrades[version - 1 :]):
        database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {kind.version}; COMMIT;")


def is_missing(path: Path) -> bool:
    return not path.exists() or not path.stat().st_size


def application_of(path: Path) -> bytes | None:
    """The mark of a file's format, or None if it is none of the project's."""
    with path.open("rb") as file:
        header = file.read(72)
    return header[68:] if header.startswith(b"SQLite format 3") and header[68:71] == b"oat" else None


def connect(path: Path, options: str) -> Database:
    """A bare connection, which takes no lock and checks no format. `options` are those of SQLite's URIs."""
    address = f"{path.resolve().as_uri()}?{options}"
    return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False, factory=Database)


def connect_to_read(path: Path, mode: str = "mode=rw") -> Database:
    """Reading takes an index file beside the store. Where none can be made, no writer is at work either."""
    real = path.resolve()
    if os.access(real, os.W_OK) and os.access(real.parent, os.W_OK):
        return connect(path, mode)
    if not Path(f"{real}-wal").exists():
        return connect(path, "immutable=1")
    if Path(f"{real}-shm").exists():
        return connect(path, "mode=ro")
    database = connect(path, "mode=ro&vfs=unix-none")
    database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


@contextmanager
def _locked(store: Path) -> Iterator[None]:
    """The right to write a store, held through a file beside it until the block or the process ends."""
    path = Path(f"{store.resolve()}-lock")
    while True:
        with path.open("a") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                cause = "another writer is using this store; stop it, or use another file"
                raise Fault(cause, str(store)) from None
            # The last writer may have removed the file between our opening and locking it.
            if os.fstat(file.fileno()).st_nlink:
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return


def _check_format(path: Path, kind: Format) -> None:
    if path.is_dir() and (files := sorted(path.glob("*.db"))):
        raise Fault(f"this is a society's folder; name one member's store, such as {files[0]}", str(path))
    try:
        with closing(connect_to_read(path, "mode=ro")) as database:
            [application] = database.execute("PRAGMA application_id").fetchone()
            [version] = database.execute("PRAGMA user_version").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorname != "SQLITE_NOTADB" and not path.is_dir():
            raise
        application = version = 0
    if application != int.from_bytes(kind.application, "big"):
        raise Fault(f"this is not {kind.name}; it was left as it is", str(path))
    if not kind.version - len(kind.upgrades) <= version <= kind.version:
        cause = f"this store has format {version}, and this release reads {kind.version}; upgrade oat-asp"
        raise Fault(cause, str(path))


def _create(path: Path, kind: Format) -> None:
    """Builds the file aside and moves it into place, so that it is either whole or absent."""
    draft = Path(f"{path}-new")
    draft.unlink(missing_ok=True)
    # SQLite gives the files beside a store the store's own permissions.
    draft.touch(0o600)
    with closing(connect(draft, "mode=rw")) as database:
        database.executescript(
            f"""PRAGMA journal_mode = OFF; BEGIN; {kind.tables}
            PRAGMA application_id = {int.from_bytes(kind.application, "big")};
            PRAGMA user_version = {kind.version};
            COMMIT; PRAGMA journal_mode = WAL;"""
        )
    for stale in ("-wal", "-shm"):
        Path(f"{path}{stale}").unlink(missing_ok=True)
    draft.replace(path)
    flush_file(path.parent)
