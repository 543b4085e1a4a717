"""Where each session's stream is kept, and when one that is put away must be opened again."""

from __future__ import annotations

import hashlib
from pathlib import Path

from oat_asp.stream.database import Format, open_database, reporting

_TABLES = """
CREATE TABLE sessions (name TEXT PRIMARY KEY, store TEXT NOT NULL, used REAL NOT NULL, wake REAL)
    WITHOUT ROWID;
CREATE INDEX waking ON sessions (wake) WHERE wake IS NOT NULL;
"""
SESSION_INDEX = Format("an index of sessions", b"oatx", 1, _TABLES)


class SessionIndex:
    """A folder of streams, with `sessions.index` in it. Times are the clock's, in seconds."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with reporting(folder):
            folder.mkdir(0o700, parents=True, exist_ok=True)
        self._database = open_database(folder / "sessions.index", SESSION_INDEX)

    def store(self, name: str) -> Path:
        """The file of a session's stream. It is named by a digest, since a name may be any text."""
        digest = hashlib.sha256(name.encode()).hexdigest()
        file = self._folder / digest[:2] / f"{digest[2:40]}.db"
        with reporting(file):
            file.parent.mkdir(exist_ok=True)
        return file

    def note(self, name: str, used: float, wake: float | None) -> None:
        """Records when a session was last used, and when it is to be opened unasked, if ever."""
        store = str(self.store(name).relative_to(self._folder))
        with self._database.transaction():
            self._database.execute("REPLACE INTO sessions VALUES (?, ?, ?, ?)", (name, store, used, wake))

    def due(self, now: float, limit: int) -> list[tuple[str, float]]:
        """The sessions to open by now, the most overdue first, each with the time of its last use."""
        sql = "SELECT name, used FROM sessions WHERE wake <= ? ORDER BY wake LIMIT ?"
        with reporting(self._database.path):
            return self._database.execute(sql, (now, limit)).fetchall()

    def flush(self) -> None:
        self._database.flush()

    def close(self) -> None:
        self._database.close()
