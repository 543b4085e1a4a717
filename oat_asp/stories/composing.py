"""Makes a story of each kind from an agent's own stream."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import evolve
from msgspec.structs import replace

from oat_asp.errors import Fault
from oat_asp.notation.values import SELF, Proposition
from oat_asp.solver.client import Solver
from oat_asp.stories.episode import Recollector
from oat_asp.stories.form import Event, Story, is_story, read_story
from oat_asp.stories.lessons import generalisations, norms
from oat_asp.stream.record import Cycle

KINDS = ("experience", "generalisation", "norm")


def compose(memory: Recollector, kind: str, subject: str, rules: Callable[[Cycle], Solver]) -> Story:
    """The story about a proposition. If that is a story which was heard, it is told again as it came.

    `rules` gives the solver for the rules that a cycle ran under.
    """
    located = memory.locate(subject)
    if located is None:
        raise Fault(f"a story must be about a lifted proposition, and {subject} is none")
    cycle, place = located
    proposition = cycle.entries[place].proposition
    if is_story(proposition):
        return evolve(read_story(proposition), teller=SELF)
    if kind == "generalisation":
        found = generalisations(memory.stream, rules(cycle), memory.current)
        if not found:
            raise Fault(
                "there is nothing to generalise: no sort of conduct mostly had one outcome, and twice"
            )
        return Story(_thoughts(found, "Lessons"), kind)
    events = memory.episode(subject)
    decisions = [memory.locate(str(e.proposition.id)) for e in events if e.proposition.type == "decision"]
    for turn, _ in filter(None, decisions if kind == "norm" else ()):
        events += _thoughts(norms(memory.stream, rules(turn), turn), f"{turn.situation}_weighed")
    return read_story(Story(events, kind).packed())


def _thoughts(propositions: Sequence[Proposition], situation: str) -> tuple[Event, ...]:
    named = (replace(each, name=f"t{n}", situation=situation) for n, each in enumerate(propositions, 1))
    return tuple(Event(each, "thought") for each in named)
