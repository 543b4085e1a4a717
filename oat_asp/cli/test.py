"""`oat test`."""

from __future__ import annotations

import sys
from pathlib import Path

import click

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_lines
from oat_asp.notation.safe import printable
from oat_asp.solver.client import start_worker
from oat_asp.tools.scenarios.coverage import RuleCoverage
from oat_asp.tools.scenarios.runner import find_scenarios, play
from oat_asp.tools.scenarios.script import SUFFIX, read_scenarios


@click.command("test")
@click.argument("targets", metavar="[AGENT]...", nargs=-1)
@click.option("-k", "--only", metavar="WORDS", default="", help="Play the scenarios whose name holds this.")
@click.option("-v", "--verbose", is_flag=True, help="Name the scenarios that pass, too.")
@click.option("--coverage/--no-coverage", default=True, help="List the rules that never fired.")
@click.option("--strict", is_flag=True, help="Fail if a rule never fired.")
def command(targets: tuple[str, ...], only: str, verbose: bool, coverage: bool, strict: bool) -> None:
    """Play the scenarios of agents and societies, with effectors stubbed.

    AGENT is a folder, a rule file, a .scenario file or a shipped example's name. The default is this folder.
    """
    start_worker()
    files = dict(pair for target in targets or (".",) for pair in find_scenarios(target))
    chosen = [
        (scenario, subject)
        for file, subject in files.items()
        for scenario in read_scenarios(file)
        if only.casefold() in scenario.name.casefold()
    ]
    if not chosen:
        cause = f"no scenario's name holds {only}" if files and only else f"write some in a {SUFFIX} file"
        raise Fault(f"no scenario ran: {cause}", " ".join(targets) or None)
    watched = RuleCoverage() if strict or (coverage and not only) else None
    failures = 0
    for scenario, subject in chosen:
        failure = play(scenario, subject, watched)
        if failure:
            failures += 1
            _say(f"FAIL {scenario.name}")
            _say(f"  {scenario.file}:{failure.line}: {failure.text}")
            for reason in failure.reasons:
                _say(f"    {reason}")
            _say("")
        elif verbose:
            _say(f"ok   {scenario.name}")
    summary = f"{len(chosen) - failures} passed" + f", {failures} failed" * bool(failures)
    if watched and not failures:
        _list_idle(watched)
        summary += f"; {len(watched.fired)} of {len(watched.rules)} rules fired"
    _say(summary)
    sys.exit(1 if failures or (strict and watched and watched.idle) else 0)


def _list_idle(coverage: RuleCoverage) -> None:
    lines = {file: list(read_lines(file)) for file, _ in coverage.idle}
    for file, line in coverage.idle:
        shown = Path(file).relative_to(Path.cwd()) if Path(file).is_relative_to(Path.cwd()) else file
        _say(f"{shown}:{line}: never fired: {lines[file][line - 1].strip()}")


def _say(text: str) -> None:
    click.echo(printable(text).rstrip())
