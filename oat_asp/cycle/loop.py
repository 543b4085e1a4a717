"""The OODA loop of one agent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from importlib import import_module
from os import PathLike, environ
from pathlib import Path
from time import perf_counter
from typing import Any

from attrs import astuple, evolve, frozen

from oat_asp.cycle.act import act
from oat_asp.cycle.decide import decide
from oat_asp.cycle.decision import Decision
from oat_asp.cycle.extension import Extension, is_unheard
from oat_asp.cycle.feed import feed_of
from oat_asp.cycle.garbage import collector_paused
from oat_asp.cycle.memory import Memory
from oat_asp.cycle.observe import observe
from oat_asp.cycle.orient import orient
from oat_asp.cycle.plugins import Plugins, Sensor, read_sensor
from oat_asp.cycle.settings import find_agent, read_settings
from oat_asp.errors import Fault, StoreFault
from oat_asp.notation.situation import Situation
from oat_asp.solver.client import Solver, start_worker
from oat_asp.solver.source import read_sources
from oat_asp.stream.archive import latest_cycles
from oat_asp.stream.record import Cycle
from oat_asp.stream.store import Stream


@frozen
class LoadedRules(PathLike[str]):
    """An agent's path, with the solver of its rules. Loops that share one must run on one thread."""

    path: Path
    solver: Solver

    def __fspath__(self) -> str:
        return str(self.path)


