"""`oat prune`: moves the old cycles of an agent or a society to an archive."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from attrs import frozen

from oat_asp.cycle.memory import Memory
from oat_asp.cycle.retention import cycles_of, named_in, needed_cycles
from oat_asp.errors import Fault
from oat_asp.runtime.society.message_log import MessageLog, open_folder
from oat_asp.runtime.society.viewpoint import Viewpoint
from oat_asp.stream.archive import check_archive, copy_to_archive, drop_cycles
from oat_asp.stream.catalogue import cycles_with
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.stored_rules import StoredRules


@frozen
class Pruned:
    """What became of one file's old `things`, which are cycles or messages."""

    file: Path
    things: str
    moved: int
    kept: int


def prune_agent(store: Path, before: float, archive: Path, undelivered: int | None) -> Pruned:
    """Speech from the cycle `undelivered` on is kept, as a webhook has yet to take it."""
    with _locked(store) as stream:
        check_archive(stream, archive, _last_old(stream, before))
        spoken = cycles_with(stream.query, "speak", undelivered, stream.length, False) if undelivered else ()
        return _prune(stream, before, archive, set(spoken))


def prune_society(
    members: Mapping[str, Path], store: Path, before: float, archive: Path, undelivered: int | None
) -> Iterator[Pruned]:
    """Prunes each member, and then the messages that no member still holds, up to `undelivered`."""
    if archive.resolve().is_relative_to(store.resolve()):
        raise Fault("the archive cannot go inside the store", str(archive))
    with ExitStack() as opened:
        posts = {
            file: opened.enter_context(closing(MessageLog(file))) for file in sorted(store.glob("*.post"))
        }
        streams = {name: opened.enter_context(_locked(file)) for name, file in members.items()}
        open_folder(archive)
        for name, stream in streams.items():
            check_archive(stream, archive / members[name].name, _last_old(stream, before))
        for name, stream in streams.items():
            yield _prune(stream, before, archive / members[name].name, set())

        def is_held(message: str) -> bool:
            ids = ((stream, Viewpoint(name, stream).local(message)) for name, stream in streams.items())
            return any(id and stream.locate(id) for stream, id in ids)

        for file, post in posts.items():
            with closing(MessageLog(archive / file.name)) as older:
                yield Pruned(file, "messages", *post.prune(before, older, is_held, undelivered))


def _locked(store: Path) -> Stream:
    Stream(store).close()
    return Stream(store, write=True, sync=True)


def _last_old(stream: Stream, before: float) -> int:
    return max(
        stream.query("SELECT max(cycle) FROM cycles WHERE time < ?", before)[0][0] or 0, stream.archived
    )


def _prune(stream: Stream, before: float, archive: Path, kept: set[int]) -> Pruned:
    """Keeps all that the later cycles saw, so that each can still be explained and replayed."""
    assert stream.path
    last, rules = _last_old(stream, before), StoredRules(stream)
    if last == stream.archived:
        return Pruned(stream.path, "cycles", 0, 0)
    revisions = stream.query("SELECT DISTINCT revision FROM cycles WHERE cycle >= ?", last)
    for (revision,) in revisions:
        kept |= needed_cycles(Memory(rules[revision].solver.outline, stream, last))
    for cycle in stream.cycles(last + 1):
        kept |= cycles_of(stream, (id for id in named_in(cycle) if not id.startswith(f"{cycle.situation}.")))
    for latest in stream.cycles(stream.length):
        kept |= needed_cycles(Memory(rules[latest.revision].solver.outline, stream, latest.number))
    kept.update(
        n for (n,) in stream.query("SELECT cycle FROM cycles WHERE cycle < ? AND time >= ?", last, before)
    )
    copy_to_archive(stream, archive, last)
    moved = drop_cycles(stream, last, kept, archive)
    stream.query("VACUUM")
    return Pruned(
        stream.path, "cycles", moved, stream.query("SELECT count(*) FROM cycles WHERE cycle <= ?", last)[0][0]
    )
