"""The public way to run an agent from Python."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from datetime import datetime
from os import PathLike
from time import perf_counter
from typing import Any, Self

from attrs import evolve

from oat_asp.cycle.decision import Decision
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.plugins import Effector, Sensor, check_plugin, run_setup
from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.parser import parse
from oat_asp.notation.situation import Situation
from oat_asp.notation.times import read_time
from oat_asp.notation.values import Proposition
from oat_asp.solver.lint.calls import raise_first_fault
from oat_asp.stream.archive import with_archives

Percepts = Situation | str | Proposition | dict[str, Any] | Iterable[Proposition | dict[str, Any]]


class Agent:
    """An agent loaded from a rule file, a folder or a shipped example's name.

    An existing `store` is continued. `facts` is further clingo text, and `settings` override settings.toml.
    """

    def __init__(
        self,
        path: str | PathLike[str],
        store: str | PathLike[str] | None = None,
        *,
        facts: str = "",
        **settings: float | bool | None,
    ) -> None:
        self._loop = Loop(path, store, facts, settings)
        try:
            self._check()
            run_setup(self._loop.path, self)
        except BaseException:
            self.close()
            raise

    def _check(self) -> None:
        raise_first_fault(self._loop.solver)

    def step(self, percepts: Percepts = (), time: float | str | datetime | None = None) -> Decision:
        """Runs one cycle on propositions in JSON form or in the notation.

        Without a time, the cycle comes one second after the last.
        """
        came = perf_counter()
        situation = _situation(percepts)
        if time is not None:
            seconds, stamp = read_time(time)
            situation = evolve(situation, time=seconds, stamp=stamp)
        return self._loop.cycle(situation, came=came)

    def add_sensor(self, sensor: Sensor, warm_up: int = 0) -> None:
        """Adds a function from each cycle's situation to further percepts.

        On a continued store it is first shown the input of the last `warm_up` cycles.
        """
        check_plugin(sensor, "a sensor", "situation")
        self._loop.add_sensor(sensor, warm_up)

    def history(self, type: str) -> Iterator[tuple[float, Proposition]]:
        """The stream's propositions of a type, latest first, each with its cycle's time in seconds."""
        stream = self._loop.stream
        for part, first, last in with_archives(stream, self._loop.warnings.append, stream.length):
            for cycle, entry in part.of_type(type, latest_first=True, first=first, last=last):
                yield cycle.time, entry.proposition

    def add_effector(self, action_type: str, effector: Effector) -> None:
        """Sets the function that performs actions of this type; `speak` delivers speech.

        What it returns or raises is perceived next cycle, as `action_result`.
        """
        check_plugin(effector, "an effector", "action")
        self._loop.effectors[action_type] = effector

    def close(self) -> None:
        self._loop.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class UncheckedAgent(Agent):
    """For a command that reports all that `oat check` finds, where `Agent` would raise the first fault."""

    def _check(self) -> None:
        pass


def loop_of(agent: Agent) -> Loop:
    """The workings of an agent, which are not part of the public interface."""
    return agent._loop


def _situation(percepts: Percepts) -> Situation:
    if isinstance(percepts, Situation):
        return percepts
    if isinstance(percepts, str):
        situations = parse(percepts)
        if len(situations) > 1:
            raise Fault(f"a step takes one situation, and this text holds {len(situations)}")
        return situations[0] if situations else Situation()
    if isinstance(percepts, Proposition):
        return Situation((percepts,))
    return situation_from_json(percepts if isinstance(percepts, dict | list) else list(percepts))
