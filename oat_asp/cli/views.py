"""Cycles as `oat run` prints them: for a person, in the notation, or as JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable

from oat_asp.cycle.decision import Decision
from oat_asp.notation.brief import brief as brief
from oat_asp.notation.printer import situation_to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Symbol, Value
from oat_asp.stream.record import Cycle, points

FORMATS = ("text", "oat", "json")


def write_line(text: str) -> None:
    sys.stdout.write(text + "\n")
    sys.stdout.flush()


def as_notation(cycle: Cycle) -> str:
    raw = cycle.raw
    return situation_to_text(
        Situation(tuple(cycle.propositions), cycle.time, raw.stamp, cycle.situation, raw.roles)
    )


class View:
    """Prints each cycle as soon as it is stored."""

    def __init__(self, format: str, write: Callable[[str], None] = write_line) -> None:
        self.format, self.write = format, write
        self._last: tuple[str, ...] | None = None
        self._folded: list[int] = []

    def show(self, cycle: Cycle) -> None:
        if self.format == "json":
            self.write(json.dumps(Decision(cycle).to_json()))
        elif self.format == "oat":
            self.write(as_notation(cycle) + "\n")
        else:
            self._tell(cycle)

    def finish(self) -> None:
        if self._folded:
            first, last = self._folded
            span = f"cycle {first}" if first == last else f"cycles {first}-{last}"
            self.write(f"{span}: {'the same' if self._last else 'quiet'}")
            self._folded = []

    def _tell(self, cycle: Cycle) -> None:
        """Cycles in which nothing happens, or only the same deeds again, are folded into one line."""
        events = list(_events(cycle))
        gist = tuple(text for text, _ in events)
        spoken = any(each.type in ("speak", "speech_act") for each in cycle.propositions)
        if gist != self._last and not events:
            self.finish()
            self._last = gist
        if gist == self._last and not spoken:
            self._folded = [self._folded[0] if self._folded else cycle.number, cycle.number]
            return
        self.finish()
        self._last = gist
        when = f" at {cycle.raw.stamp}" if cycle.raw.stamp else ""
        doubt = "" if cycle.optimal else ", not proved best"
        self.write(f"cycle {cycle.number}{when}, score {points(cycle.hundredths)}{doubt}")
        for text, id in events:
            self.write(printable(f"  {text}  [{id}]" if id else f"  {text}"))


def _events(cycle: Cycle) -> list[tuple[str, str | None]]:
    found: list[tuple[str, str | None]] = []
    for entry in cycle.entries:
        each = entry.proposition
        if entry.kind == "percept" and each.type == "speech_act":
            found.append((_speech(each.get("speaker"), Symbol("Self"), each), each.id))
        elif (
            entry.kind == "inner"
            and each.type == "action_result"
            and each.get("status") != Symbol("succeeded")
        ):
            failed = each.get("status") == Symbol("failed")
            how = f"failed: {each['value']}" if failed else "was cut short, and its outcome is unknown"
            found.append((f"{brief(each.get('action'))} {how}", each.id))
        elif entry.kind == "action" and each.type == "speak":
            found.append((_speech(Symbol("Self"), each.get("to"), each), each.id))
        elif entry.kind == "action" and each.type != "silence":
            found.append((f"does {brief(each)}", each.id))
    found += [(f"{veto.critic} vetoes {brief(veto.action)}", None) for veto in cycle.vetoes[:_VETOES]]
    if len(cycle.vetoes) > _VETOES:
        found.append((f"and {len(cycle.vetoes) - _VETOES} more vetoes", None))
    return [*found, ("blocked: nothing was done", None)] if cycle.blocked else found


_VETOES = 3


def _speech(speaker: Value | None, hearer: Value | None, act: Proposition) -> str:
    force = f" ({brief(act.get('type'))})" if "type" in act else ""
    words = f'"{act["utterance"]}"' if "utterance" in act else brief(act.get("content"))
    return f"{brief(speaker)} to {brief(hearer)}{force}: {words}"
