"""`oat mailboxes`."""

from __future__ import annotations

import asyncio

import click

from oat_asp.cli.options import require_extra
from oat_asp.runtime.nats.subjects import ADMIN, permissions
from oat_asp.runtime.society.manifest import Manifest, read_manifest


@click.command("mailboxes")
@click.argument("society")
@click.option("--nats", "url", metavar="URL", help="The broker, as in nats://127.0.0.1:4222.")
@click.option("--replicas", type=click.IntRange(1, 5), help="Copies in a cluster; 1 for new mailboxes.")
@click.option("--permissions", "show", is_flag=True, help="Print users and permissions for nats-server.")
def command(society: str, url: str | None, replicas: int | None, show: bool) -> None:
    """Make a society's mailboxes on a NATS broker, and show how much mail waits in each."""
    if show == (url is not None):
        raise click.UsageError("Give either --nats URL or --permissions.")
    manifest = read_manifest(society)
    if url is None:
        click.echo(permissions(manifest))
        return
    require_extra("nats", "a broker", "nats")
    for name, count in asyncio.run(_provide(manifest, url, replicas)).items():
        click.echo(f"{name}: {count} waiting")


async def _provide(manifest: Manifest, url: str, replicas: int | None) -> dict[str, int]:
    from oat_asp.runtime.nats.broker import Broker

    async with Broker(manifest).connected(url, ADMIN) as broker:
        await broker.provide(list(manifest.members), replicas)
        return {name: await broker.waiting(name) for name in manifest.members}
