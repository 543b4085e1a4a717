"""Entries of the stream as rules see them."""

from __future__ import annotations

from attrs import define

from oat_asp.solver.schema import Key
from oat_asp.stream.record import Cycle, Entry, Handle, OpenTerm


@define(eq=False)
class Sensed:
    """A visible proposition or action. `atom` is its fact, or `did(Id, Action)`, which holds `inner`.

    `wanted` is True if rules can match it from the past, or else the ages in cycles at which they can.
    """

    entry: Entry
    handle: Handle
    situation: str
    time: float
    atom: OpenTerm
    inner: list[Handle]
    wanted: bool | frozenset[int] = False

    def is_wanted(self, cycle: int) -> bool:
        return self.wanted if isinstance(self.wanted, bool) else cycle - self.handle.cycle in self.wanted


@define
class Standing:
    """`keys` are its values in the roles by which a newer one ends it.

    `keeps` is what it keeps in memory: itself, what it refers to, and the actions about it.
    """

    sensed: Sensed
    keys: list[tuple[str, Key, OpenTerm]]
    keeps: list[Sensed]


def situation_handle(cycle: Cycle) -> Handle:
    return Handle("situation", cycle.number, 0, cycle.situation)
