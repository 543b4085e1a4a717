"""The author's Python: agent.py, sensors and effectors."""

from __future__ import annotations

import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias
from zlib import crc32

from oat_asp.cycle.checkpoint import NOT_THE_AUTHORS, Checkpoint, Journal
from oat_asp.cycle.watchdog import Overdue, Watchdog
from oat_asp.errors import Fault
from oat_asp.notation.jsonform import from_json, proposition_from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.stream.record import Outcome

Sensor: TypeAlias = Callable[[Situation], "Iterable[Proposition | dict[str, Any]] | None"]
Effector: TypeAlias = Callable[[Proposition], object]

# An effector with this many calls still hung is not called again until one returns.
MAX_HUNG = 8


class Plugins:
    """An agent's sensors and effectors, each called under a limit of `seconds`."""

    def __init__(self, seconds: float) -> None:
        self.sensors: list[Sensor] = []
        self.effectors: dict[str, Effector] = {}
        self.watchdog = Watchdog(seconds)
        self._checkpoints: list[Checkpoint | Journal] = []
        self._overdue: dict[str, Checkpoint | Journal] = {}
        self._journals: dict[str, Journal] = {}

    def read(self, sensor: Sensor, situation: Situation) -> tuple[Proposition, ...] | None:
        """A sensor's percepts, or None if it ran out of time. `rollback` undoes what it did to its state."""
        name = f"the sensor {sensor_name(sensor)}, number {self.sensors.index(sensor) + 1}"
        if name in self.watchdog.hung():
            return None
        # What a sensor found too late was never perceived, so it must be free to find it again.
        if late := self._overdue.pop(name, None):
            late.mark()
            late.restore()
        checkpoint: Checkpoint | Journal
        if getattr(sensor, "replayable", False):
            checkpoint = self._journals[name] = (self._journals.get(name) or Journal(sensor)).before(
                situation
            )
        else:
            checkpoint = Checkpoint(sensor)
        self._checkpoints.append(checkpoint)
        try:
            return self.watchdog.call(name, partial(read_sensor, sensor, situation))
        except Overdue:
            self._overdue[name] = self._checkpoints.pop()
            return None
        finally:
            checkpoint.mark()

    def commit(self) -> None:
        """Lets the sensors keep what they have read."""
        self._checkpoints = []

    def rollback(self) -> None:
        """Puts the sensors back as they were at the last `commit`."""
        while self._checkpoints:
            self._checkpoints[-1].restore()
            self._checkpoints.pop()

    def perform(self, action: Proposition) -> Outcome:
        """Runs an action's effector. Its outcome is unknown if it runs out of time."""
        name = f"the effector of {action.type}"
        if self.watchdog.hung().count(name) >= MAX_HUNG:
            return Outcome("failed", f"not tried, as {MAX_HUNG} earlier calls have not returned")
        try:
            return self.watchdog.call(name, partial(_perform, self.effectors[action.type], action))
        except Overdue:
            return Outcome("unknown", f"no answer in {self.watchdog.seconds:g} s; see plugin_timeout")


def sensor_name(sensor: Sensor) -> str:
    return getattr(sensor, "__name__", type(sensor).__name__)


@contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turns an exception in the author's Python into a fault at its own line."""
    try:
        yield
    except Fault:
        raise
    except SyntaxError as error:
        raise Fault(f"{what} failed: {error.msg}", error.filename, error.lineno) from error
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith(NOT_THE_AUTHORS)] or frames
        raise Fault(
            f"{what} failed: {type(error).__name__}: {error}", own[-1].filename, own[-1].lineno
        ) from error


def _module_name(folder: Path) -> str:
    return f"oat_agent_{crc32(bytes(folder.resolve())):x}"


def defined_in_agent_py(folder: Path, name: str) -> Any:
    """What a loaded agent's agent.py defines under this name, or None."""
    return getattr(sys.modules.get(_module_name(folder)), name, None)


def run_setup(folder: Path, agent: object) -> None:
    """Calls `setup(agent)` in the folder's agent.py, which may import its siblings with `from . import`."""
    file = folder / "agent.py"
    name = _module_name(folder)
    spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=[str(folder)])
    if not folder.is_dir() or not file.is_file() or not spec or not spec.loader:
        return
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with blaming("agent.py"):
        spec.loader.exec_module(module)
        if hasattr(module, "setup"):
            module.setup(agent)
        elif not hasattr(module, "from_observation") and not hasattr(module, "to_action"):
            raise Fault("agent.py must define setup(agent), which adds its sensors and effectors", str(file))


def check_plugin(function: Callable[..., object], what: str, argument: str) -> None:
    """Refuses a sensor or an effector that could never do its work."""
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        raise TypeError(f"{what} cannot be async; wrap it in a plain function that waits for it")
    with suppress(ValueError):
        takes = inspect.signature(function)
        try:
            takes.bind(None)
        except TypeError:
            raise TypeError(f"{what} takes one argument, the {argument}") from None


def defined_at(function: object) -> tuple[str | None, int | None]:
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return (code.co_filename, code.co_firstlineno) if code else (None, None)


def read_sensor(sensor: Sensor, situation: Situation) -> tuple[Proposition, ...]:
    """The percepts that a sensor adds. Raises Fault if it fails, or gives anything else."""
    with blaming("a sensor"):
        found = sensor(situation)
        found = list(found) if isinstance(found, Iterator) else found
    if isinstance(found, dict | Proposition):
        found = [found]
    try:
        if isinstance(found, str) or not isinstance(found or (), Iterable):
            raise Fault(f"it gave {ascii(found)[:60]}, and not a list of percepts")
        return tuple(map(proposition_from_json, found or ()))
    except Fault as fault:
        raise Fault(f"a sensor failed: {fault.cause}", *defined_at(sensor)) from None


def _perform(effector: Effector, action: Proposition) -> Outcome:
    try:
        result = effector(action)
        if inspect.iscoroutine(result) or inspect.isgenerator(result):
            result.close()
            raise TypeError(f"the effector returned a {type(result).__name__}, and so has not done its work")
    except Exception as error:
        text = f"{type(error).__name__}: {error}"
        return Outcome("failed", text.replace("\0", "").encode(errors="replace").decode())
    try:
        return Outcome("succeeded", None if result is None else from_json(result))
    except Fault:
        return Outcome("succeeded", ascii(result)[:1000])
