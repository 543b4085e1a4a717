"""A protocol as text for a terminal, or as source for Mermaid or Graphviz."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby

from oat_asp.notation.safe import printable
from oat_asp.tools.explain.formatting import counted
from oat_asp.tools.protocols.model import Flaw, PathStep, Protocol, State, Transition


def as_text(protocol: Protocol) -> Iterator[str]:
    """Each state with its moves, and then the crossings and the flaws."""
    yield f"{protocol.name}: {' and '.join(protocol.roles)}"
    width = max((len(f"{one.role} {one.move}") for one in protocol.transitions), default=0)
    for before, state in zip((None, *protocol.states), protocol.states, strict=False):
        if not (before and before.final):
            yield ""
        yield state.name + _noted(_state_notes(state))
        for one in protocol.transitions:
            if one.state == state.name:
                yield f"  {f'{one.role} {one.move}':{width}} -> {one.leads_to}{_noted(_gate_notes(one))}"
    if protocol.crossings:
        yield ""
        yield f"Moves that can cross in flight. The {protocol.leader}'s stands, on both sides."
    for (name, trace), here in groupby(protocol.crossings, lambda one: (one.state, one.trace)):
        yield f"  in {name}, after {_trace(trace)}"
        for (stands, result), pairs in groupby(here, lambda one: (one.stands, one.result)):
            yield f"    {stands.move} against {', '.join(one.yields.move for one in pairs)} -> {result}"
    yield ""
    yield from map(flaw_text, protocol.flaws)
    verdict = counted(len(protocol.flaws), "flaw") if protocol.flaws else "no flaws"
    yield f"{len(protocol.states)} states, {len(protocol.transitions)} transitions, {verdict}"


def flaw_text(flaw: Flaw) -> str:
    """A flaw and its trace on one line."""
    return f"flaw: {flaw.message}" + (f"; shortest trace: {_trace(flaw.trace)}" if flaw.trace else "")


def as_mermaid(protocol: Protocol) -> Iterator[str]:
    """A Mermaid state diagram."""
    ids = {state.name: f"s{number}" for number, state in enumerate(protocol.states)} | {"start": "[*]"}
    yield "stateDiagram-v2"
    for state in protocol.states:
        if state.name != "start":
            yield f'    state "{_for_mermaid(state.name)}" as {ids[state.name]}'
    for one in protocol.transitions:
        yield f"    {ids[one.state]} --> {ids[one.leads_to]} : {_for_mermaid(_label(one))}"
    yield from (f"    {ids[state.name]} --> [*]" for state in protocol.states if state.final)


def as_dot(protocol: Protocol) -> Iterator[str]:
    """A Graphviz graph. Ends have two outlines, gates are bold, and backtracks are dashed."""
    yield f"digraph {_for_dot(protocol.name)} {{"
    for state in protocol.states:
        look = "shape=point" if state.name == "start" else f"peripheries={1 + state.final}"
        yield f"    {_for_dot(state.name)} [{look}{', style=bold' * state.success}];"
    for one in protocol.transitions:
        style = "bold" if one.passes else "dashed" if one.voids else "solid"
        edge = f"{_for_dot(one.state)} -> {_for_dot(one.leads_to)}"
        yield f"    {edge} [label={_for_dot(_label(one))}, style={style}];"
    yield "}"


def _state_notes(state: State) -> list[str]:
    ending = ["success" if state.success else "end"] if state.final else []
    return ending + [f"{role} owes" for role in state.debtors]


def _gate_notes(transition: Transition) -> list[str]:
    voids = [f"voids {' and '.join(transition.voids)}"] if transition.voids else []
    return voids + ([f"passes {transition.passes}"] if transition.passes else [])


def _noted(notes: list[str]) -> str:
    return f" ({', '.join(notes)})" if notes else ""


def _label(transition: Transition) -> str:
    return f"{transition.role} {transition.move}{_noted(_gate_notes(transition))}"


def _trace(steps: tuple[PathStep, ...]) -> str:
    return ", ".join(map(str, steps))


def _for_mermaid(text: str) -> str:
    return re.sub(r"[^\w (),]", lambda found: f"#{ord(found[0])};", printable(text))


def _for_dot(text: str) -> str:
    return '"' + printable(text).replace("\\", "\\\\").replace('"', '\\"') + '"'
