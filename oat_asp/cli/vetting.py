"""The checks of `oat check`, made as rules are loaded to run."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from oat_asp.checking.report import in_order, lines_of, review
from oat_asp.cycle.loop import Loop
from oat_asp.solver.lint.findings import Finding

if TYPE_CHECKING:
    from oat_asp.society import Society


def vet(loop: Loop) -> None:
    """Warns of each suspicion, and exits if there is a fault."""
    _tell(review(loop.solver))


def vet_society(society: Society) -> None:
    from oat_asp.checking.members import merged

    reviews = [(each.member, review(each.loop.solver)) for each in society.residents.values()]
    _tell(list(merged(society.manifest, reviews)))


def _tell(findings: list[Finding]) -> None:
    for line in lines_of(in_order(findings)):
        click.echo(line, err=True)
    if any(finding.fault for finding in findings):
        sys.exit(1)
