"""`oat test`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from oat_asp.errors import Fault
from oat_asp.notation.inputs import read_lines
from oat_asp.solver.client import start_worker
from oat_asp.tools.console.output import write_line, write_lines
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
            write_lines([f"FAIL {scenario.name}", f"  {scenario.file}:{failure.line}: {failure.text}"])
            write_lines(f"    {reason}".rstrip() for reason in (*failure.reasons, ""))
        elif verbose:
            write_lines([f"ok   {scenario.name}"])
    summary = f"{len(chosen) - failures} passed" + f", {failures} failed" * bool(failures)
    if watched and not failures:
        write_lines(_idle_lines(watched))
        summary += f"; {len(watched.fired)} of {len(watched.rules)} rules fired"
    write_line(summary)
    sys.exit(1 if failures or (strict and watched and watched.idle) else 0)


def _idle_lines(coverage: RuleCoverage) -> Iterator[str]:
    lines = {file: list(read_lines(file)) for file, _ in coverage.idle}
    for file, line in coverage.idle:
        shown = Path(file).relative_to(Path.cwd()) if Path(file).is_relative_to(Path.cwd()) else file
        yield f"{shown}:{line}: never fired: {lines[file][line - 1].strip()}"
