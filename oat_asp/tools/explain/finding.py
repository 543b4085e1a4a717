"""Looks up a cycle or a proposition by the name that a user typed."""

from __future__ import annotations

import re
from collections.abc import Iterable

from oat_asp.errors import Fault
from oat_asp.notation.safe import excerpt
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.stored_rules import store_name

_LISTED = 12


def find_cycle(stream: Stream, name: int | str) -> Cycle:
    """The cycle with this number or situation name, or the `last`. Raises Fault if there is none."""
    if cycle := _cycle(stream, _cleaned(str(name))):
        return cycle
    _check_archived(stream, _cleaned(str(name)))
    raise Fault(f"there is no cycle {excerpt(str(name))}; {_extent(stream)}", store_name(stream))


def find_proposition(stream: Stream, name: int | str) -> tuple[Cycle, int]:
    """The cycle and entry index of a proposition, or of a named cycle's decision. Raises Fault if unknown."""
    text = _cleaned(str(name))
    if (id := stream.meant(text)) and (found := stream.locate(id)):
        return found
    if cycle := _cycle(stream, text):
        return cycle, next(n for n, entry in enumerate(cycle.entries) if entry.kind == "decision")
    _check_archived(stream, text)
    hint = _extent(stream)
    if "." in text and (cycle := stream.called(text.rpartition(".")[0])):
        ids = [
            str(entry.proposition.id) for entry in cycle.entries if entry.lifted and entry.kind != "option"
        ]
        hint = f"cycle {cycle.number} has {'..., ' * (len(ids) > _LISTED)}{', '.join(ids[-_LISTED:])}"
    raise Fault(f"there is no proposition or cycle {excerpt(text)}; {hint}", store_name(stream))


def archive_notes(stream: Stream, numbers: Iterable[int]) -> list[str]:
    """Says where a chain goes on, if it has reached cycles whose own past has been pruned."""
    latest = {archive: number for number in sorted(numbers) if (archive := stream.archive_of(number))}
    return [
        f"From cycle {n} back, this chain goes on in the archive {archive}." for archive, n in latest.items()
    ]


def _check_archived(stream: Stream, text: str) -> None:
    name = text.rpartition(".")[0] or text
    number = int(name) if re.fullmatch("[0-9]{1,18}", name) else stream.number_of(name) or 0
    if 0 < number <= stream.archived and not stream.cycle(number):
        archive = stream.archive_of(number)
        fate = (
            f"has been moved to the archive {archive}; ask that"
            if archive
            else "is forgotten; keep a --store"
        )
        raise Fault(f"cycle {number} {fate}", store_name(stream))


def _cleaned(text: str) -> str:
    """Without the dot of the notation, or the brackets in which `oat run` prints an id."""
    return text.encode(errors="replace").decode().strip().strip("[]").removeprefix(".")


def _cycle(stream: Stream, text: str) -> Cycle | None:
    if text.isascii() and text.isdigit() and len(text) < 20:
        return stream.cycle(int(text))
    named = stream.situation(text) or stream.called(text)
    return named or (stream.cycle(stream.length) if text == "last" else None)


def _extent(stream: Stream) -> str:
    return f"the store has cycles 1 to {stream.length}" if stream.length else "the store has no cycles yet"