class Loop:
    """One agent's rules, memory, stream and plugins. `Agent` is its public face.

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
        self.plugins = Plugins(self.settings.plugin_timeout)
        self.sensors, self.effectors = self.plugins.sensors, self.plugins.effectors
        self._begun: int | None = None
        self._last_refusal = ""
        self.reserved: set[str] = set()
        self.warnings: list[str] = []
        self._added: list[Extension] = []
        solver = path.solver if isinstance(path, LoadedRules) else self._compile()
        self.stream = Stream(store, write=True, sync=self.settings.sync)
        try:
            self.use(solver)
        except BaseException:
            self.stream.close()
            raise

    def cycle(
        self,
        situation: Situation,
        notes: Mapping[str, str] | None = None,
        came: float | None = None,
        hidden: Set[str] | None = None,
    ) -> Decision:
        """Runs one cycle, and stores `notes` in the same transaction. It happens whole or not at all.

        A deadline counts from when the input `came`, by `perf_counter`; by default, from now.
        The rules are not shown the earlier propositions that are `hidden`; by default, as in the last.
        """
        came = came or perf_counter()
        with self._atomic():
            cycle, seen = observe(situation, self.memory, self.plugins, self.extensions_for, self.reserved)
            self._hide(cycle, hidden)
            orientation = orient(cycle, self.memory, self.settings, seen)
            decide(orientation, self.solver, came)
            act(cycle, self.memory, self.plugins, self.extensions, notes)
        warnings = tuple(self.warnings)
        self.warnings.clear()
        return Decision(cycle, warnings)

    def rehearse(self, situation: Situation, hidden: Set[str] | None = None) -> Cycle:
        """What the next cycle would be, or its Fault. Nothing is stored or done, and no sensor moves on."""
        self._recover()
        warnings = self.warnings[:]
        try:
            return self._without_acting(situation, hidden)
        finally:
            self.plugins.rollback()
            self.warnings[:] = warnings

    @property
    def previous(self) -> Cycle | None:
        """The last cycle that was stored."""
        return self.memory.previous

    @property
    def hidden(self) -> frozenset[str]:
        """The earlier propositions that the last cycle's rules were not shown."""
        return frozenset(self.previous.hidden if self.previous else ())

    def remembered(self) -> list[str]:
        """The ids of all that the next cycle's rules could see of earlier ones, oldest first."""
        memory = self.memory
        seen = (*memory.history.visible.values(), *(each.sensed for each in memory.standing.values()))
        return [handle.label for handle in sorted({each.handle for each in seen})]

    def extension(self, name: str) -> Extension:
        """The extension of this name, attached now if the rules did not ask for it."""
        if name not in self._attached:
            self._attached[name] = import_module(f"oat_asp.extensions.{name}").attach(self)
            self.extensions.insert(0, self._attached[name])
        return self._attached[name]

    def add_extension(self, extension: Extension) -> None:
        """Adds an extension of the caller's, which stays when the rules are reloaded."""
        self._added.append(extension)
        self.extensions.append(extension)

    def extensions_for(self, situation: Situation) -> list[Extension]:
        """The extensions that see a situation. Hearing joins them when words first come."""
        if "hearing" not in self._attached and any(map(is_unheard, situation.propositions)):
            self.extension("hearing")
        return self.extensions

    def add_sensor(self, sensor: Sensor, warm_up: int = 0) -> None:
        """Adds a sensor, which is first shown the input of the last `warm_up` cycles."""
        for cycle in latest_cycles(self.stream, warm_up, self.warnings.append):
            read_sensor(sensor, evolve(cycle.raw, time=cycle.time))
        self.sensors.append(sensor)

    @contextmanager
    def reloading(self, solver: Solver | None = None) -> Iterator[None]:
        """Reads the rules again, or takes a solver's. If that or the block fails, the old ones stay."""
        before = dict(vars(self))
        try:
            self.use(solver or self._compile())
            yield
        except BaseException:
            vars(self).update(before)
            raise

    def close(self) -> None:
        self.stream.close()

    def _without_acting(self, situation: Situation, hidden: Set[str] | None = None) -> Cycle:
        cycle, seen = observe(situation, self.memory, self.plugins, self.extensions_for, self.reserved)
        self._hide(cycle, hidden)
        decide(orient(cycle, self.memory, self.settings, seen), self.solver)
        return cycle

    def _hide(self, cycle: Cycle, hidden: Set[str] | None) -> None:
        """Records what stays hidden. What memory has let go of needs hiding no longer."""
        if ids := self.hidden if hidden is None else hidden:
            cycle.hidden = [id for id in self.remembered() if id in ids]

    @contextmanager
    def _atomic(self) -> Iterator[None]:
        """If the block fails or is interrupted, brings sensors and memory back in line with the stream."""
        self._recover()
        warned = len(self.warnings)
        self._begun = self.previous.number + 1 if self.previous else 1
        try:
            yield
        except BaseException as error:
            del self.warnings[warned:]
            if isinstance(error, Fault) and not isinstance(error, StoreFault) and not self._is_stored():
                self._refuse(error)
            # Should this be interrupted in its turn, the next cycle begins with it.
            self._recover()
            raise
        self._begun, self._last_refusal = None, ""

    def _refuse(self, fault: Fault) -> None:
        """Undoes a cycle that was refused before it changed memory.

        A sensor that holds a bad reading would be put back to it for ever. So if the same fault comes a
        second time, and comes with no input too, the sensors move past it.
        """
        self.plugins.rollback()
        if self.sensors and fault.cause == self._last_refusal:
            try:
                self._without_acting(Situation())
            except Fault as again:
                if again.cause == fault.cause:
                    self.plugins.commit()
            self.plugins.rollback()
        self._begun, self._last_refusal = None, fault.cause

    def _is_stored(self) -> bool:
        return self._begun is not None and self.stream.length >= self._begun

    def _recover(self) -> None:
        if self.stream.closed:
            raise Fault("this agent is closed; load it again to go on", str(self.path))
        if self._begun is not None:
            self.stream.recover()
            if self._is_stored():
                self.plugins.commit()
            self.plugins.rollback()
            self.memory = Memory(self.solver.outline, self.stream, self.stream.length, self.warnings.append)
            self._begun = None

    def _compile(self) -> Solver:
        with collector_paused():
            sources = read_sources(self.path, self._facts)
        return Solver(sources, self.settings.timeout, self.settings.memory_mb)

    def use(self, solver: Solver) -> None:
        """Records these rules, and rebuilds memory and the extensions under them."""
        self.solver, self.schema = solver, solver.outline.schema
        if self.settings.fast:
            with collector_paused():
                feed_of(solver.evaluation)  # Sets up the Datalog engine now, so that no cycle waits for it.
        self.stream.add_revision(solver.revision, str(self.path.resolve()), map(astuple, solver.sources))
        self.memory = Memory(solver.outline, self.stream, self.stream.length, self.warnings.append)
        self._attached: dict[str, Extension] = {}
        self.extensions: list[Extension] = [*self._added]
        wanted = set(self.schema.extensions)
        if "language_model" in self.settings.tables or environ.get("OAT_MODEL_URL"):
            wanted.add("language_model")
        for name in sorted(wanted, reverse=True):
            self.extension(name)
        if ("told", 2) in solver.outline.senses.read:
            self.extension("stories")
