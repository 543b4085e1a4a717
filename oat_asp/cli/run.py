"""`oat run`."""

from __future__ import annotations

import sys
from typing import Any

import click
from attrs import evolve

from oat_asp.cli.lint_on_load import check_on_load
from oat_asp.cli.options import (
    format_option,
    input_paths,
    no_fast_option,
    require_extra,
    seconds_option,
    store_option,
)
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault
from oat_asp.notation.values import Proposition
from oat_asp.runtime.agent_runtime import AgentRuntime
from oat_asp.runtime.feeding import Feeder
from oat_asp.runtime.society.manifest import find_manifest, read_manifest
from oat_asp.runtime.sources import situation_names
from oat_asp.tools.console.printer import Printer
from oat_asp.tools.console.progress import progress


@click.command("run")
@click.argument("agent")
@click.argument("inputs", metavar="[INPUT]...", nargs=-1)
@store_option
@format_option("oat")
@click.option("--story", "stories", metavar="FILE", multiple=True, help="Hear this story in the first cycle.")
@seconds_option("budget", "Time for each search.")
@seconds_option("timeout", "Time for each grounding.")
@seconds_option("deadline", "Time for each cycle.")
@seconds_option("tick", "Cycle this often while standard input is quiet.")
@no_fast_option
@click.option(
    "--for", "seconds", type=click.FloatRange(0, 1e9), metavar="SECONDS", help="Run a society for this long."
)
@click.option("--nats", "url", metavar="URL", help="Pass a society's mail through this NATS broker.")
@click.option("--member", "names", metavar="NAME", multiple=True, help="With --nats, run only these members.")
@click.option(
    "--retry",
    "retries",
    metavar="NUMBER",
    multiple=True,
    help="First run what `oat set-aside` lists, or all.",
)
def command(
    agent: str,
    inputs: tuple[str, ...],
    store: str | None,
    form: str,
    seconds: float | None,
    stories: tuple[str, ...],
    url: str | None,
    names: tuple[str, ...],
    retries: tuple[str, ...],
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
    if retries and not store:
        raise click.UsageError("--retry needs the --store in which the input was set aside.")
    if url and not store:
        raise click.UsageError("--nats needs --store, since mail is acknowledged only once it is stored.")
    if url or find_manifest(agent):
        sys.exit(int(_run_society(agent, inputs, store, form, seconds, url, names, retries, **settings)))
    if seconds is not None:
        raise click.UsageError("--for is for societies. One agent runs for as long as its input lasts.")
    paths = input_paths(find_agent(agent), inputs) if inputs or not retries else []
    heard = _heard(stories)
    with AgentRuntime(agent, store, False, **settings) as runtime, progress(paths) as (count, write):
        check_on_load(runtime)
        runtime.loop.reserved = situation_names(paths)
        printer = Printer(runtime, form, write=write)
        try:
            for wanted in retries:
                runtime.retry(wanted)
            for feeder in (Feeder(runtime, path) for path in paths):
                for situation, receipt in feeder.situations():
                    if heard:
                        situation, heard = evolve(situation, propositions=situation.propositions + heard), ()
                    feeder.run(situation, receipt)
                    count()
        finally:
            printer.timeline.finish()
    if heard:
        raise Fault("the story was not heard, because the input holds no situation", stories[0])
    sys.exit(int(printer.failed))


def _run_society(
    path: str,
    inputs: tuple[str, ...],
    store: str | None,
    form: str,
    seconds: float | None,
    url: str | None,
    names: tuple[str, ...],
    retries: tuple[str, ...],
    **settings: Any,
) -> bool:
    """Returns whether anything failed."""
    from oat_asp.runtime.society_runtime import SocietyRuntime
    from oat_asp.tools.console.society import assign, run_in_process, run_on_broker

    manifest = read_manifest(path)
    here = list(dict.fromkeys(manifest.member(name).name for name in names or manifest.members))
    assigned = [assign(manifest, given, here) for given in inputs]
    if url and store:
        require_extra("nats", "a broker", "nats")
        from oat_asp.runtime.nats_runtime import NatsRuntime

        with NatsRuntime(manifest, here, store, **settings) as node:
            check_on_load(node)
            printer = Printer(node, form)
            return run_on_broker(node, url, assigned, seconds, retries) or printer.failed
    with SocietyRuntime(manifest, store, False, **settings) as runtime:
        check_on_load(runtime)
        printer = Printer(runtime, form)
        return run_in_process(runtime, assigned, seconds, retries) or printer.failed


def _heard(files: tuple[str, ...]) -> tuple[Proposition, ...]:
    if not files:
        return ()
    from oat_asp.stories.files import read_story_file

    return tuple(read_story_file(file).packed() for file in files)
