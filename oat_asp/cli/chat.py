"""`oat chat`."""

from __future__ import annotations

import sys

import click

from oat_asp.cli.lint_on_load import check_on_load
from oat_asp.cli.options import format_option, store_option
from oat_asp.errors import Fault
from oat_asp.notation.values import SYMBOL
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.base import Runtime
from oat_asp.runtime.opening import open_runtime
from oat_asp.runtime.society.manifest import find_manifest
from oat_asp.tools.console.lines import at_terminal
from oat_asp.tools.console.printer import Printer
from oat_asp.tools.console.session import Session


@click.command("chat")
@click.argument("agent")
@store_option
@click.option("--as", "person", metavar="NAME", help="Who you are: User, or a society's first person.")
@click.option(
    "--every",
    type=click.FloatRange(0.01, 3600),
    default=1.0,
    metavar="SECONDS",
    help="Time between cycles while you are quiet; 1 by default.",
)
@click.option("--deeds", is_flag=True, help="Also show what an agent does, on standard error.")
@format_option("oat")
def command(agent: str, store: str | None, person: str | None, every: float, deeds: bool, form: str) -> None:
    """Talk to an agent or a society, at the terminal or from a pipe, one utterance a line.

    It keeps cycling while you are quiet. /help lists the commands.
    """
    if person is not None and (person == "Self" or not SYMBOL.fullmatch(person)):
        raise click.BadParameter("give one word other than Self", param_hint="--as")
    with open_runtime(agent, store, live=not find_manifest(agent)) as runtime:
        check_on_load(runtime)
        person = _member(runtime, person) if runtime.manifest else person or "User"
        printer = Printer(runtime, form, person, deeds)
        session = Session(runtime, person, every, chat=True)
        if isinstance(runtime, AgentRuntime):
            runtime.start_chat(every, hurried=not at_terminal())
            if session.converse():
                runtime.finish()
        else:
            runtime.settle()
            session.converse()
    sys.exit(1 if printer.failed or session.refused else 0)


def _member(runtime: Runtime, name: str | None) -> str:
    """The person of a society who is chatting: the one named, or else the first."""
    if not runtime.manifest or not runtime.persons:
        raise Fault("this society has no person in it; give a member `person = true`, or use oat run")
    person = runtime.manifest.member(name).name if name else next(iter(runtime.persons))
    if person not in runtime.persons:
        raise Fault(f"{person} is an agent; the people here are {', '.join(runtime.persons)}")
    return person
