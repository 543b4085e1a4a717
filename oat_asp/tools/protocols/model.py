"""A protocol and what checking it found."""

from __future__ import annotations

from attrs import frozen


@frozen
class PathStep:
    """One move of a trace."""

    role: str
    move: str

    def __str__(self) -> str:
        return f"{self.role} {self.move}"


@frozen
class Transition:
    """A move that a role may make in a state, with the gate that it passes and those that it voids."""

    state: str
    role: str
    move: str
    leads_to: str
    passes: str | None
    voids: tuple[str, ...]


@frozen
class State:
    """A state, whether it ends the conversation and how, and the roles that are in debt there."""

    name: str
    final: bool
    success: bool
    debtors: tuple[str, ...]


@frozen
class Flaw:
    """A mistake in a protocol. The trace is a shortest way to where it shows, if it shows anywhere."""

    kind: str
    message: str
    trace: tuple[PathStep, ...] | None


@frozen
class Crossing:
    """Two moves that can be in flight at once after the trace, and the state in which both sides end."""

    state: str
    stands: PathStep
    yields: PathStep
    result: str
    trace: tuple[PathStep, ...]


@frozen
class Protocol:
    """A protocol, with its states nearest first."""

    name: str
    roles: tuple[str, ...]
    leader: str | None
    states: tuple[State, ...]
    transitions: tuple[Transition, ...]
    flaws: tuple[Flaw, ...]
    crossings: tuple[Crossing, ...]
