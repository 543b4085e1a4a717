"""Moves a stream's old cycles to an archive, which is itself a stream."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from oat_asp.errors import Fault
from oat_asp.stream.database import is_missing, reporting
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import ARCHIVED, ARCHIVED_NAME, Stream

_SITUATION_OF = "rtrim(action, replace(action, '.', ''))"
_COPIED = (
    "INSERT INTO cycles SELECT * FROM store.cycles WHERE cycle > :held AND cycle <= :last",
    "INSERT OR IGNORE INTO revisions SELECT * FROM store.revisions",
    f"REPLACE INTO outcomes SELECT * FROM store.outcomes WHERE {_SITUATION_OF} IN"
    " (SELECT situation || '.' FROM cycles WHERE cycle >= :held)",
    "UPDATE types SET last = :held WHERE last IS NULL",
    "REPLACE INTO types SELECT type, first, CASE WHEN last < :last THEN last END FROM store.types"
    " WHERE first <= :last AND coalesce(last, :last) >= :held",
    "REPLACE INTO names SELECT * FROM store.names WHERE cycle <= :last",
    "INSERT INTO standing SELECT id, type, since, CASE WHEN until <= :last THEN until END FROM store.standing"
    " WHERE since <= :last ORDER BY rowid ON CONFLICT DO UPDATE SET until = excluded.until",
    "INSERT OR IGNORE INTO concerns SELECT * FROM store.concerns WHERE cycle <= :last",
    f"REPLACE INTO notes SELECT * FROM store.notes WHERE cycle <= :last AND key NOT GLOB '{ARCHIVED}*'",
    f"INSERT INTO notes SELECT * FROM store.notes WHERE :held = 0 AND key GLOB '{ARCHIVED}*'",
)
_GONE = "cycle <= :last AND cycle NOT IN (SELECT value FROM json_each(:kept))"
_DROPPED = (
    f"DELETE FROM outcomes WHERE {_SITUATION_OF} IN (SELECT situation || '.' FROM cycles WHERE {_GONE})",
    f"DELETE FROM cycles WHERE {_GONE}",
    f"DELETE FROM names WHERE {_GONE}",
    f"DELETE FROM concerns WHERE {_GONE}",
    "DELETE FROM standing WHERE until <= :last AND since NOT IN (SELECT value FROM json_each(:kept))",
    "DELETE FROM types WHERE last <= :last"
    " AND NOT EXISTS (SELECT 1 FROM cycles WHERE cycle BETWEEN first AND last)",
)


def with_archives(
    stream: Stream, warn: Callable[[str], None], last: int
) -> Iterator[tuple[Stream, int, int]]:
    """The stream and then its archives, each with the range of cycles that it holds whole, up to `last`.

    If an archive is not where it was made, this warns, and ends with what is left of those cycles.
    """
    archived = stream.archived
    yield stream, archived + 1, last
    path = stream.archive_of(archived)
    if path and Path(path).is_file() and Path(path) != stream.path:
        with Stream(path) as archive:
            yield from with_archives(archive, warn, archived)
    elif archived:
        if path:
            warn(f"warning: the archive {path} is missing, so history stops at cycle {archived}")
        yield stream, 1, archived


def latest_cycles(stream: Stream, count: int, warn: Callable[[str], None]) -> Iterator[Cycle]:
    """That many of the last cycles, oldest first, from the archives if they reach so far."""
    start = stream.length - count + 1
    archived: list[Cycle] = []
    for part, first, last in with_archives(stream, warn, stream.length):
        if last <= stream.archived:
            archived[:0] = part.cycles(max(first, start), last)
        if first <= start:
            break
    yield from archived
    yield from stream.cycles(max(start, stream.archived + 1))


def check_archive(stream: Stream, path: Path, last: int) -> None:
    """Raises a Fault unless the file is missing, or is this stream's archive and can be continued."""
    if is_missing(path):
        return
    if stream.path and path.samefile(stream.path):
        raise Fault("the archive must be another file than the store", str(path))
    sql = "SELECT * FROM cycles WHERE cycle = ?"
    with Stream(path) as archive:
        held = archive.length
        continues = archive.query(sql, held) == stream.query(sql, held) and stream.archived <= held <= last
    if held and not continues:
        cause = "this file does not end where the store's next archive would begin; give a new file"
        raise Fault(cause, str(path))


def copy_to_archive(stream: Stream, path: Path, last: int) -> None:
    """Adds the cycles up to `last` to the archive, which is made if it is missing, and flushes it."""
    assert stream.path
    with Stream(path, write=True, sync=True) as archive, reporting(path):
        bounds = {"held": archive.length, "last": last}
        archive.database.execute("ATTACH ? AS store", (f"{stream.path.resolve().as_uri()}?mode=ro",))
        with archive.database.transaction():
            for sql in _COPIED:
                archive.database.execute(sql, bounds)


def drop_cycles(stream: Stream, last: int, kept: Iterable[int], archive: Path | None = None) -> int:
    """Removes the cycles up to `last`, but for those `kept`, in one transaction. Returns how many.

    Notes all stay. With an `archive`, more of them say where those cycles went.
    """
    bounds, run = {"last": last, "kept": json.dumps([*kept, last])}, stream.database.execute
    with stream.database.transaction():
        [(count,)] = run(f"SELECT count(*) FROM cycles WHERE {_GONE}", bounds)
        if archive:
            named = f"FROM cycles WHERE situation <> 'S' || cycle AND {_GONE}"
            run(f"REPLACE INTO notes SELECT '{ARCHIVED_NAME}' || situation, cycle, '' {named}", bounds)
        key = f"{ARCHIVED}{last if archive else 0:012}"
        run("REPLACE INTO notes VALUES (?, ?, ?)", (key, last, str(archive.resolve()) if archive else ""))
        for sql in _DROPPED:
            run(sql, bounds)
        if stream.query("SELECT 1 FROM sqlite_master WHERE name = 'cues'"):
            run(f"DELETE FROM cues WHERE {_GONE} AND cue <> 'indexed'", bounds)
    stream.recover()
    return int(count)
