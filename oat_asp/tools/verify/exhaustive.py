"""Breadth-first search of every run, which follows only the first path to each state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, product
from math import log
from typing import cast

from attrs import evolve

from oat_asp.asp.terms import Term
from oat_asp.cycle.decision import record_of
from oat_asp.tools.verify.search import Counterexample, Search
from oat_asp.tools.verify.states import can_merge, state_of
from oat_asp.tools.verify.steps import Step
from oat_asp.tools.verify.templates import instances, size
from oat_asp.tools.verify.world import World

# The share of the time that it may take, and the share that a level gets before its pace is judged.
_SHARE, _TRIAL = 0.6, 0.08
# Where no states merge and the whole space is out of reach, short runs are still worth this share.
_SHORT_SHARE = 0.1
_MOST_CHOICES = 1_000_000


def search_all(world: World, search: Search) -> bool:
    """Goes a level deeper for as long as one fits the time. Returns whether that settled the matter."""
    subject, limits = world.subject, search.limits
    count = sum(size(each) for templates in subject.percepts.values() for each in templates)
    choices = sum(count**n for n in range(limits.percepts + 1)) * sum(map(size, subject.waits))
    if choices * (1 + sum(map(size, subject.delays))) > _MOST_CHOICES:
        return False
    percepts = [(name, each) for name, own in subject.percepts.items() for each in _each(own)]
    frontier: list[tuple[Step, ...]] = [()]
    may_sample = limits.kind == "auto"
    seen, allowed = {state_of(world, limits.cycles)}, _SHARE if may_sample else 1
    while frontier and search.depth < limits.cycles:
        began, reached = search.spent(), []
        for done, path in enumerate(frontier):
            world.go_to(path)
            world.mark()
            steps = list(_steps(world, percepts, limits.percepts))
            plain = len(steps)
            for n, step in enumerate(steps, 1):
                world.go_to(path)
                if breakage := world.take(step):
                    search.found = Counterexample(world.path, breakage)
                    return True
                if n <= plain:
                    steps += _mishaps(world, step)
                if search.depth + 1 < limits.cycles and (state := state_of(world, limits.cycles)) not in seen:
                    seen.add(state)
                    reached.append(world.path)
                used, share = search.spent() - began, (done + n / len(steps)) / len(frontier)
                if began + used / (share if used > _TRIAL else 1) > allowed:
                    return False
        growth = log(max(len(reached), 1) / len(frontier)) * (limits.cycles - search.depth - 1)
        if may_sample and not can_merge(world) and growth > log(_SHARE / max(search.spent() - began, 1e-9)):
            allowed = _SHORT_SHARE
        frontier, search.depth, search.states = reached, search.depth + 1, len(seen)
    search.depth = limits.cycles
    return True


def _each(templates: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(chain.from_iterable(map(instances, templates))))


def _steps(world: World, percepts: Sequence[tuple[str, Term]], most: int) -> Iterator[Step]:
    """Ids compare in the order in which they arose, so the order of percepts counts, and so do repeats."""
    waits = cast(list[int], _each(world.subject.waits)) if world.path else [1]
    moves = ["", *world.moves()]
    for count in range(most + 1):
        for given, wait, move in product(product(percepts, repeat=count), waits, moves):
            yield Step(wait, given, move)
            for late in _delays(world) if move else ():
                yield Step(wait, given, move, delays=((move.split()[0], late),))


def _delays(world: World) -> list[int]:
    return [each for each in cast(list[int], _each(world.subject.delays)) if each]


def _mishaps(world: World, step: Step) -> Iterator[Step]:
    """The step that was just taken, with each way for its effectors to fail and its speech to be late."""
    subject = world.subject
    done = {action.type for _, decision in world.turns for action in record_of(decision).actions}
    failable = sorted(done.intersection(subject.effectors))
    failing = (frozenset(each) for n in range(len(failable) + 1) for each in combinations(failable, n))
    speakers = [name for name, decision in world.turns if name and decision.speech]
    for fails, lateness in product(failing, product([0, *_delays(world)], repeat=len(speakers))):
        delays = tuple((name, late) for name, late in zip(speakers, lateness, strict=True) if late)
        if fails or delays:
            yield evolve(step, failing=fails, delays=step.delays + delays)
