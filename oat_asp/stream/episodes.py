"""Finds earlier cycles by what they mention, by time, or by likeness to another."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

from oat_asp.notation.printer import to_text
from oat_asp.notation.values import Ref, Symbol, leaves
from oat_asp.stream.database import reporting
from oat_asp.stream.record import Cycle, Entry
from oat_asp.stream.store import Stream

# Likeness weighs the latest this many cycles that share each feature.
LIKENESS_REACH = 500

# An index only: it is built on demand, and a store without it is whole.
_TABLES = """
CREATE TABLE IF NOT EXISTS cues (cue TEXT, cycle INTEGER, PRIMARY KEY (cue, cycle)) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS cycles_by_time ON cycles (time);
"""
_INDEXED = "indexed"


def contents(cycle: Cycle) -> list[Entry]:
    """What an episode is made of: what was perceived, thought and done."""
    return [entry for entry in cycle.entries if entry.lifted and entry.kind not in ("option", "decision")]


def cues(entries: Sequence[Entry]) -> set[str]:
    """`type T`, `entity E`, and `role T R V` for each plain value."""
    found = set()
    for entry in entries:
        proposition = entry.proposition
        found.add(f"type {proposition.type}")
        for role, value in proposition.roles:
            for leaf in leaves(value):
                name = leaf.name if isinstance(leaf, Symbol) else leaf.id if isinstance(leaf, Ref) else leaf
                if isinstance(name, str) and len(name) <= 200:
                    found.add(f"entity {name}")
                if not isinstance(leaf, Ref):
                    found.add(f"role {proposition.type} {role} {to_text(leaf)[:200]}")
    return found


class Episodes:
    def __init__(self, stream: Stream) -> None:
        self.stream = stream
        with reporting(stream.path):
            stream.database.executescript(_TABLES)
        self.indexed = stream.query("SELECT max(cycle) FROM cues WHERE cue = ?", _INDEXED)[0][0] or 0

    def catch_up(self) -> None:
        stream, last = self.stream, self.stream.length
        database = stream.database
        with database.transaction():
            for cycle in stream.cycles(self.indexed + 1, last):
                rows = [(cue, cycle.number) for cue in cues(contents(cycle))]
                database.executemany("INSERT OR IGNORE INTO cues VALUES (?, ?)", rows)
            database.execute("INSERT OR IGNORE INTO cues VALUES (?, ?)", (_INDEXED, last))
        self.indexed = last

    def matching(
        self, wanted: Sequence[str], span: tuple[float, float] | None, last: int, limit: int
    ) -> list[int]:
        """The latest cycles up to `last` that have every wanted cue and lie in a span of time."""
        tests = ["EXISTS (SELECT 1 FROM cues WHERE cue = ? AND cycle = found.cycle)"] * len(wanted[1:])
        if span:
            tests.append("time BETWEEN ? AND ?")
        source = (
            "cues AS found JOIN cycles USING (cycle) WHERE cue = ? AND" if wanted else "cycles AS found WHERE"
        )
        sql = f"SELECT found.cycle FROM {source} {' AND '.join([*tests, 'found.cycle <= ?'])}"
        rows = self.stream.query(
            f"{sql} ORDER BY found.cycle DESC LIMIT ?", *wanted, *(span or ()), last, limit
        )
        return [row[0] for row in rows]

    def like(
        self, cycle: Cycle, wanted: Sequence[str], span: tuple[float, float] | None, last: int
    ) -> list[int]:
        """Cycles that share features with what this one perceived and thought. Rare features count most."""
        scores: dict[int, float] = defaultdict(float)
        for feature in sorted(cues([entry for entry in contents(cycle) if entry.kind != "action"])):
            sharing = self.matching([feature, *wanted], span, last, LIKENESS_REACH)
            for number in sharing:
                scores[number] += math.log(1 + LIKENESS_REACH / len(sharing))
        return sorted(scores, key=lambda number: (-scores[number], -number))
