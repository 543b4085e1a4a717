"""The author's Python: agent.py, sensors and effectors."""

from __future__ import annotations

import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias
from zlib import crc32

from oat_asp.errors import Fault
from oat_asp.notation.jsonform import from_json
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, Symbol, Value, map_leaves
from oat_asp.stream.record import Cycle, Outcome
from oat_asp.stream.store import Stream

Sensor: TypeAlias = Callable[[Situation], "Iterable[Proposition | dict[str, Any]] | None"]
Effector: TypeAlias = Callable[[Proposition], object]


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
        own = [
            f for f in frames if not f.filename.startswith((sys.base_prefix, sys.prefix, "<frozen"))
        ] or frames
        raise Fault(
            f"{what} failed: {type(error).__name__}: {error}", own[-1].filename, own[-1].lineno
        ) from error


def run_setup(folder: Path, agent: object) -> None:
    """Calls `setup(agent)` in the folder's agent.py, which may import its siblings with `from . import`."""
    file = folder / "agent.py"
    name = f"oat_agent_{crc32(bytes(folder.resolve())):x}"
    spec = importlib.util.spec_from_file_location(name, file, submodule_search_locations=[str(folder)])
    if not folder.is_dir() or not file.is_file() or not spec or not spec.loader:
        return
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    with blaming("agent.py"):
        spec.loader.exec_module(module)
        if not hasattr(module, "setup"):
            raise Fault("agent.py must define setup(agent), which adds its sensors and effectors", str(file))
        module.setup(agent)


def perform(effector: Effector, action: Proposition) -> Outcome:
    try:
        result = effector(action)
    except Exception as error:
        text = f"{type(error).__name__}: {error}"
        return Outcome("failed", text.replace("\0", "").encode(errors="replace").decode())
    try:
        return Outcome("succeeded", None if result is None else from_json(result))
    except Fault:
        return Outcome("succeeded", ascii(result)[:1000])


def results(previous: Cycle | None, stream: Stream) -> Iterator[Proposition]:
    """How the last cycle's effectors ended. One with no recorded outcome was cut short by a crash."""

    def resolved(value: Value) -> Value:
        id = stream.resolve(value.id) if isinstance(value, Ref) else None
        return Ref(id or value.id, dangling=not id) if isinstance(value, Ref) else value

    for action in previous.dispatched if previous else ():
        status, value = stream.outcome(action) or Outcome("unknown", None)
        roles: list[tuple[str, Value]] = [("action", Ref(action)), ("status", Symbol(status))]
        roles += [] if value is None else [("value", map_leaves(value, resolved))]
        yield Proposition("action_result", tuple(roles))
