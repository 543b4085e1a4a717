"""Why an expectation failed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from attrs import evolve
from msgspec.structs import replace

from oat_asp.asp.syntax import Atom
from oat_asp.asp.terms import signature
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.loop import Loop
from oat_asp.errors import Fault
from oat_asp.notation.brief import brief
from oat_asp.notation.values import Proposition, Symbol, Value
from oat_asp.solver.lint.abstract_terms import fill, written
from oat_asp.solver.vocabulary import CHOICE
from oat_asp.tools.explain.absence import why_not
from oat_asp.tools.explain.account import why
from oat_asp.tools.explain.formatting import proposition_text
from oat_asp.tools.scenarios.judging import Witness, describes
from oat_asp.tools.scenarios.monitor import Violation
from oat_asp.tools.scenarios.statements import Expect
from oat_asp.tools.scenarios.steps import Turn

_SHOWN = 6
_SECONDS = 2


def when(name: str, decision: Decision) -> str:
    return f"{name} in cycle {decision.cycle}" if name else f"cycle {decision.cycle}"


def unwanted(found: Sequence[Witness], loops: Mapping[str, Loop]) -> Iterator[str]:
    """Lines that list what happened against the expectation, and explain the last occurrence."""
    for name, decision, proposition in found[-_SHOWN:]:
        yield f"{when(name, decision)}: {proposition_text(proposition)}"
    name, _, last = found[-1]
    if last.id:
        yield from why(loops[name].stream, last.id, limit=12).lines()


def violating(violation: Violation, loop: Loop) -> Iterator[str]:
    """Lines on why an action that the property asks for was not done, or else why the cycle chose so."""
    yield f"but {violation.name} was violated in cycle {violation.cycle}:"
    denied = (each.term for each in violation.rule.body if isinstance(each, Atom) and each.nots == 1)
    for _, action in (atom for atom in denied if signature(atom) in CHOICE):
        with suppress(Fault):
            pattern = written(fill(action, {}))
            yield from why_not(loop.stream, violation.cycle, pattern, seconds=_SECONDS).lines()
            return
    yield from why(loop.stream, str(violation.cycle), limit=12).lines()


def missing(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> Iterator[str]:
    """Lines that list what happened instead, and explain why the expected thing did not."""
    own = [(name, decision) for name, decision in turns if name in loops]
    if expect.kind in ("noted", "standing"):
        yield from _nearest(expect, own, loops)
        return
    eventful = [turn for turn in own if turn[1].subordinates or turn[1].primary.type != "silence"]
    for name, decision in own[-1:] if expect.kind == "score" or not eventful else eventful[-_SHOWN:]:
        done = (
            "blocked"
            if decision.blocked
            else " and ".join(map(proposition_text, record_of(decision).actions))
        )
        yield f"{when(name, decision)}: {done}, for a score of {decision.score}"
    if not own:
        yield "it had no cycle in this step"
    elif expect.kind == "score":
        yield from why(loops[own[-1][0]].stream, str(own[-1][1].cycle), limit=12).lines()
    elif expect.kind != "blocked":
        yield from _why_not(expect, own, loops)


def _why_not(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> Iterator[str]:
    """Explains the cycle in which the action came nearest to being done, or else the last with input."""
    plain = _without_grounds(expect)

    def nearness(turn: Turn) -> tuple[bool, bool]:
        record = record_of(turn[1])
        options = [entry.proposition.get("action") for entry in record.entries if entry.kind == "option"]
        actions = [*options, *(veto.action for veto in record.vetoes)]
        offered = any(isinstance(a, Proposition) and describes(plain, a, loops[turn[0]]) for a in actions)
        return offered, bool(record.raw.propositions)

    name, decision = max(reversed(turns), key=nearness)
    loop = loops[name]
    done = [action for action in record_of(decision).actions if describes(plain, action, loop)]
    if done and expect.kind == "did":
        yield "that differs in its words or in what it is about:"
        yield from why(loop.stream, str(done[0].id), limit=12).lines()
        return
    try:
        found = why_not(
            loop.stream,
            decision.cycle,
            _outline(plain.pattern),
            where=lambda action: describes(plain, action, loop),
            seconds=_SECONDS,
        )
    except Fault as fault:
        yield fault.cause
    else:
        yield from [f"for {name}:"] * bool(name) + found.lines()


def _without_grounds(expect: Expect) -> Expect:
    """The expectation without the words and references that only a chosen action has."""
    pattern = expect.pattern
    if isinstance(pattern, Proposition):
        dropped = ("about", "in_response_to", "utterance")
        pattern = replace(pattern, roles=tuple(pair for pair in pattern.roles if pair[0] not in dropped))
    return evolve(expect, pattern=pattern, words=())


def _outline(pattern: Value) -> str:
    """As much of a pattern as leads to the rules that could offer it."""
    if not isinstance(pattern, Proposition):
        return brief(pattern)
    roles = [pair for pair in pattern.roles if pair[0] in ("to", "type") and isinstance(pair[1], Symbol)]
    return brief(Proposition(pattern.type, tuple(roles) if pattern.type == "speak" else ()))


def _nearest(expect: Expect, turns: Sequence[Turn], loops: Mapping[str, Loop]) -> Iterator[str]:
    kind = _outline(expect.pattern).partition("(")[0]
    if expect.kind == "noted":
        pool = [each for _, decision in turns for each in decision.propositions]
    else:
        standing = (loop.stream.get(id) for loop in loops.values() for id in loop.memory.standing)
        pool = list(filter(None, standing))
    alike = [each for each in pool if each.type == kind][-_SHOWN:]
    yield from (f"there was only {brief(each)}" for each in alike)
    if not alike:
        yield f"there was no {kind} at all"
