"""The arguments and options that several commands take."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import click

from oat_asp.config import from_table
from oat_asp.cycle.settings import Settings
from oat_asp.errors import Fault

_Command = TypeVar("_Command", bound=Callable[..., Any])

store_argument = click.argument("store", type=click.Path(path_type=Path))
store_option = click.option(
    "--store", metavar="FILE", help="Keep the stream here. An existing store is continued."
)
member_option = click.option("--member", metavar="NAME", help="Whose stream to read, in a society's folder.")
full_option = click.option(
    "--full", is_flag=True, help="Show the libraries' rules and terms as they are written."
)
from_option = click.option(
    "--from", "first", type=click.IntRange(1), metavar="CYCLE", help="The first cycle."
)
to_option = click.option("--to", "last", type=click.IntRange(1), metavar="CYCLE", help="The last cycle.")
no_fast_option = click.option(
    "--no-fast", "fast", flag_value=False, default=None, help="Take no shortcut in sensing or solving."
)


def format_option(*others: str) -> Callable[[_Command], _Command]:
    """The option `--format`, which is text, one of the `others`, or json."""
    choices = click.Choice(["text", *others, "json"])
    return click.option("--format", "form", type=choices, default="text", help="How to print it.")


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


def input_paths(agent: Path, given: Sequence[str]) -> list[str]:
    """The inputs that were named, or else the agent's own sample."""
    samples = [str(file) for suffix in ("oat", "jsonl", "csv") for file in agent.glob(f"sample.{suffix}")]
    if not given and not samples:
        raise click.UsageError("This agent has no sample. Give an INPUT file, or - for standard input.")
    for path in given:
        if path != "-" and not os.path.exists(path):
            raise Fault("there is no such file", path)
    return list(given) or samples[:1]


def require_extra(extra: str, needer: str, *modules: str) -> None:
    """Raises a Fault unless these modules, which the extra installs, are there."""
    if not all(map(find_spec, modules)):
        raise Fault(
            f"{needer} needs the {extra} extra; in the project's folder, run: pip install '.[{extra}]'"
        )
