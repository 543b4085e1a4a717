"""Which old cycles an agent still needs, and the forgetting of the others where no store is kept."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import islice

from oat_asp.cycle.memory import Memory
from oat_asp.notation.values import references
from oat_asp.stream.archive import drop_cycles
from oat_asp.stream.catalogue import cycles_with
from oat_asp.stream.chains import chain
from oat_asp.stream.record import Cycle, ids_in
from oat_asp.stream.store import Stream

# With no store, an agent keeps this many of its latest cycles, and as many more in which it spoke.
RECENT = 2000
_SWEEP_EVERY = 500
# These search the whole stream, so an agent that has one forgets nothing.
_SEARCHERS = {"recall", "stories"}


def needed_cycles(memory: Memory) -> set[int]:
    """The cycles that hold what rules can still see, what stands and all that it rests on.

    An extension's module adds to them through a function `needs(stream)`, which gives ids.
    """
    stream, last = memory.stream, memory.previous
    if last is None:
        return set()
    seen = [each.entry.proposition for each in memory.history.visible.values()]
    ids = {reference.id for each in seen for reference in references(each)} | {str(each.id) for each in seen}
    ids.update(chain(stream.standing(last.number), stream.get), named_in(last))
    for name in _extensions(memory):
        ids.update(getattr(import_module(f"oat_asp.extensions.{name}"), "needs", lambda _: ())(stream))
    window = memory.schema.memory if memory.contextual or memory.senses.past or memory.senses.did else 0
    return cycles_of(stream, ids).union(range(last.number - window, last.number + 1))


def named_in(cycle: Cycle) -> Iterator[str]:
    """The ids that a cycle refers to, recalls or was given as facts."""
    yield from (reference.id for each in cycle.entries for reference in references(each.proposition))
    yield from (handle.label for handle in ids_in(("", *cycle.facts, *cycle.reports)))
    yield from cycle.recalled


def cycles_of(stream: Stream, ids: Iterable[str]) -> set[int]:
    """The numbers of the cycles that hold these propositions, or are these situations."""
    names = {id.rpartition(".")[0] or id for id in ids}
    return {number for name in names if (number := stream.number_of(name))}


def forget(memory: Memory, length: int) -> None:
    """Now and then, drops what is old and not needed from a temporary stream of that length."""
    stream = memory.stream
    if length % _SWEEP_EVERY or stream.path or not _SEARCHERS.isdisjoint(_extensions(memory)):
        return
    # The more a sweep has to keep, the more it costs, and the longer it waits.
    [(kept,)] = stream.query("SELECT count(*) FROM cycles WHERE cycle <= ?", stream.archived)
    if length - RECENT - stream.archived > kept // 2:
        spoken = islice(cycles_with(stream.query, "speak", 1, length, True), RECENT)
        drop_cycles(stream, length - RECENT, needed_cycles(memory).union(spoken))


def _extensions(memory: Memory) -> set[str]:
    return {*memory.schema.extensions, *(["stories"] if ("told", 2) in memory.senses.read else [])}
