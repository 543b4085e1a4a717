"""Random runs. Hypothesis draws their values, favouring the rules' constants and the ends of ranges."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

from hypothesis import HealthCheck, Phase, Verbosity, configuration, given, seed, settings
from hypothesis import strategies as st

from oat_asp.asp.terms import Op, Term
from oat_asp.conversations.moves import Move
from oat_asp.tools.verify.search import Counterexample, Search
from oat_asp.tools.verify.steps import Step
from oat_asp.tools.verify.subject import Subject
from oat_asp.tools.verify.templates import allows, values_of
from oat_asp.tools.verify.world import World

# How many percepts, waits and delays a run has to choose from.
_PERCEPTS, _TIMES = 12, 4
# A move through a gate is this many times as likely as another, so that runs get past several.
_ONWARD = 8
# The share of runs whose percepts are variations of one.
_ALIKE = 0.4

# A percept, after the name of the agent that it is for.
Percept = tuple[str, Term]


class _Finished(BaseException):
    """Ends the sample. Hypothesis would take an `Exception` for a failure, and run it again."""


def sample(world: World, search: Search) -> None:
    """Plays runs until one breaks something, or the runs or the time are used up."""
    search.is_sampled = True
    subject, limits = world.subject, search.limits
    waits, delays = (_instances(each or [0], subject.numbers) for each in (subject.waits, subject.delays))

    @seed(limits.seed)
    @settings(
        max_examples=limits.runs,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(_percepts(subject), st.tuples(*[waits] * _TIMES), st.tuples(*[delays] * _TIMES), st.integers())
    def run(percepts: Sequence[Percept], waits: Sequence[int], delays: Sequence[int], salt: int) -> None:
        world.go_to(())
        search.runs += 1
        schedule = _Schedule(Random(f"{limits.seed} {search.runs} {salt}"), subject, percepts, waits, delays)
        for _ in range(limits.cycles):
            if breakage := world.take(schedule.step(limits.percepts, world.moves())):
                search.found = Counterexample(world.path, breakage)
            if breakage or search.spent() > 1:
                raise _Finished

    with TemporaryDirectory() as folder, suppress(_Finished):
        configuration.set_hypothesis_home_dir(folder)
        run()


def _percepts(subject: Subject) -> st.SearchStrategy[Any]:
    """Each type is as likely as any other, however many values it has."""
    by_type: dict[tuple[str, Term], list[Term]] = defaultdict(list)
    for name, templates in subject.percepts.items():
        for each in templates:
            by_type[name, each[0] if type(each) is tuple else each].append(each)
    options = [
        st.tuples(st.just(name), _instances(each, subject.numbers)) for (name, _), each in by_type.items()
    ]
    return st.tuples(*[st.one_of(options)] * (_PERCEPTS if options else 0))


def _instances(templates: Sequence[Term], numbers: Sequence[int]) -> st.SearchStrategy[Any]:
    def filled(template: Term) -> st.SearchStrategy[Any]:
        if type(template) is tuple and len(template) > 1:
            return st.tuples(st.just(template[0]), *map(filled, template[1:]))
        if type(template) is not Op:
            return st.just(template)
        values = values_of(template)
        if not isinstance(values, range):
            return st.sampled_from(values)
        edges = [values[0], values[-1], *(each for each in numbers if each in values)]
        return st.sampled_from(edges) | st.integers(values[0], values[-1])

    return st.sampled_from(templates).flatmap(filled)


class _Schedule:
    """Lays values out as one run. Each has its own rates, so that some repeat themselves and some storm."""

    def __init__(
        self,
        random: Random,
        subject: Subject,
        percepts: Sequence[Percept],
        waits: Sequence[int],
        delays: Sequence[int],
    ) -> None:
        self.random, self.subject, self.delays = random, subject, delays
        self.percepts = random.sample(percepts, min(random.choice((1, 2, 4, _PERCEPTS)), len(percepts)))
        if percepts and self._happens(_ALIKE):
            self.percepts = self._alike(random.choice(percepts), percepts)
        self.waits = random.sample(waits, random.choice((1, _TIMES)))
        self.quiet = random.choice((0, 0.3, 0.7))
        self.mishaps, self.strays = random.choice((0, 0.1, 0.5)), random.choice((0, 0.05, 0.3))

    def _alike(self, chosen: Percept, percepts: Sequence[Percept]) -> list[Percept]:
        """Percepts that differ from one in a role or two, as in a storm or a change of state."""
        name, base = chosen
        if type(base) is not tuple:
            return [chosen]
        kin = [
            each for owner, each in percepts if owner == name and type(each) is tuple and each[0] == base[0]
        ]
        varied = [n for n, values in enumerate(zip(*kin, strict=True)) if len(set(values)) > 1]
        places = self.random.sample(varied, min(self.random.choice((1, 1, 2)), len(varied)))
        made = (tuple(each[n] if n in places else part for n, part in enumerate(base)) for each in kin)
        templates = self.subject.percepts[name]
        return [(name, each) for each in dict.fromkeys(made) if any(allows(one, each) for one in templates)]

    def step(self, most: int, moves: Mapping[str, Move]) -> Step:
        random = self.random
        count = random.randint(1, most) if most and self.percepts and not self._happens(self.quiet) else 0
        move = self._move(moves)
        speakers = [*move.split()[:1], *filter(None, self.subject.files)]
        return Step(
            random.choice(self.waits),
            tuple(random.choice(self.percepts) for _ in range(count)),
            move,
            frozenset(each for each in self.subject.effectors if self._happens(self.mishaps)),
            tuple((each, random.choice(self.delays)) for each in speakers if self._happens(self.mishaps / 2)),
        )

    def _move(self, moves: Mapping[str, Move]) -> str:
        """Most often one that a conversation waits for, or that opens one if there is none."""
        is_open = any(move.task is not None for move in moves.values())
        due = [text for text, move in moves.items() if move.waiting or not is_open]
        pool = list(moves) if self._happens(self.strays) else due if self._happens(0.7) else []
        weights = [_ONWARD if moves[text].gate else 1 for text in pool]
        return self.random.choices(pool, weights)[0] if pool else ""

    def _happens(self, chance: float) -> bool:
        return self.random.random() < chance
