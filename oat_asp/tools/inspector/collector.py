"""Gathers what the page shows from one agent's stream, or from a society's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from time import monotonic

from oat_asp.conversations import commitments
from oat_asp.errors import Fault
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.links import reached
from oat_asp.tools.explain.rerun import Rerun
from oat_asp.tools.explain.stored_rules import StoredRules
from oat_asp.tools.inspector.page_data import PageObject, cycle_data, node_data, text

VERSION = 1
LATEST = 2000
SECONDS = 20
# A cycle that is run again cannot be interrupted, so one with more propositions than this is left as it is.
_TRACED, _TRACED_A_SECOND = 100, 30
_MOST_OUTSIDE = 5000
_MOST_COMMITMENTS = 1000


class _Member:
    def __init__(self, name: str, stream: Stream) -> None:
        self.name, self.stream = name, stream
        self.stored_rules = StoredRules(stream)
        self.cycles: dict[int, PageObject] = {}
        self.tried: set[int] = set()

    def read(self, first: int | None, last: int | None) -> range:
        """Makes sure that the cycles of this range are loaded, and forgets the others."""
        end = min(last or self.stream.length, self.stream.length)
        span = range(first or max(end - LATEST + 1, 1), end + 1)
        self.cycles = {number: self.cycles[number] for number in span if number in self.cycles}
        self.tried &= self.cycles.keys()
        start = next((number for number in span if number not in self.cycles), end + 1)
        for cycle in self.stream.cycles(start, end):
            if cycle.number not in self.cycles:
                self.cycles[cycle.number] = cycle_data(cycle, self.name)
        return span

    def untraced(self) -> Iterator[tuple[int, float, int]]:
        """Each cycle whose rules could say more, with its rank: speech, then thoughts, then other actions."""
        for number, cycle in self.cycles.items():
            made = [node for node in cycle["nodes"] if node["kind"] in ("action", "derived")]
            ranks = [
                0 if "speech" in n else 1 + (n["kind"] == "action") for n in made if n["type"] != "silence"
            ]
            ranks += [3] * bool(cycle["vetoes"] or sum(n["kind"] == "option" for n in cycle["nodes"]) > 1)
            if ranks and number not in self.tried:
                yield min(ranks), -cycle["time"], number

    def trace(self, number: int, most: float) -> bool:
        """Runs a cycle again, unless it held more than `most` propositions."""
        self.tried.add(number)
        cycle = self.stream.cycle(number)
        if not cycle or len(cycle.entries) + len(self.stream.standing(number - 1)) > most:
            return False
        with suppress(Fault):
            rerun = Rerun(self.stream, cycle, self.stored_rules[cycle.revision], lean=True)
            self.cycles[number] = cycle_data(cycle, self.name, rerun)
        return True

    def outside(self, wanted: list[str]) -> list[PageObject]:
        """What chains reach beyond the range, nearest first."""
        nodes = [node for cycle in self.cycles.values() for node in cycle["nodes"]]
        seen = {node["id"] for node in nodes}
        ids = [*wanted, *(link[1] for node in nodes for link in node["links"])]
        return [
            node_data(*found, self.name) for found in islice(reached(self.stream, ids, seen), _MOST_OUTSIDE)
        ]


class Inspector:
    """`streams` are by member's name. Each call of `data` spends about `seconds` running cycles again.

    What was found is kept, so a later call goes on where the last one stopped.
    """

    def __init__(self, streams: Mapping[str, Stream], title: str = "", seconds: float = SECONDS) -> None:
        self.streams, self.title, self.seconds = streams, title, seconds
        self._members = [_Member(name, stream) for name, stream in streams.items()]

    def data(self, first: int | None = None, last: int | None = None) -> PageObject:
        """Without `first`, the latest cycles of each member up to `last`."""
        spans = [member.read(first, last) for member in self._members]
        until = monotonic() + self.seconds
        waiting = sorted((*rank, n) for n, member in enumerate(self._members) for rank in member.untraced())
        untraced = len(waiting)
        for _, _, number, n in waiting:
            if monotonic() >= until:
                break
            untraced -= self._members[n].trace(number, _TRACED + _TRACED_A_SECOND * self.seconds)
        owed = commitments(self.streams, settled=True)[:_MOST_COMMITMENTS]
        members = [
            {
                "name": text(member.name),
                "length": member.stream.length,
                "cycles": [member.cycles[number] for number in span],
                "outside": member.outside([one.ids[member.name] for one in owed if member.name in one.ids]),
            }
            for member, span in zip(self._members, spans, strict=True)
        ]
        listed = [
            {
                "debtor": text(one.debtor),
                "creditor": text(one.creditor),
                "status": text(one.status),
                "text": text(str(one)),
                "ids": [[text(name), id] for name, id in one.ids.items()],
            }
            for one in owed
        ]
        title = text(self.title)
        return {
            "version": VERSION,
            "title": title,
            "members": members,
            "commitments": listed,
            "untraced": untraced,
        }
