"""Command options that override an agent's settings.toml."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click

from oat_asp.config import from_table
from oat_asp.cycle.settings import Settings
from oat_asp.errors import Fault

_Command = TypeVar("_Command", bound=Callable[..., Any])


def seconds_option(setting: str, help: str) -> Callable[[_Command], _Command]:
    """The option `--SETTING SECONDS`, which is checked as that setting is in the file."""

    def check(_context: click.Context, _option: click.Parameter, seconds: float | None) -> float | None:
        try:
            if seconds is not None:
                from_table(Settings, {setting: seconds})
        except Fault as fault:
            raise click.BadParameter(fault.cause) from None
        return seconds

    return click.option(f"--{setting}", type=float, metavar="SECONDS", callback=check, help=help)
