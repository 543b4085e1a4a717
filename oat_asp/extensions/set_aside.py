"""Glue for rules/set_aside.lp: the agent perceives, once each, the inputs that were set aside."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import define

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.notation.safe import printable
from oat_asp.notation.values import Proposition, Symbol, Value
from oat_asp.stream.record import Cycle
from oat_asp.stream.set_aside import count_set_aside, find_set_aside
from oat_asp.stream.store import Stream

TYPE = "input_set_aside"

_PERCEIVED = "aside:perceived"
_MOST_IN_A_CYCLE = 20
_LONGEST_CAUSE = 300


def unperceived(stream: Stream) -> range:
    """The numbers of the records that the next cycle will perceive."""
    done = int((stream.note(_PERCEIVED) or (0, "0"))[1])
    return range(done + 1, min(count_set_aside(stream), done + _MOST_IN_A_CYCLE) + 1)


def pass_over_notices(stream: Stream) -> None:
    """Counts those of the next cycle as perceived."""
    stream.put_notes({_PERCEIVED: str(unperceived(stream).stop - 1)})


@define
class SetAsideNotices(Extension):
    """Also keeps inner percepts of the types `withheld` out of a cycle, and brings those in `again` into it.

    `inner` holds the inner percepts of the latest cycle or rehearsal, withheld or not.
    """

    loop: Loop
    withheld: frozenset[str] = frozenset()
    again: tuple[Proposition, ...] = ()
    inner: tuple[Proposition, ...] = ()

    def prepare(self, cycle: Cycle) -> None:
        found = (each.proposition for each in cycle.entries if each.kind == "inner")
        self.inner = tuple(Proposition(each.type, each.roles) for each in found)
        if self.withheld:
            cycle.entries = [
                e for e in cycle.entries if e.kind != "inner" or e.proposition.type not in self.withheld
            ]

    def sense(self) -> Iterator[Proposition]:
        yield from self.again
        for number in unperceived(self.loop.stream):
            record = find_set_aside(self.loop.stream, number)
            roles: list[tuple[str, Value]] = [("number", number)]
            roles += [("sender", Symbol(record.sender))] if record.sender else []
            roles += [("cause", printable(record.cause)[:_LONGEST_CAUSE])]
            roles += [("message", Symbol(record.message))] if record.message else []
            yield Proposition(TYPE, tuple(roles))

    def notes(self, cycle: Cycle) -> Mapping[str, str]:
        notices = notices_in(cycle)
        return {_PERCEIVED: str(notices[-1]["number"])} if notices else {}


def notices_in(cycle: Cycle) -> list[Proposition]:
    return [
        each.proposition for each in cycle.entries if each.kind == "inner" and each.proposition.type == TYPE
    ]


def attach(loop: Loop) -> Extension:
    return SetAsideNotices(loop)
