"""`oat protocol`."""

from __future__ import annotations

import json
from pathlib import Path

import click
from attrs import asdict

from oat_asp.cli.options import format_option
from oat_asp.errors import Fault
from oat_asp.shipped import shipped_protocols
from oat_asp.tools.check.agents import check
from oat_asp.tools.check.report import lines_of
from oat_asp.tools.console.output import warn, write_lines
from oat_asp.tools.protocols.checking import check_protocols
from oat_asp.tools.protocols.drawing import as_dot, as_mermaid, as_text, flaw_text

_DRAWINGS = {"text": as_text, "mermaid": as_mermaid, "dot": as_dot}


@click.command("protocol", epilog=f"Shipped protocols: {', '.join(shipped_protocols())}.")
@click.argument("name")
@format_option("mermaid", "dot")
@click.option("--only", metavar="PROTOCOL", help="One protocol, where the rules define several.")
def command(name: str, form: str, only: str | None) -> None:
    """Draw a protocol and check it. NAME is a shipped protocol, a rule file or an agent's folder.

    Each flaw and each pair of moves that can cross comes with a shortest trace. A flaw makes the exit code 1.
    """
    protocols = check_protocols(name, only)
    if Path(name).exists():
        for line in lines_of([each for each in check(name) if each.file.lower().endswith(".lp")]):
            click.echo(line, err=True)
    if form == "mermaid" and len(protocols) > 1:
        names = ", ".join(protocol.name for protocol in protocols)
        raise Fault(f"a Mermaid diagram holds one protocol; choose from {names} with --only", name)
    for place, protocol in enumerate(protocols):
        if form == "json":
            click.echo(json.dumps(asdict(protocol)))
            continue
        write_lines([""] * bool(place) + list(_DRAWINGS[form](protocol)))
        for flaw in protocol.flaws if form != "text" else ():
            warn(flaw_text(flaw))
    if flawed := [protocol.name for protocol in protocols if protocol.flaws]:
        raise Fault(f"there are flaws in {', '.join(flawed)}", name)
