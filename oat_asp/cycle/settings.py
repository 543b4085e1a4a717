"""Finding an agent, and reading its settings.toml."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import field, frozen

from oat_asp.errors import Fault
from oat_asp.shipped import example_names, example_or_path

_RANGES = {"budget": (0, 3600), "deadline": (0.001, 3600), "timeout": (0.01, 86400), "tick": (0.001, 86400)}
_WHOLE_RANGES = {"memory_mb": (128, 2**20), "options": (0, 1000)}
_SWITCHES = ("fast", "sync")


@frozen
class Settings:
    """Times are in seconds. `tables` holds the file's sections, for the parts that read them."""

    budget: float = 2.0
    deadline: float | None = None
    timeout: float = 10.0
    tick: float | None = None
    memory_mb: int = 2048
    options: int = 5
    fast: bool = True
    sync: bool = False
    tables: Mapping[str, Any] = field(factory=dict)


def find_agent(name: str | PathLike[str]) -> Path:
    """A path that holds rules, or else the shipped example of that name."""
    path, examples = example_or_path(name), example_names()
    if not path.exists():
        close = get_close_matches(str(name), examples, 1)
        hint = f"did you mean {close[0]}?" if close else f"the shipped examples are {', '.join(examples)}"
        raise Fault(f"no such file, folder or example; {hint}", str(name))
    return path


def read_toml(file: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(file.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise Fault(f"cannot read this as TOML: {error}", str(file)) from None


def read_settings(agent: Path, overrides: Mapping[str, Any]) -> Settings:
    """The settings of an agent's folder, under those overrides that are not None."""
    file = agent / "settings.toml"
    written = read_toml(file) if agent.is_dir() and file.exists() else {}
    tables = {key: value for key, value in written.items() if isinstance(value, dict)}
    given = {key: value for key, value in overrides.items() if value is not None}
    values = {key: value for key, value in written.items() if key not in tables} | given
    for key, value in values.items():
        if cause := _objection(key, value):
            raise Fault(cause, None if key in given else str(file))
    return Settings(**values, tables=tables)


def _objection(key: str, value: object) -> str | None:
    if key in _SWITCHES:
        return None if isinstance(value, bool) else f"{key} must be true or false, not {value!r}"
    ranges = _RANGES | _WHOLE_RANGES
    if key not in ranges:
        return f"there is no setting {key!r}; the settings are {', '.join([*ranges, *_SWITCHES])}"
    low, high = ranges[key]
    whole = key in _WHOLE_RANGES
    if (
        isinstance(value, int | float)
        and type(value) in (int, int if whole else float)
        and low <= value <= high
    ):
        return None
    return f"{key} must be a {'whole ' * whole}number from {low} to {high}, not {value!r}"
