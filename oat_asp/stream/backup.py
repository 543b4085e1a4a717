"""Copies a store whole, while it is in use."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from oat_asp.errors import Fault, StoreFault
from oat_asp.stream.database import Database, application_of, connect, connect_to_read, flush_file, reporting
from oat_asp.stream.store import STREAM

_POST, _OUTBOX, _SESSIONS = b"oatp", b"oato", b"oatx"


def back_up(store: Path, copy: Path) -> None:
    """Copies an agent's file with its outbox, or a folder of stores.

    The copy is what a crash at one instant would have left. It appears whole or not at all, and never
    takes the place of anything.
    """
    with reporting(store):
        files = _files_of(store)
    targets = {
        file: copy / file.relative_to(store) if store.is_dir() else Path(f"{copy}{_suffix(store, file)}")
        for file in files
    }
    beside = [] if store.is_dir() else [Path(f"{copy}{suffix}") for suffix in ("", "-wal", "-outbox")]
    if taken := next(
        (each for each in beside or [copy] if each.exists() and not _is_empty(each, store)), None
    ):
        raise Fault("this exists already, and was left as it is; give the copy a new name", str(taken))
    if store.is_dir() and copy.resolve().is_relative_to(store.resolve()):
        raise Fault("the copy cannot go inside the store", str(copy))
    # Sessions do not depend on each other, and are too many to hold open together.
    groups = [{file: kind} for file, kind in files.items()] if _SESSIONS in files.values() else [files]
    with reporting(copy):
        copy.parent.mkdir(parents=True, exist_ok=True)
    with reporting(copy), TemporaryDirectory(prefix=".oat-backup-", dir=copy.parent) as folder:
        draft = Path(folder)
        for group in groups:
            with _snapshots(group) as sources:
                for file, source in sources.items():
                    _write(source, draft / targets[file].relative_to(copy.parent), file)
        for name in dict.fromkeys(each.relative_to(copy.parent).parts[0] for each in targets.values()):
            (draft / name).replace(copy.parent / name)
        flush_file(copy.parent)


def _is_empty(path: Path, store: Path) -> bool:
    return not any(path.iterdir()) and store.is_dir() if path.is_dir() else not path.stat().st_size


def _suffix(store: Path, file: Path) -> str:
    return file.name.removeprefix(store.resolve().name)


def _files_of(store: Path) -> dict[Path, bytes | None]:
    """Each file with its kind. Outboxes come first: one that is behind its stream only repeats a delivery."""
    if not store.exists():
        raise Fault("there is no such store", str(store))
    real = store.resolve()
    names = sorted(store.rglob("*")) if store.is_dir() else [Path(f"{real}-outbox"), real]
    kinds = {
        name: application_of(name) for name in names if name.is_file() and not name.name.endswith("-new")
    }
    if not store.is_dir() and kinds[real] != STREAM.application or not any(kinds.values()):
        raise Fault("this is not an oat store, nor a society's folder", str(store))
    return {
        name: kinds[name] for name in sorted(kinds, key=lambda name: kinds[name] != _OUTBOX) if kinds[name]
    }


@contextmanager
def _snapshots(files: dict[Path, bytes | None]) -> Iterator[dict[Path, Database]]:
    """Begins to read each file. A society waits for that moment, so that it ends no tick meanwhile."""
    with ExitStack() as opened:
        sources = {file: opened.enter_context(closing(connect_to_read(file))) for file in files}
        with ExitStack() as paused:
            for file, kind in files.items():
                if kind == _POST and os.access(file, os.W_OK) and os.access(file.parent, os.W_OK):
                    paused.enter_context(closing(connect(file, "mode=rw"))).execute("BEGIN IMMEDIATE")
            for source in sources.values():
                source.execute("BEGIN")
                source.execute("SELECT count(*) FROM sqlite_master").fetchall()
        yield sources


def _write(source: Database, target: Path, original: Path) -> None:
    target.parent.mkdir(0o700, parents=True, exist_ok=True)
    target.touch(0o600)
    with closing(connect(target, "mode=rw")) as written:
        source.backup(written)
        if (verdict := written.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise StoreFault(f"this store is damaged, so no copy was made: {verdict}", str(original))
    flush_file(target)
    flush_file(target.parent)
