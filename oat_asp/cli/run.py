"""`oat run`."""

from __future__ import annotations

import sys
from contextlib import closing

import click
from attrs import evolve

from oat_asp.cli.lint_on_load import vet
from oat_asp.cli.mailboxes import require_nats
from oat_asp.cli.progress import progress
from oat_asp.cli.sources import input_paths, situation_names, situations
from oat_asp.cli.views import FORMATS, View
from oat_asp.cycle.agent import Agent, loop_of
from oat_asp.cycle.decision import Decision, record_of
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.schema_warnings import SchemaWarnings
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition
from oat_asp.runtime.society.manifest import find_manifest, read_manifest


@click.command("run")
@click.argument("agent")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1)
@click.option("--store", metavar="FILE", help="Keep the stream here. An existing store is continued.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="text", help="How to print each cycle.")
@click.option("--story", "stories", metavar="FILE", multiple=True, help="Hear this story in the first cycle.")
@click.option("--budget", type=click.FloatRange(0, 3600), metavar="SECONDS", help="Time for each search.")
@click.option(
    "--timeout", type=click.FloatRange(0.01, 86400), metavar="SECONDS", help="Time for each grounding."
)
@click.option(
    "--deadline", type=click.FloatRange(0.001, 3600), metavar="SECONDS", help="Time for each cycle."
)
@click.option(
    "--tick",
    type=click.FloatRange(0.001, 86400),
    metavar="SECONDS",
    help="Cycle this often while standard input is quiet.",
)
@click.option(
    "--no-fast", "fast", flag_value=False, default=None, help="Take no shortcut in sensing or solving."
)
@click.option(
    "--for", "seconds", type=click.FloatRange(0, 1e9), metavar="SECONDS", help="Run a society for this long."
)
@click.option("--nats", "url", metavar="URL", help="Pass a society's mail through this NATS broker.")
@click.option("--member", "names", metavar="NAME", multiple=True, help="With --nats, run only these members.")
def command(
    agent: str,
    inputs: tuple[str, ...],
    store: str | None,
    form: str,
    seconds: float | None,
    stories: tuple[str, ...],
    url: str | None,
    names: tuple[str, ...],
    **settings: float | None,
) -> None:
    """Run an agent, one cycle for each situation of its input.

    AGENT is a rule file, a folder, or the name of a shipped example. INPUT is a .oat, .jsonl or .csv file,
    or - for standard input. With no INPUT, the agent runs its own sample.

    AGENT may be a society: a folder with a society.toml. Its store is a folder, an INPUT of text is a
    person's lines, and NAME=INPUT gives an input to that member.
    """
    if names and not url:
        raise click.UsageError("--member needs --nats, through which the other members are reached.")
    if stories and find_manifest(agent):
        raise click.UsageError("--story is for one agent. In a society, a member tells it.")
    if url:
        if not store:
            raise click.UsageError("--nats needs --store, since mail is acknowledged only once it is stored.")
        require_nats()
        from oat_asp.cli.node import run_node

        run_node(read_manifest(agent), url, names, inputs, store, form, seconds, **settings)
    if find_manifest(agent):
        from oat_asp.cli.gathering import run_society

        run_society(read_manifest(agent), inputs, store, form, seconds, **settings)
    if seconds is not None:
        raise click.UsageError("--for is for societies. One agent runs for as long as its input lasts.")
    paths = input_paths(find_agent(agent), inputs)
    heard = _heard(stories)
    blocked = False
    with (
        closing(loop_of(Agent(agent, store, facts="", **settings))) as loop,
        progress(paths) as (count, write),
    ):
        vet(loop)
        loop.reserved = situation_names(paths)
        view, schema_warnings = View(form, write), SchemaWarnings(loop)
        try:
            for situation in situations(paths, loop.settings.tick):
                for cause in schema_warnings.among(situation):
                    click.echo(
                        printable(str(Fault(f"warning: {cause}", situation.file, situation.line))), err=True
                    )
                if heard:
                    situation, heard = evolve(situation, propositions=situation.propositions + heard), ()
                decision = _cycle(loop, situation)
                view.show(record_of(decision))
                complain(decision)
                blocked |= decision.blocked
                count()
        finally:
            view.finish()
    if heard:
        raise Fault("the story was not heard, because the input holds no situation", stories[0])
    sys.exit(1 if blocked else 0)


def _heard(files: tuple[str, ...]) -> tuple[Proposition, ...]:
    if not files:
        return ()
    from oat_asp.stories.files import read_story_file

    return tuple(read_story_file(file).packed() for file in files)


def _cycle(loop: Loop, situation: Situation) -> Decision:
    try:
        return loop.cycle(situation)
    except Fault as fault:
        if fault.file and fault.file != situation.file and situation.file:
            where = ":".join(str(part) for part in (situation.file, situation.line) if part)
            raise Fault(f"{fault.cause} (on the input at {where})", fault.file, fault.line) from None
        raise fault.at(situation.file, situation.line) from None


def complain(decision: Decision) -> None:
    for warning in decision.warnings:
        click.echo(printable(warning), err=True)
    if decision.blocked:
        critics = ", ".join(dict.fromkeys(critic for critic, _ in decision.vetoes))
        cause = f"critics reject every bundle: {critics}" if critics else "the rules allow no bundle"
        cause = cause if decision.optimal else "the budget ended before any bundle passed the critics"
        click.echo(printable(f"cycle {decision.cycle} is blocked, as {cause}"), err=True)
