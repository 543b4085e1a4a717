"""Gathers what the page shows from one agent's stream, or from a society's."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from time import monotonic

from oat_asp.conversations.commitments import commitments
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.account import DEPTH, LIMIT
from oat_asp.tools.explain.chain import Chain
from oat_asp.tools.explain.finding import find_proposition
from oat_asp.tools.explain.links import reached
from oat_asp.tools.explain.rerun import Reruns
from oat_asp.tools.inspector.page_data import SPEECH_TYPES, PageData, PageObject, text

LATEST = 2000
SECONDS = 20
# A cycle that is run again cannot be interrupted, so one with more propositions than this is left as it is.
_TRACED, _TRACED_A_SECOND = 100, 30
_MOST_OUTSIDE = 5000
_MOST_COMMITMENTS = 1000


class Inspector:
    """Makes the page's data from `streams`, by member. A later call reads only the new cycles."""

    def __init__(self, streams: Mapping[str, Stream], title: str = "") -> None:
        self.streams, self.title = streams, title
        self._members = {name: PageData(name, Reruns(stream)) for name, stream in streams.items()}
        self._read: dict[str, dict[int, PageObject]] = {}

    def reruns(self, name: str) -> Reruns:
        return self._members[name].reruns

    def latest(self) -> PageObject:
        """Each member's latest cycles as they were recorded, with as many earlier ones that hold speech."""
        for name, member in self._members.items():
            if name not in self._read:
                self._read[name] = {
                    each.number: member.cycle(each) for each in _cycles(member.stream, LATEST)
                }
            read, start = self._read[name], _start(member.stream)
            read.update(
                (each.number, member.cycle(each)) for each in member.stream.cycles(max(read, default=0) + 1)
            )
            earlier = [number for number in read if number < start]
            kept = set([number for number in earlier if read[number]["speaks"]][-LATEST:])
            self._read[name] = {
                number: each for number, each in read.items() if number >= start or number in kept
            }
        return self._data({name: list(read.values()) for name, read in self._read.items()})

    def between(self, first: int, last: int | None) -> PageObject:
        """The recorded cycles of a range, up to the usual number."""
        end = min(last or first + LATEST, first + LATEST - 1)
        found = {
            name: list(map(each.cycle, each.stream.cycles(first, end)))
            for name, each in self._members.items()
        }
        return self._data(found, first)

    def explained(self, name: str, id: str) -> PageObject:
        """A proposition's cycle with its accounts, and the steps of its chain. Raises Fault if unknown."""
        member = self._members[name]
        cycle, place = find_proposition(member.stream, id)
        steps = Chain(member.reruns, cycle, place, DEPTH, LIMIT).nodes()
        nodes = [
            member.node(each.cycle, each.place, member.reruns.get(each.cycle, each.place)) for each in steps
        ]
        return {"cycle": member.explained(cycle, member.reruns.get(cycle), [place]), "nodes": nodes}

    def whole(
        self, first: int | None = None, last: int | None = None, seconds: float = SECONDS
    ) -> PageObject:
        """All that a page needs to stand alone. About `seconds` go to running cycles again, speech first.

        Without `first` it has the latest cycles up to `last`, and every earlier one that holds speech.
        """
        found = {
            name: list(each.stream.cycles(first, last)) if first else _cycles(each.stream, None, last)
            for name, each in self._members.items()
        }
        ranked = sorted(
            (
                (rank, -cycle.time, name, n)
                for name in found
                for n, cycle in enumerate(found[name])
                if (rank := _rank(cycle))
            ),
        )
        until, traced = monotonic() + seconds, {}
        for _, _, name, n in ranked:
            member, cycle = self._members[name], found[name][n]
            size = len(cycle.entries) + len(member.stream.standing(cycle.number - 1))
            if monotonic() < until and size <= _TRACED + _TRACED_A_SECOND * seconds:
                traced[name, n] = member.explained(cycle, member.reruns.get(cycle))
        cycles = {
            name: [
                traced.get((name, n)) or self._members[name].explained(each, None)
                for n, each in enumerate(own)
            ]
            for name, own in found.items()
        }
        return self._data(cycles, first, last) | {"untraced": len(ranked) - len(traced)}

    def _data(
        self, cycles: Mapping[str, list[PageObject]], first: int | None = None, last: int | None = None
    ) -> PageObject:
        owed = commitments(self.streams, settled=True)[:_MOST_COMMITMENTS]
        members = []
        for name, member in self._members.items():
            nodes = [node for cycle in cycles[name] for node in cycle["nodes"]]
            ids = [
                *(one.ids[name] for one in owed if name in one.ids),
                *(id for n in nodes for _, id in n["links"]),
            ]
            outside = islice(reached(member.stream, ids, {node["id"] for node in nodes}), _MOST_OUTSIDE)
            members.append(
                {
                    "name": text(name),
                    "length": member.stream.length,
                    "first": first or _start(member.stream, last),
                    "cycles": cycles[name],
                    "outside": [member.node(*found) for found in outside],
                }
            )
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
        return {"title": text(self.title), "members": members, "commitments": listed}


def _start(stream: Stream, last: int | None = None) -> int:
    """The first of the latest cycles up to `last`."""
    return max(min(last or stream.length, stream.length) - LATEST + 1, 1)


def _cycles(stream: Stream, most_earlier: int | None, last: int | None = None) -> list[Cycle]:
    """The latest cycles up to `last`, after at most so many earlier ones that hold speech."""
    start = _start(stream, last)
    speech = stream.of_type(*SPEECH_TYPES, latest_first=True, last=start - 1) if start > 1 else ()
    earlier = {cycle.number: cycle for cycle, _ in islice(speech, most_earlier)}
    return [*reversed(earlier.values()), *stream.cycles(start, last)]


def _rank(cycle: Cycle) -> int:
    """How soon to run a cycle again: speech, then thoughts, then deeds, then lost options; 0 for never."""
    made = {
        (entry.kind, entry.proposition.type) for entry in cycle.entries if entry.proposition.type != "silence"
    }
    kinds = {kind for kind, _ in made}
    had_options = cycle.vetoes or sum(entry.kind == "option" for entry in cycle.entries) > 1
    reasons = [("action", "speak") in made, "derived" in kinds, "action" in kinds, had_options]
    return next((rank for rank, reason in enumerate(reasons, 1) if reason), 0)
