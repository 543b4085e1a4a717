"""Glue for rules/recall.lp: answers the `recall` actions of the cycle before."""

from __future__ import annotations

from collections.abc import Iterator

from oat_asp.cycle.extension import Extension
from oat_asp.cycle.loop import Loop
from oat_asp.notation.values import Proposition, Ref, SetOf
from oat_asp.stream.episodes import Episodes, contents
from oat_asp.stream.record import Cycle, Handle, OpenTerm

MAX_EPISODES = 100
_BATCH = 50


class Recall(Extension):
    def __init__(self, loop: Loop) -> None:
        self.loop = loop
        self.episodes = Episodes(loop.stream)

    def sense(self) -> Iterator[Proposition]:
        previous = self.loop.previous
        recalls = self._recalls()
        if previous and (recalls or previous.number - self.episodes.indexed >= _BATCH):
            self.episodes.catch_up()
        for action, cue in recalls:
            by = ("by", Ref(action.label))
            found = self._search(previous, action, cue) if previous else []
            for episode in filter(None, map(self.loop.stream.cycle, found)):
                items = SetOf(tuple(Ref(str(entry.proposition.id)) for entry in contents(episode)))
                yield Proposition("recollection", (by, ("episode", Ref(episode.situation)), ("items", items)))
            if not found:
                yield Proposition("recollection", (by,))

    def prepare(self, cycle: Cycle) -> None:
        cycle.facts += [("_oat_cued", action, cue) for action, cue in self._recalls()]
        for entry in cycle.entries:
            items = entry.proposition.get("items")
            if (
                entry.kind == "inner"
                and entry.proposition.type == "recollection"
                and isinstance(items, SetOf)
            ):
                cycle.recalled += [item.id for item in items.items if isinstance(item, Ref)]

    def _recalls(self) -> list[tuple[Handle, OpenTerm]]:
        previous = self.loop.previous
        return [
            (previous.handle(place), entry.term[1])
            for place, entry in enumerate(previous.entries if previous else ())
            if previous
            and entry.kind == "action"
            and entry.proposition.type == "recall"
            and "cue" in entry.proposition
        ]

    def _search(self, asking: Cycle, action: Handle, cue: OpenTerm) -> list[int]:
        wanted: list[str] = []
        span = None
        alike = False
        waiting = [cue]
        for part in waiting:
            match part:
                case ("both", one, other):
                    waiting += [one, other]
                case ("entity" | "type" as kind, Handle(label=name) | (str(name),) | str(name)):
                    wanted.append(f"{kind} {name}")
                case ("time", int(one), int(other)):
                    early, late = span or (float("-inf"), float("inf"))
                    span = max(early, asking.time - max(one, other)), min(late, asking.time - min(one, other))
                case ("likeness",):
                    alike = True
                case _:
                    cues = "entity(Thing), type(Type), time(From, To), likeness and both(Cue, Cue)"
                    self.loop.warnings.append(f"warning: {action.label} recalls nothing; the cues are {cues}")
                    return []
        limits = [atom[1] for atom in asking.reports if atom[0] == "recall_limit" and type(atom[1]) is int]
        limit = min(max(min(limits, default=3), 0), MAX_EPISODES)
        last = min(asking.number - self.loop.schema.memory, asking.number - 1)
        if alike:
            return self.episodes.like(asking, wanted, span, last)[:limit]
        return self.episodes.matching(wanted, span, last, limit)


def attach(loop: Loop) -> Extension:
    return Recall(loop)
