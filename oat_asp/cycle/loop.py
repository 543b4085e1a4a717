"""The OODA loop of one agent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from os import PathLike, environ
from pathlib import Path
from time import perf_counter
from typing import Any

from attrs import astuple, evolve

from oat_asp.cycle.decision import Decision
from oat_asp.cycle.echo import Echoes
from oat_asp.cycle.extension import Extension, is_unheard, load_extension
from oat_asp.cycle.naming import admit, open_cycle
from oat_asp.cycle.plugins import Effector, Sensor, perform, read_sensor, results
from oat_asp.cycle.reasoner import Reasoner
from oat_asp.cycle.settings import find_agent, read_settings
from oat_asp.notation.situation import Situation
from oat_asp.solver.client import Solver, start_worker
from oat_asp.solver.source import read_sources
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream


class Loop:
    """An agent as the rest of the package sees it. `Agent` is its public face.

    `facts` is further clingo text. `reserved` holds situation names that later input will use.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        store: str | PathLike[str] | None = None,
        facts: str = "",
        overrides: Mapping[str, Any] | None = None,
    ) -> None:
        start_worker()
        self.path: Path = find_agent(path)
        self._facts = facts
        self.settings = read_settings(self.path, overrides or {})
        self.solver = Solver(read_sources(self.path, facts), self.settings.timeout, self.settings.memory_mb)
        self.schema = self.solver.outline.schema
        self.sensors: list[Sensor] = []
        self.effectors: dict[str, Effector] = {}
        self.reserved: set[str] = set()
        self.warnings: list[str] = []
        self.stream = Stream(store, write=True, sync=self.settings.sync)
        self.solver.meanwhile = self.stream.settle
        try:
            self._take_up_rules()
        except BaseException:
            self.stream.close()
            raise

    def _take_up_rules(self) -> None:
        self.stream.add_revision(
            self.solver.revision, str(self.path.resolve()), map(astuple, self.solver.sources)
        )
        self.reasoner = Reasoner(self.solver, self.stream, self.settings, warn=self.warnings.append)
        self.echoes = Echoes()
        wanted = set(self.schema.extensions)
        if "language_model" in self.settings.tables or environ.get("OAT_MODEL_URL"):
            wanted.add("language_model")
        self._attached = {name: load_extension(name, self) for name in sorted(wanted)}
        self.extensions = list(self._attached.values())
        if ("told", 2) in self.solver.outline.senses.read:
            self.extension("stories")

    @contextmanager
    def reloading(self) -> Iterator[None]:
        """Reads the rules again. If that or the block fails, the old ones stay."""
        before = dict(vars(self))
        try:
            sources = read_sources(self.path, self._facts)
            self.solver = Solver(sources, self.settings.timeout, self.settings.memory_mb)
            self.schema = self.solver.outline.schema
            self._take_up_rules()
            yield
        except BaseException:
            vars(self).update(before)
            raise

    @property
    def previous(self) -> Cycle | None:
        return self.reasoner.memory.previous

    def cycle(
        self, situation: Situation, notes: Mapping[str, str] | None = None, came: float | None = None
    ) -> Decision:
        """One turn. `notes` are stored with it, in the same transaction. A fault leaves nothing stored.

        A deadline counts from when the input `came`, by `perf_counter`; by default, from now.
        """
        came, forgetful = came or perf_counter(), self.is_forgetful()
        if echo := self.echoes.find(situation) if forgetful else None:
            cycle = echo.fill(self._open(situation))
        else:
            # Observe: percepts, sensors and internal sensing.
            cycle, seen = self.observe(situation)
            # Orient and Decide: the rules.
            self.reasoner.solve(cycle, seen, came)
            if forgetful and not self.extensions:
                self.echoes.learn(cycle)
        for extension in self.extensions:
            extension.conclude(cycle)
            notes = {**(notes or {}), **extension.notes(cycle)}
        # Act: the choice is committed before any effector runs.
        acted = [action for action in cycle.actions if action.type in self.effectors]
        cycle.dispatched = [str(action.id) for action in acted]
        self.stream.append(cycle, notes, echo.packed(cycle) if echo else None)
        self.reasoner.memory.remember(cycle)
        for action in acted:
            outcome = perform(self.effectors[action.type], action)
            self.stream.add_outcome(str(action.id), outcome)
            if outcome.status == "failed":
                self.warnings.append(
                    f"warning: the effector of {action.type} [{action.id}] failed: {outcome.value}"
                )
        warnings = tuple(self.warnings)
        self.warnings.clear()
        return Decision(cycle, warnings)

    def observe(self, raw: Situation) -> tuple[Cycle, Situation]:
        """A new cycle with its percepts admitted, and the situation as sensors and faculties left it."""
        previous, cycle = self.previous, self._open(raw)
        seen = raw if raw.time is not None else evolve(raw, time=cycle.time)
        for sensor in self.sensors:
            if added := read_sensor(sensor, seen):
                seen = evolve(seen, propositions=seen.propositions + added)
        if "hearing" not in self._attached and any(map(is_unheard, seen.propositions)):
            self.extension("hearing")
        for extension in self.extensions:
            seen = extension.perceive(seen)
        inner = [*results(previous, self.stream), *(each for f in self.extensions for each in f.sense())]
        self.warnings += admit(cycle, seen, inner, self.stream)
        self.reasoner.memory.current = cycle
        for extension in self.extensions:
            extension.prepare(cycle)
        return cycle, seen

    def _open(self, raw: Situation) -> Cycle:
        previous = self.previous
        time = raw.time if raw.time is not None else previous.time + 1 if previous else 0
        return open_cycle(previous.number + 1 if previous else 1, raw, time, self.stream, self.reserved)

    def is_forgetful(self) -> bool:
        """Whether the next cycle will follow from its input alone, so that it may echo an earlier one."""
        acted = self.previous and self.previous.dispatched
        return self.settings.fast and not (
            self.reasoner.memory.matters or self.sensors or self.extensions or acted
        )

    def extension(self, name: str) -> Extension:
        """The faculty of this name, attached now if the rules did not ask for it."""
        if name not in self._attached:
            self._attached[name] = load_extension(name, self)
            self.extensions.insert(0, self._attached[name])
        return self._attached[name]

    def add_sensor(self, sensor: Sensor, warm_up: int = 0) -> None:
        for cycle in self.stream.cycles(self.stream.length - warm_up + 1):
            read_sensor(sensor, evolve(cycle.raw, time=cycle.time))
        self.sensors.append(sensor)

    def close(self) -> None:
        self.stream.close()
