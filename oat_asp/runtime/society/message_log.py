"""The society's own record: what was said, what is yet to be delivered, and the clock."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from math import inf
from pathlib import Path

from attrs import frozen

from oat_asp.errors import Fault
from oat_asp.runtime.society.messages import Message, decode, encode
from oat_asp.stream.database import Format, open_database

POST_FILE = "society.post"

_TABLES = """
CREATE TABLE message (
    position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, sender TEXT NOT NULL, hearer TEXT NOT NULL,
    body BLOB NOT NULL);
CREATE INDEX message_sender ON message (sender, position);
CREATE INDEX message_hearer ON message (hearer, position);
CREATE TABLE delivery (
    hearer TEXT, due INTEGER, position INTEGER REFERENCES message, copy INTEGER,
    PRIMARY KEY (hearer, due, position, copy)) WITHOUT ROWID;
CREATE TABLE progress (subject TEXT PRIMARY KEY, done INTEGER NOT NULL) WITHOUT ROWID;
CREATE TABLE clock (tick INTEGER NOT NULL, time NUMERIC NOT NULL);
INSERT INTO clock VALUES (0, 0);
"""
MESSAGE_LOG = Format("a society's post", b"oatp", 1, _TABLES)


@frozen
class Delivery:
    """A message on its way. `key` is the receipt by which its hearer knows it again."""

    message: Message
    copy: int = 0

    @property
    def key(self) -> str:
        return f"mail:{self.message.id}:{self.copy}"


def open_folder(folder: Path) -> Path:
    """The folder that holds a society's stores, made if it is missing."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
    except FileExistsError:
        raise Fault("a society's store is a folder, and this is a file", str(folder)) from None
    except OSError as error:
        raise Fault(f"cannot make this folder: {error.strerror}", str(folder)) from None
    return folder


class MessageLog:
    """A SQLite file that one process at a time has open. With no path nothing is kept."""

    def __init__(self, path: Path | None, sync: bool = True) -> None:
        self._db = open_database(path, MESSAGE_LOG, sync=sync)

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """All the changes made inside are stored, or none."""
        return self._db.transaction()

    def clock(self) -> tuple[int, float]:
        """The number of ticks that are complete, and the time of the last."""
        tick, time = self._db.execute("SELECT tick, time FROM clock").fetchone()
        return tick, time

    def set_clock(self, tick: int, time: float) -> None:
        self._db.execute("UPDATE clock SET tick = ?, time = ?", (tick, time))

    def progress(self, subject: str) -> int:
        """How many of a script's lines have been played, or the last tick in which a member cycled."""
        row = self._db.execute("SELECT done FROM progress WHERE subject = ?", (subject,)).fetchone()
        return int(row[0]) if row else 0

    def set_progress(self, subject: str, done: int) -> None:
        self._db.execute("INSERT OR REPLACE INTO progress VALUES (?, ?)", (subject, done))

    def add(self, message: Message, due: Iterable[int] = (), hearer: str | None = None) -> bool:
        """Record a message, with a delivery at each of those ticks, unless it is recorded already.

        It is delivered to `hearer`, by default the member that it is for.
        """
        cursor = self._db.execute(
            "INSERT OR IGNORE INTO message (id, sender, hearer, body) VALUES (?, ?, ?, ?)",
            (message.id, message.sender, message.to, encode(message)),
        )
        if not cursor.rowcount:
            return False
        rows = [(hearer or message.to, tick, cursor.lastrowid, copy) for copy, tick in enumerate(due)]
        self._db.executemany("INSERT INTO delivery VALUES (?, ?, ?, ?)", rows)
        return True

    def find(self, message_id: str) -> Message | None:
        row = self._db.execute("SELECT body FROM message WHERE id = ?", (message_id,)).fetchone()
        return decode(row[0]) if row else None

    def count(self) -> int:
        """How many messages are recorded."""
        return int(self._db.execute("SELECT ifnull(max(position), 0) FROM message").fetchone()[0])

    def due(self, hearer: str, tick: int) -> list[Delivery]:
        """What has reached a member by that tick, in order of arrival."""
        rows = self._db.execute(
            "SELECT body, copy FROM delivery JOIN message USING (position)"
            " WHERE delivery.hearer = ? AND due <= ? ORDER BY due, position, copy",
            (hearer, tick),
        )
        return [Delivery(decode(body), copy) for body, copy in rows]

    def delivered(self, hearer: str, tick: int) -> None:
        """Forget the deliveries that had reached a member by that tick."""
        self._db.execute("DELETE FROM delivery WHERE hearer = ? AND due <= ?", (hearer, tick))

    def sent(self, message: Message) -> None:
        """Forget the delivery of a message that is now in other hands."""
        self._db.execute(
            "DELETE FROM delivery"
            " WHERE hearer = ? AND position = (SELECT position FROM message WHERE id = ?)",
            (message.to, message.id),
        )

    def awaited(self) -> list[str]:
        """The members to whom something is on its way."""
        return [hearer for (hearer,) in self._db.execute("SELECT DISTINCT hearer FROM delivery")]

    def transcript(
        self, after: int = 0, member: str | None = None, limit: int = -1
    ) -> list[tuple[int, Message]]:
        """The messages past a position, or only those to and from one member."""
        rows = self._db.execute(
            "SELECT position, body FROM message"
            " WHERE position > ?1 AND (?2 IS NULL OR sender = ?2 OR hearer = ?2) ORDER BY position LIMIT ?3",
            (after, member, limit),
        )
        return [(position, decode(body)) for position, body in rows]

    def latest_to(self, hearer: str, sender: str | None = None) -> Message | None:
        """The last thing that a member was told, by anyone or by one sender."""
        row = self._db.execute(
            "SELECT body FROM message WHERE hearer = ?1 AND (?2 IS NULL OR sender = ?2)"
            " ORDER BY position DESC LIMIT 1",
            (hearer, sender),
        ).fetchone()
        return decode(row[0]) if row else None

    def prune(
        self, before: float, archive: MessageLog, is_held: Callable[[str], bool], undelivered: int | None
    ) -> tuple[int, int]:
        """Moves messages from before a time to the archive. Returns how many, and how many of those stay.

        One stays if a member holds its id, if it is on its way or at or past the position `undelivered`, or
        if it is the latest between its sender and its hearer.
        """
        sql = "SELECT max(position) FROM message GROUP BY sender, hearer UNION SELECT position FROM delivery"
        needed = {position for (position,) in self._db.execute(sql)}
        old, moved = 0, []
        with archive.transaction():
            for row in self._db.execute("SELECT position, id, sender, hearer, body FROM message"):
                if decode(row[4]).time < before:
                    old += 1
                    archive._db.execute("INSERT OR IGNORE INTO message VALUES (?, ?, ?, ?, ?)", row)
                    if (
                        archive._db.execute("SELECT id FROM message WHERE position = ?", row[:1]).fetchone()
                        != row[1:2]
                    ):
                        raise Fault("this is the archive of another society", str(archive._db.path))
                    if row[0] not in needed and row[0] < (undelivered or inf) and not is_held(row[1]):
                        moved.append(row[:1])
        with self.transaction():
            self._db.executemany("DELETE FROM message WHERE position = ?", moved)
        self._db.execute("VACUUM")
        return len(moved), old - len(moved)
