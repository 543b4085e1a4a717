"""Why an expectation failed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from oat_asp.conversations.records import brief
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.loop import Loop
from oat_asp.notation.values import Proposition, Symbol
from oat_asp.scenarios.casts import Turn
from oat_asp.scenarios.judging import Witness, describes
from oat_asp.scenarios.statements import Expect

_SHOWN = 8


def deed(action: Proposition) -> str:
    if action.type != "speak" or "utterance" not in action:
        roles = tuple(
            (role, value) for role, value in action.roles if role not in ("about", "in_response_to")
        )
        return brief(Proposition(action.type, roles))
    parts = [brief(value) for role in ("to", "type", "content") if (value := action.get(role)) is not None]
    return f'said to {" ".join(parts)} "{action["utterance"]}"'


def when(name: str, decision: Decision) -> str:
    return f"{name} in cycle {decision.cycle}" if name else f"cycle {decision.cycle}"


def unwanted(found: Sequence[Witness], expect: Expect) -> Iterator[str]:
    """What happened and should not have, or not that often."""
    for name, decision, proposition in found[:_SHOWN]:
        yield f"{when(name, decision)}: {deed(proposition)}"
    if found and expect.kind in ("did", "score"):
        yield from _score(found[0][1])


def missing(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> Iterator[str]:
    """What happened in place of what was expected, and why."""
    own = [(name, decision) for name, decision in turns if name in loops]
    if expect.kind in ("noted", "standing"):
        yield from _nearest(expect, own, loops)
        return
    eventful = [turn for turn in own if turn[1].subordinates or turn[1].primary.type != "silence"]
    for name, decision in (own[-1:] if expect.kind == "score" else eventful[-_SHOWN:]) or own[-1:]:
        deeds = "blocked" if decision.blocked else " and ".join(map(deed, record_of(decision).actions))
        yield f"{when(name, decision)}: {deeds}, for a score of {decision.score}"
    for _, decision in own[-1:] if expect.kind != "did" else ():
        yield from (f"{critic} vetoed {deed(action)}" for critic, action in decision.vetoes[:_SHOWN])
        yield from _score(decision) if expect.kind == "score" else ()
    if expect.kind == "did":
        yield from _lost(expect, own, loops)


def _lost(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> Iterator[str]:
    for name, decision in reversed(turns):
        for critic, action in decision.vetoes:
            if describes(expect, action, loops[name]):
                yield f"{critic} vetoed {deed(action)}"
                return
        for option in decision.propositions:
            offered = option.get("action") if option.type == "action_option" else None
            if isinstance(offered, Proposition) and describes(expect, offered, loops[name]):
                yield f"{deed(offered)} was outscored: it was worth {option['worth']}"
                yield from _score(decision)
                return


def _score(decision: Decision) -> Iterator[str]:
    yield f"the score was {decision.score}"


def _nearest(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> Iterator[str]:
    pattern = expect.pattern
    kind = (
        pattern.type if isinstance(pattern, Proposition) else pattern.name if type(pattern) is Symbol else ""
    )
    if expect.kind == "noted":
        pool = [each for _, decision in turns for each in decision.propositions]
    else:
        standing = (loop.stream.get(id) for loop in loops.values() for id in loop.mind.memory.standing)
        pool = list(filter(None, standing))
    alike = [each for each in pool if each.type == kind][-_SHOWN:]
    yield from (f"there was only {brief(each)}" for each in alike)
    if not alike:
        yield f"there was no {kind} at all"
