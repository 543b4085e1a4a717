"""Finds an agent, and reads its settings.toml."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from attrs import field, frozen

from oat_asp.config import SWITCH, from_table, number, read_toml, whole_number
from oat_asp.errors import Fault
from oat_asp.shipped import example_names, example_or_path
from oat_asp.spelling import suggestion


@frozen
class Settings:
    """Times are in seconds. `tables` holds the file's sections, for the parts that read them."""

    budget: float = field(default=2.0, validator=number(0, 3600))
    deadline: float | None = field(default=None, validator=number(0.001, 3600))
    timeout: float = field(default=10.0, validator=number(0.01, 86400))
    plugin_timeout: float = field(default=30.0, validator=number(0.01, 86400))
    tick: float | None = field(default=None, validator=number(0.001, 86400))
    memory_mb: int = field(default=2048, validator=whole_number(128, 2**20))
    options: int = field(default=5, validator=whole_number(0, 1000))
    fast: bool = field(default=True, validator=SWITCH)
    sync: bool = field(default=False, validator=SWITCH)
    tables: Mapping[str, Any] = field(factory=dict)


def find_agent(name: str | PathLike[str]) -> Path:
    """A path that holds rules, or else the shipped example of that name."""
    path, examples = example_or_path(name), example_names()
    if not path.exists():
        hint = suggestion(str(name), examples, f"the shipped examples are {', '.join(examples)}")
        raise Fault(f"no such file, folder or example{hint}", str(name))
    return path


def read_settings(agent: Path, overrides: Mapping[str, Any]) -> Settings:
    """The settings of an agent's folder, under those overrides that are not None."""
    file = agent / "settings.toml"
    written = read_toml(file) if agent.is_dir() and file.exists() else {}
    tables = {key: value for key, value in written.items() if isinstance(value, dict)}
    values = {key: value for key, value in written.items() if key not in tables}
    try:
        from_table(Settings, values, tables=tables)
    except Fault as fault:
        raise fault.at(str(file), None) from None
    given = {key: value for key, value in overrides.items() if value is not None}
    return from_table(Settings, values | given, tables=tables)
