"""`oat chat`."""

from __future__ import annotations

import sys
from contextlib import ExitStack, closing

import click

from oat_asp.cli.console import at_terminal, piped_lines, show_commitments, typed_lines, waiting_time
from oat_asp.cli.lint_on_load import vet, vet_society
from oat_asp.cli.partners import AgentPartner, SocietyPartner, aside, last_words
from oat_asp.cli.views import FORMATS, write_line
from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.errors import Fault
from oat_asp.language.tokens import check_utterance
from oat_asp.notation.inputs import STANDARD_INPUT
from oat_asp.notation.safe import excerpt
from oat_asp.notation.values import SYMBOL
from oat_asp.runtime.society import Society
from oat_asp.runtime.society.manifest import find_manifest
from oat_asp.tools.explain import why

Partner = AgentPartner | SocietyPartner

HELP = """\
Say what you like, one utterance a line.
  /why [ID]       the chain and the scores behind the last thing said to you, or behind that id
  /commitments    who owes what to whom
  /wait TIME      let time pass, as in /wait 90 or /wait 2 hours
  /moves          in a society: the moves open to you. @Name before a line picks its hearer
  /help, /quit"""


@click.command("chat")
@click.argument("agent")
@click.option("--store", metavar="FILE", help="Keep the stream here. An existing store is continued.")
@click.option("--as", "person", metavar="NAME", help="Who you are: User, or a society's first person.")
@click.option(
    "--every",
    type=click.FloatRange(0.01, 3600),
    default=1.0,
    metavar="SECONDS",
    help="Time between cycles while you are quiet; 1 by default.",
)
@click.option("--deeds", is_flag=True, help="Also show what an agent does, on standard error.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="How to print each cycle.")
def command(agent: str, store: str | None, person: str | None, every: float, deeds: bool, form: str) -> None:
    """Talk to an agent or a society, at the terminal or from a pipe, one utterance a line.

    It keeps cycling while you are quiet. /help lists the commands.
    """
    if person is not None and (person == "Self" or not SYMBOL.fullmatch(person)):
        raise click.BadParameter("give one word other than Self", param_hint="--as")
    terminal = at_terminal()
    with ExitStack() as opened:
        partner: Partner
        if find_manifest(agent):
            society = opened.enter_context(Society(agent, store))
            vet_society(society)
            partner = SocietyPartner(society, person, form, every)
        else:
            loop = opened.enter_context(closing(loop_of(Agent(agent, store))))
            vet(loop)
            partner = AgentPartner(loop, person or "User", form, every, not terminal, deeds)
        refused = _converse(partner, terminal)
    sys.exit(1 if partner.blocked or refused and not terminal else 0)


def _converse(partner: Partner, terminal: bool) -> bool:
    """Takes lines until they end, and tells whether any was refused. A refused line changes nothing."""
    if terminal:
        aside(f"You are {partner.person}. /help lists the commands, and /quit or Ctrl-D leaves.")
        lines = typed_lines(partner.idle, partner.every, f"{partner.person}> ", partner.history())
    else:
        lines = piped_lines(partner.idle, partner.every)
    partner.begin()
    refused = False
    for number, line in enumerate(lines, 1):
        if line.lower() in ("/quit", "/exit"):
            return refused
        try:
            _take(partner, line)
        except Fault as fault:
            if fault.file:
                raise
            aside(fault.cause if terminal else str(fault.at(STANDARD_INPUT, number)))
            refused = True
    partner.finish()
    return refused


def _take(partner: Partner, line: str) -> None:
    check_utterance(line)
    name, _, argument = line.partition(" ")
    match name.lower():
        case "":
            partner.idle()
        case "/help":
            click.echo(HELP, err=True)
        case "/why":
            write_line("\n".join(_why(partner, argument.strip())))
        case "/commitments":
            show_commitments(partner.streams)
        case "/wait":
            partner.wait(waiting_time(argument))
        case _ if line.startswith("/"):
            partner.command(line)
        case _:
            partner.say(line)


def _why(partner: Partner, wanted: str) -> list[str]:
    """In a society an id may follow its member's name, as in `/why Lead S4.a1`."""
    _, speaker, said = max(last_words(partner.streams, partner.person), default=(0, "", "last"))
    member, _, id = wanted.rpartition(" ")
    stream = partner.streams.get(member or speaker or next(iter(partner.streams), ""))
    if stream is None:
        raise Fault(f"there is no agent {excerpt(member)}; the agents are {', '.join(partner.streams)}")
    try:
        return why(stream, id or said).lines()
    except Fault as fault:
        raise Fault(fault.cause) from None
