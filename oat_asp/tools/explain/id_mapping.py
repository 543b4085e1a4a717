"""Maps recorded ids to those of a replay, whose history may have diverged."""

from __future__ import annotations

from collections import defaultdict

from msgspec.structs import replace

from oat_asp.cycle.memory import Memory
from oat_asp.notation.values import Proposition, Ref, Value, map_roles
from oat_asp.stream.record import Cycle, Entry, Handle, OpenTerm
from oat_asp.tools.explain.rerun import rewound


class IdMapping:
    """From recorded ids to a replay's. Only those that differ are kept, with None for what has no match."""

    def __init__(self) -> None:
        self.moved: dict[str, str | None] = {}

    def input_of(self, recorded: Cycle, memory: Memory) -> Cycle:
        """What the cycle perceived, without the results of actions that the replay did not take."""
        cycle = memory.current = rewound(recorded)
        if self.moved:
            moved = [
                replace(entry, proposition=self.proposition(entry.proposition)) for entry in cycle.entries
            ]
            cycle.entries = [entry for entry in moved if not _is_orphaned(entry)]
            cycle.recalled = [id for each in cycle.recalled if (id := self.moved.get(each, each))]
        cycle.facts = [self._term(fact, memory) for fact in cycle.facts]
        return cycle

    def proposition(self, recorded: Proposition) -> Proposition:
        def change(leaf: Value) -> Value:
            if not isinstance(leaf, Ref) or leaf.id not in self.moved:
                return leaf
            id = self.moved[leaf.id]
            return Ref(id) if id else Ref(f"recorded_{leaf.id}", dangling=True)

        return map_roles(recorded, change)

    def _term(self, term: OpenTerm, memory: Memory) -> OpenTerm:
        if type(term) is Handle and term.kind == "id":
            id = self.moved.get(term.label, term.label)
            return memory.handle(Ref(id or term.label, dangling=id is None))
        if type(term) is Handle:
            return term._replace(members=self._term(term.members, memory))
        return tuple(self._term(part, memory) for part in term) if type(term) is tuple else term

    def pair(self, recorded: Cycle, replayed: Cycle) -> None:
        """Matches what the rules made, by content. A cycle lists grounds before what rests on them."""
        made: dict[object, list[str]] = defaultdict(list)
        for entry in replayed.entries:
            made[_match_key(entry.kind, entry.proposition)].append(str(entry.proposition.id))
        for entry in recorded.entries:
            if entry.kind not in ("percept", "inner"):
                id = str(entry.proposition.id)
                alike = made[_match_key(entry.kind, self.proposition(entry.proposition))]
                if id in alike:
                    alike.remove(id)
                else:
                    self.moved[id] = alike.pop(0) if alike else None


def _match_key(kind: str, proposition: Proposition) -> object:
    """What two entries must share to be paired. An action's words and grounds do not count."""
    incidental = {"action": ("about", "utterance"), "option": ("worth",)}.get(kind, ())
    roles = (
        () if kind == "decision" else tuple(each for each in proposition.roles if each[0] not in incidental)
    )
    return kind, proposition.type, roles


def _is_orphaned(entry: Entry) -> bool:
    action = entry.proposition.get("action")
    is_result = entry.kind == "inner" and entry.proposition.type == "action_result"
    return is_result and isinstance(action, Ref) and action.dangling
