"""`oat serve`."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import click

from oat_asp.cli.options import require_extra, seconds_option

_EXTRA = ("fastapi", "uvicorn", "uvloop", "httptools", "httpx", "prometheus_client")
_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command("serve")
@click.argument("agent")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8080, show_default=True, help="0 takes a free one."
)
@click.option(
    "--host", "address", default="127.0.0.1", show_default=True, help="Beyond loopback, needs --tokens."
)
@click.option("--store", metavar="FILE", help="Keep the stream here. For a society or sessions, a folder.")
@click.option("--tokens", type=_FILE, help='A TOML file of lines such as Operator = "TOKEN".')
@click.option("--webhook", "webhooks", metavar="HEARER=URL", multiple=True, help="Deliver speech to a URL.")
@click.option("--notify", metavar="HEARER=URL", multiple=True, help="Deliver speech to an Apprise URL.")
@seconds_option("tick", "Cycle this often while input is quiet.")
@click.option("--sessions", is_flag=True, help="Give each ?session=NAME an agent and a stream of its own.")
@click.option(
    "--idle",
    type=click.FloatRange(0),
    default=300,
    show_default=True,
    help="Seconds until a session is put away.",
)
@click.option(
    "--open-sessions", type=click.IntRange(1), default=256, show_default=True, help="Most sessions in memory."
)
@click.option("--watch", is_flag=True, help="Reload the rules when their files change.")
@click.option(
    "--queue", type=click.IntRange(1), default=256, show_default=True, help="Most requests that wait."
)
@click.option(
    "--max-body",
    type=click.IntRange(1),
    help="Most bytes in a request's body: 1 MiB, or more on some routes.",
)
@click.option("--tls-cert", "certificate", type=_FILE, help="Serve HTTPS with this PEM certificate chain.")
@click.option("--tls-key", "key", type=_FILE, help="The certificate's key, if it is in a file of its own.")
def command(agent: str, tick: float | None, **options: Any) -> None:
    """Serve an agent or a society over HTTP.

    AGENT is a rule file, a folder, or the name of a shipped example. The live inspector is at /, and
    /openapi.json describes the routes. SIGHUP reloads the rules, and SIGINT or SIGTERM ends the service.
    """
    require_extra("serve", "oat serve", *_EXTRA)
    from oat_asp.cli.lint_on_load import check_on_load
    from oat_asp.runtime.society.manifest import find_manifest
    from oat_asp.service.server import Options, serve

    if options["key"] and not options["certificate"]:
        raise click.UsageError("--tls-key needs --tls-cert.")
    if tick and find_manifest(agent):
        raise click.UsageError("--tick is for one agent. In a society, each member's `every` sets its pace.")
    if options["sessions"] and find_manifest(agent):
        raise click.UsageError("--sessions is for one agent, of which each session gets a copy.")
    serve(agent, Options(**options), check_on_load, tick=tick)
