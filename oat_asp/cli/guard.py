"""`oat guard`."""

from __future__ import annotations

import os
import sys
from contextlib import redirect_stdout
from shutil import which

import click

from oat_asp.cli.options import require_extra
from oat_asp.errors import Fault
from oat_asp.tools.console.output import warn

_GATES = {("gate_passed", 5), ("conversation_at", 3)}


@click.command("guard")
@click.argument("agent")
@click.argument("server", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option("--store", metavar="FILE", help="Keep the stream here, and go on from the calls that it holds.")
@click.option(
    "--society", metavar="URL", help="See this served society's gates, with the token in OAT_TOKEN."
)
@click.option(
    "--ask-timeout",
    type=click.FloatRange(0.1, 86400),
    default=300,
    show_default=True,
    metavar="SECONDS",
    help="Deny a call that no person has approved by then.",
)
def command(
    agent: str, server: tuple[str, ...], store: str | None, society: str | None, ask_timeout: float
) -> None:
    """Put an agent in front of an MCP server, to allow or deny each tool call.

    AGENT is rules that include oat/guard.lp, and COMMAND starts the server. The guard is itself an MCP server
    on standard input and output, so give this whole command line to an MCP client.
    """
    require_extra("mcp", "oat guard", "mcp", "httpx", "uvloop")
    import uvloop

    from oat_asp.cli.lint_on_load import check_loop
    from oat_asp.cycle.agent import loop_of
    from oat_asp.guard.guard import Guard
    from oat_asp.guard.proxy import TOKEN_VARIABLE, run_proxy
    from oat_asp.runtime.society.manifest import find_manifest

    if not which(server[0]):
        raise Fault(f'there is no command "{server[0]}" to start the server')
    if manifest := find_manifest(agent):
        agent = str(manifest.with_name("guard"))
        if not os.path.isdir(agent):
            raise Fault("this society has no folder `guard`; name the guard's own rules", str(manifest))
    # What an agent.py prints as it loads would break the protocol.
    with redirect_stdout(sys.stderr):
        guard = Guard(agent, store, society=society, token=os.environ.get(TOKEN_VARIABLE))
    with guard:
        check_loop(loop_of(guard.agent))
        if not society and loop_of(guard.agent).solver.outline.senses.read & _GATES:
            raise Fault("these rules read a society's gates; give its address with --society", agent)
        uvloop.run(run_proxy(guard, server, ask_timeout, warn))
