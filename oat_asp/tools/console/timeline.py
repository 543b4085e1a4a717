"""A lone agent's cycles as text: who said what to whom, and what was done."""

from __future__ import annotations

from collections.abc import Callable

from oat_asp.notation.brief import brief
from oat_asp.notation.safe import printable
from oat_asp.notation.values import SELF, Proposition, Symbol, Value
from oat_asp.stream.record import Cycle, points

_VETOES = 3


class Timeline:
    """Writes each cycle as it is added. Those in which nothing happens, or the same again, share a line."""

    def __init__(self, write: Callable[[str], None]) -> None:
        self.write = write
        self._last: tuple[str, ...] | None = None
        self._folded: list[int] = []

    def finish(self) -> None:
        if self._folded:
            first, last = self._folded
            span = f"cycle {first}" if first == last else f"cycles {first}-{last}"
            self.write(f"{span}: {'the same' if self._last else 'quiet'}")
            self._folded = []

    def add(self, cycle: Cycle) -> None:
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
            found.append((_speech(each.get("speaker"), SELF, each), each.id))
        elif (
            entry.kind == "inner"
            and each.type == "action_result"
            and each.get("status") != Symbol("succeeded")
        ):
            failed = each.get("status") == Symbol("failed")
            how = f"failed: {each['value']}" if failed else "was cut short, and its outcome is unknown"
            found.append((f"{brief(each.get('action'))} {how}", each.id))
        elif entry.kind == "action" and each.type == "speak":
            found.append((_speech(SELF, each.get("to"), each), each.id))
        elif entry.kind == "action" and each.type != "silence":
            found.append((f"does {brief(each)}", each.id))
    found += [(f"{veto.critic} vetoes {brief(veto.action)}", None) for veto in cycle.vetoes[:_VETOES]]
    if len(cycle.vetoes) > _VETOES:
        found.append((f"and {len(cycle.vetoes) - _VETOES} more vetoes", None))
    return [*found, ("blocked: nothing was done", None)] if cycle.blocked else found


def _speech(speaker: Value | None, hearer: Value | None, act: Proposition) -> str:
    force = f" ({brief(act.get('type'))})" if "type" in act else ""
    words = f'"{act["utterance"]}"' if "utterance" in act else brief(act.get("content"))
    return f"{brief(speaker)} to {brief(hearer)}{force}: {words}"
