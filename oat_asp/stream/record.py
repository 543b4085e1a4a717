"""What is kept of one cycle."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from attrs import define, field
from msgspec import Struct

from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Value

# A clingo term (see asp.terms) with a Handle wherever the rules saw an id or a set.
OpenTerm: TypeAlias = Any


class Handle(NamedTuple):
    """What rules see as an opaque term. `kind` is id, situation, lost (a dangling reference) or set.

    Handles sort in the order in which their propositions arose. `label` is the id, or a set's contents.
    No term holds None, so `mark` tells a handle from a term once both are JSON arrays.
    """

    kind: str
    cycle: int
    place: int
    label: str
    members: tuple[OpenTerm, ...] = ()
    mark: None = None


def ids_in(term: OpenTerm) -> Iterator[Handle]:
    """The handles of the propositions that a term names, at any depth."""
    if type(term) is Handle and term.kind == "id":
        yield term
    elif isinstance(term, tuple):
        for part in term.members if type(term) is Handle else term[1:]:
            yield from ids_in(part)


def points(hundredths: int) -> int | Decimal:
    """A score as users see it."""
    return Decimal(hundredths) / 100 if hundredths % 100 else hundredths // 100


class Entry(Struct, gc=False):
    """A proposition in its cycle.

    `kind` is percept, inner (internal sensing), derived, option, decision or action. `term` is a derived
    proposition's name, or an option's or action's term. An unlifted entry is kept only for replay.
    """

    proposition: Proposition
    kind: str
    phase: str = "observe"
    term: OpenTerm = None
    lifted: bool = True


class Effect(NamedTuple):
    """One part of a score. `future` is None for every future."""

    action: OpenTerm
    entity: OpenTerm
    horizon: OpenTerm
    delta: int
    because: OpenTerm
    weight: int
    future: OpenTerm
    percent: int

    @property
    def hundredths(self) -> int:
        return self.weight * self.delta * self.percent


class Breach(NamedTuple):
    """A guardrail that the chosen bundle falls below in one future."""

    entity: OpenTerm
    horizon: OpenTerm
    floor: int
    penalty: int
    future: OpenTerm
    percent: int

    @property
    def hundredths(self) -> int:
        return -self.penalty * self.percent


class Veto(NamedTuple):
    critic: str
    action: Proposition
    term: OpenTerm


@define
class Cycle:
    """One turn of the loop.

    The percept and inner entries, `facts`, `recalled` and `hidden` are all that replay needs; `raw` is the
    input as it came. `hidden` are ids of earlier propositions that the rules were not shown, as they made
    cycles fault. `began` and `ended` are ids of standing propositions, and `dispatched` of actions that
    were handed to an effector. `reports` are the atoms that libraries asked to have kept.
    `fallback_reason` says why the solver left its fast paths, if it did, and is not stored.
    """

    number: int
    situation: str
    time: float
    raw: Situation
    revision: str = ""
    entries: list[Entry] = field(factory=list)
    facts: list[OpenTerm] = field(factory=list)
    recalled: list[str] = field(factory=list)
    hidden: list[str] = field(factory=list)
    effects: list[Effect] = field(factory=list)
    breaches: list[Breach] = field(factory=list)
    vetoes: list[Veto] = field(factory=list)
    optimal: bool = True
    blocked: bool = False
    began: list[str] = field(factory=list)
    ended: list[str] = field(factory=list)
    dispatched: list[str] = field(factory=list)
    reports: list[OpenTerm] = field(factory=list)
    timings: dict[str, float] = field(factory=dict)
    fallback_reason: str = field(default="", eq=False)
    _places: dict[str | None, int] = field(factory=dict, init=False, eq=False, repr=False)

    @property
    def hundredths(self) -> int:
        """The score, exactly."""
        return sum(part.hundredths for part in self.effects) + sum(part.hundredths for part in self.breaches)

    @property
    def propositions(self) -> list[Proposition]:
        """What was lifted, in order."""
        return [entry.proposition for entry in self.entries if entry.lifted]

    @property
    def actions(self) -> list[Proposition]:
        """The primary, then the subordinates. A blocked cycle has none."""
        return [entry.proposition for entry in self.entries if entry.kind == "action"]

    def place(self, name: str | None) -> int | None:
        """Where the entry of this name is."""
        if len(self._places) != len(self.entries):
            self._places = {entry.proposition.name: n for n, entry in enumerate(self.entries)}
        return self._places.get(name)

    def handle(self, place: int) -> Handle:
        label = f"{self.situation}.{self.entries[place].proposition.name}"
        return tuple.__new__(Handle, ("id", self.number, place, label, (), None))


class Outcome(NamedTuple):
    """How an effector ended: `status` is succeeded, failed or unknown."""

    status: str
    value: Value | None
