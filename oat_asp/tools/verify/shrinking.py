"""Makes a counterexample as short and as plain as it can while the same rule still breaks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from time import monotonic

from attrs import evolve

from oat_asp.asp.terms import Op, Term, operations
from oat_asp.tools.verify.search import Counterexample
from oat_asp.tools.verify.steps import Step
from oat_asp.tools.verify.subject import Subject
from oat_asp.tools.verify.templates import allows, values_of
from oat_asp.tools.verify.world import World

_SECONDS = 10
_MOST_NUMBERS = 30
Run = tuple[Step, ...]


def shrink(world: World, found: Counterexample) -> Counterexample:
    until = monotonic() + _SECONDS
    tried: set[Run] = set()
    candidates = _simpler(found.steps, world.subject)
    while (steps := next(candidates, None)) is not None and monotonic() < until:
        if (
            steps not in tried
            and (smaller := _play(world, steps))
            and smaller.breakage.is_like(found.breakage)
        ):
            found, candidates = smaller, _simpler(smaller.steps, world.subject)
        tried.add(steps)
    return found


def _play(world: World, steps: Run) -> Counterexample | None:
    """A run in which a person's move is no longer open is not one that the search covers."""
    world.go_to(())
    for step in steps:
        if step.move and step.move not in world.moves():
            return None
        if breakage := world.take(step):
            return Counterexample(world.path, breakage)
    return None


def _simpler(steps: Run, subject: Subject) -> Iterator[Run]:
    if any(step.failing or step.delays for step in steps):
        yield tuple(evolve(step, failing=frozenset(), delays=()) for step in steps)
    width = len(steps)
    while width := width // 2:
        yield from (steps[:n] + steps[n + width :] for n in range(0, len(steps), width))
    for n, step in enumerate(steps):
        yield from ((*steps[:n], each, *steps[n + 1 :]) for each in _simpler_steps(step, subject))


def _simpler_steps(step: Step, subject: Subject) -> Iterator[Step]:
    percepts = step.percepts
    yield from (evolve(step, percepts=percepts[:n] + percepts[n + 1 :]) for n in range(len(percepts)))
    yield from (evolve(step, failing=step.failing - {each}) for each in sorted(step.failing))
    yield from (evolve(step, delays=step.delays[:n] + step.delays[n + 1 :]) for n in range(len(step.delays)))
    if step.move:
        yield evolve(step, move="")
        yield evolve(step, move=re.sub(r" :detail :\w+", "", step.move))
    for wait in _smaller(step.wait, subject.waits, subject):
        assert type(wait) is int
        yield evolve(step, wait=wait)
    for n, (name, percept) in enumerate(percepts):
        for each in _smaller(percept, subject.percepts[name], subject):
            yield evolve(step, percepts=(*percepts[:n], (name, each), *percepts[n + 1 :]))


def _smaller(term: Term, templates: Sequence[Term], subject: Subject) -> Iterator[Term]:
    """The term with one number nearer to zero, if a template allows that."""
    holes: list[Op] = operations(*templates)
    ends = [each for hole in holes for each in (values_of(hole)[0], values_of(hole)[-1])]
    numbers = sorted({each for each in (*subject.numbers, *ends, *templates) if type(each) is int}, key=abs)

    def variants(part: Term) -> Iterator[Term]:
        if type(part) is int:
            yield from [each for each in numbers if abs(each) < abs(part)][:_MOST_NUMBERS]
            yield from [int(part / 2)] * bool(part)
        elif type(part) is tuple:
            yield from (
                (*part[:n], each, *part[n + 1 :]) for n in range(1, len(part)) for each in variants(part[n])
            )

    return (each for each in variants(term) if any(allows(template, each) for template in templates))
