"""The checks of `oat check`, made as rules are loaded to run."""

from __future__ import annotations

import sys
from collections.abc import Iterable

import click

from oat_asp.cycle.garbage import collector_spared
from oat_asp.cycle.loop import Loop
from oat_asp.cycle.plugins import defined_at
from oat_asp.cycle.schema_warnings import unknown_action
from oat_asp.runtime.base import Runtime
from oat_asp.solver.lint.findings import Finding
from oat_asp.tools.check.members import merged
from oat_asp.tools.check.report import in_order, lines_of, review


def check_on_load(runtime: Runtime) -> None:
    """Warns of each suspicion about the runtime's rules, and exits if there is a fault."""
    if manifest := runtime.manifest:
        loops = runtime.loops.items()
        reviews = [(manifest.members[name], _findings(loop, manifest.members)) for name, loop in loops]
        _tell(list(merged(manifest, reviews)))
    else:
        _tell(_findings(runtime.loops["Self"]))
    # Loading ends here, and what it made lasts as long as the command.
    click.get_current_context().with_resource(collector_spared())


def check_loop(loop: Loop) -> None:
    _tell(_findings(loop))


def _findings(loop: Loop, members: Iterable[str] = ()) -> list[Finding]:
    found = review(loop.solver, members)
    found += (finding for each in loop.extensions for finding in each.findings())
    for name, effector in loop.effectors.items():
        if cause := unknown_action(name, [loop]):
            cause, _, advice = cause.partition("; ")
            file, line = defined_at(effector)
            found.append(
                Finding(file or str(loop.path), line, f"this effector never runs, as {cause}", advice)
            )
    return found


def _tell(findings: list[Finding]) -> None:
    for line in lines_of(in_order(findings)):
        click.echo(line, err=True)
    if any(finding.fault for finding in findings):
        sys.exit(1)
