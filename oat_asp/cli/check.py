"""`oat check`."""

from __future__ import annotations

import json
import sys

import click

from oat_asp.cli.options import format_option
from oat_asp.solver.client import start_worker
from oat_asp.tools.check.agents import check
from oat_asp.tools.check.report import lines_of
from oat_asp.tools.console.output import write_lines


@click.command("check")
@click.argument("targets", metavar="[AGENT]...", nargs=-1)
@format_option()
def command(targets: tuple[str, ...], form: str) -> None:
    """Find mistakes in rules without running them. It is silent if there are none.

    AGENT is a rule file, a folder, a society or a shipped example's name. The default is this folder.
    """
    start_worker()
    findings = list(dict.fromkeys(finding for target in targets or (".",) for finding in check(target)))
    if form == "json":
        for each in findings:
            severity = "error" if each.fault else "warning"
            fields = {"severity": severity, "cause": each.cause, "hint": each.advice}
            click.echo(json.dumps({"file": each.file, "line": each.line, **fields}))
    else:
        write_lines(lines_of(findings))
    sys.exit(1 if findings else 0)
