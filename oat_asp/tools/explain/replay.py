"""Runs a stream's recorded input again, with no sensors and no effectors, and compares the decisions."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from attrs import frozen
from msgspec.structs import replace

from oat_asp.cycle.decide import decide
from oat_asp.cycle.decision import Decision
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.orient import orient
from oat_asp.cycle.settings import Settings, read_settings
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition
from oat_asp.solver.client import Solver
from oat_asp.solver.source import read_sources
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream
from oat_asp.tools.explain.formatting import action_text, safe, score_text, spoken
from oat_asp.tools.explain.id_mapping import IdMapping
from oat_asp.tools.explain.stored_rules import StoredRules

Facts = Callable[[str], str]


@frozen
class Replayed:
    """A cycle as recorded and as replayed. It has `changed` if the actions or their words differ."""

    before: Cycle
    after: Cycle
    changed: bool

    @property
    def rescored(self) -> bool:
        return not self.changed and self.before.hundredths != self.after.hundredths

    def lines(self) -> list[str]:
        when = f" at {self.before.raw.stamp}" if self.before.raw.stamp else ""
        scores = [score_text(cycle.hundredths) for cycle in (self.before, self.after)]
        lines = [f"cycle {self.before.number}{when}"]
        for name, cycle, score in zip(("was", "now"), (self.before, self.after), scores, strict=True):
            actions = [_action_line(action) for action in cycle.actions] or ["blocked: nothing is done"]
            actions += [] if cycle.optimal else ["(the search ran out of time)"]
            lead = f"  {name}  {score:>{max(map(len, scores))}}  "
            lines += [(" " * len(lead) if n else lead) + text for n, text in enumerate(actions)]
        return safe(lines)

    def to_json(self) -> dict[str, Any]:
        was, now = (Decision(cycle).to_json() for cycle in (self.before, self.after))
        return {"cycle": self.before.number, "changed": self.changed, "was": was, "now": now}


def _action_line(action: Proposition) -> str:
    return action_text(action) + (f"  {spoken(action, quoted=True)}" if action.type == "speak" else "")


class Replay:
    """Replays a stream. With no `agent`, each cycle runs under the rules that it was recorded with.

    `agent` is given the extra facts of the recorded agent, passed through the function `facts`.
    """

    def __init__(self, stream: Stream, agent: Path | None = None, facts: Facts = str) -> None:
        self.stream, self.agent, self.facts = stream, agent, facts
        self.stored_rules = StoredRules(stream)
        self.settings = read_settings(agent, {}) if agent else Settings()
        self._edited: dict[str, Solver] = {}

    def run(self, first: int = 1, last: int | None = None, apart: bool = False) -> Iterator[Replayed]:
        """Replays a range. Later cycles see the replayed history, or if `apart` the recorded one."""
        with Stream() as own:
            history = self.stream if apart else own
            first = max(first, self.stream.archived + 1)
            if not apart:
                own.begin_as(self.stream, first - 1)
            memory, ids = None, IdMapping()
            for recorded in self.stream.cycles(first, last):
                solver = self._solver(recorded.revision)
                if memory is None or memory.outline is not solver.outline:
                    memory = Memory(solver.outline, history, recorded.number - 1)
                try:
                    cycle = ids.input_of(recorded, memory)
                    decide(orient(cycle, memory, self.settings), solver)
                except Fault as fault:
                    cause = f"{fault.cause} (in the replay of cycle {recorded.number})"
                    raise Fault(cause, fault.file, fault.line) from None
                _retell(recorded, cycle)
                ids.pair(recorded, cycle)
                expected = [_comparable(ids.proposition(action)) for action in recorded.actions]
                yield Replayed(recorded, cycle, expected != list(map(_comparable, cycle.actions)))
                if apart:
                    ids = IdMapping()
                else:
                    own.append(cycle)
                memory.remember(recorded if apart else cycle)

    def _solver(self, revision: str) -> Solver:
        rules = self.stored_rules[revision]
        if self.agent is None:
            return rules.solver
        facts = self.facts(next((source.text for source in rules.sources if source.path == "facts"), ""))
        if facts not in self._edited:
            sources = read_sources(self.agent, facts)
            self._edited[facts] = Solver(sources, self.settings.timeout, self.settings.memory_mb)
        return self._edited[facts]


def _retell(recorded: Cycle, replayed: Cycle) -> None:
    """A replay composes no story, so the choice of the same tale gets the one that was told."""
    told = {each.term: each.proposition for each in recorded.entries if each.kind == "action"}
    for entry in replayed.entries:
        match entry.term if entry.kind == "action" else None:
            case ("speak", _, _, ("tale", _, _), _) if entry.term in told:
                entry.proposition = replace(entry.proposition, roles=told[entry.term].roles)


def _comparable(action: Proposition) -> object:
    return action.type, [role for role in action.roles if role[0] != "about"]
