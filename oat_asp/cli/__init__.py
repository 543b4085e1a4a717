"""The `oat` command. Each subcommand's module is imported only when it is used."""

from __future__ import annotations

import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from oat_asp.errors import Fault
from oat_asp.notation.safe import printable

# Command name: the module in this package that defines it as `command`.
COMMANDS = {
    "run": "run",
    "new": "new",
    "examples": "examples",
    "check": "check",
    "test": "test",
    "verify": "verify",
    "chat": "chat",
    "serve": "serve",
    "play": "play",
    "guard": "guard",
    "stream": "stream",
    "set-aside": "set_aside",
    "backup": "backup",
    "prune": "prune",
    "why": "why",
    "why-not": "why_not",
    "story": "story",
    "replay": "replay",
    "inspect": "inspect",
    "fmt": "fmt",
    "export": "export",
    "mailboxes": "mailboxes",
    "bench": "bench",
    "commitments": "commitments",
    "protocol": "protocol",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"oat_asp.cli.{COMMANDS[cmd_name]}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Fault as fault:
            click.echo(printable(str(fault)), err=True)
            ctx.exit(1)
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(141)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="oat-asp")
def main() -> None:
    """Run agents that decide what to do and whether to speak, and show why."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
