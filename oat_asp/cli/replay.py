"""`oat replay`."""

from __future__ import annotations

import json
import sys
from collections import Counter
from pathlib import Path

import click

from oat_asp.cli.options import (
    format_option,
    from_option,
    member_option,
    store_argument,
    to_option,
)
from oat_asp.cli.stores import member_stores
from oat_asp.cycle.settings import find_agent
from oat_asp.errors import Fault
from oat_asp.notation.safe import printable
from oat_asp.runtime.society.manifest import find_manifest, read_manifest
from oat_asp.solver.client import start_worker
from oat_asp.stream.store import Stream
from oat_asp.tools.console.output import warn, write_line
from oat_asp.tools.explain.formatting import counted
from oat_asp.tools.explain.replay import Replay


@click.command("replay")
@store_argument
@click.argument("agent", required=False)
@format_option()
@member_option
@from_option
@to_option
@click.option(
    "--apart", is_flag=True, help="Give each cycle its recorded past, so that no change carries on."
)
@click.option("--scores", is_flag=True, help="Also list the cycles in which only the score changes.")
@click.option("--check", is_flag=True, help="Exit with 1 if any decision changes.")
def command(
    store: Path,
    agent: str | None,
    form: str,
    member: str | None,
    first: int | None,
    last: int | None,
    apart: bool,
    scores: bool,
    check: bool,
) -> None:
    """Run the recorded input again, with no effects, and list the decisions that change.

    Without AGENT, the stored rules are used. For a society's folder, AGENT is the society.
    """
    start_worker()
    files = member_stores(store, member)
    changed = 0
    for name, file in files.items():
        tally: Counter[str] = Counter()
        whose = {"member": name} if store.is_dir() else {}
        lead = printable(f"{name}, ") if whose else ""
        with Stream(file) as stream:
            replay = _replay(stream, agent, name if whose else file.stem, alone=len(files) == 1)
            for each in replay.run(first or 1, last, apart):
                tally.update(cycles=1, changed=each.changed, rescored=each.rescored)
                if each.changed or (scores and each.rescored):
                    text = json.dumps(whose | each.to_json()) if form == "json" else "\n".join(each.lines())
                    write_line(text if form == "json" else lead + text)
            if archive := stream.archive_of(first or 1):
                warn(f"{file}: cycles up to {stream.archived} are pruned; replay the archive {archive}")
            elif not tally and stream.length:
                raise Fault(
                    f"no cycle is in that range; the store has cycles 1 to {stream.length}", str(file)
                )
        counts = {key: tally[key] for key in ("cycles", "changed", "rescored")}
        write_line(json.dumps({**whose, "summary": counts}) if form == "json" else lead + _summary(**counts))
        changed += tally["changed"]
    sys.exit(1 if check and changed else 0)


def _replay(stream: Stream, agent: str | None, name: str, alone: bool) -> Replay:
    if agent is None:
        return Replay(stream)
    if manifest := find_manifest(agent):
        found = read_manifest(manifest).members.get(name)
        if found is None or found.agent is None:
            raise Fault(f"this society has no agent called {name}", str(manifest))
        # A member's recorded facts end with a line that introduces the others.
        return Replay(stream, found.agent, lambda facts: "\n".join([found.facts, *facts.split("\n")[-1:]]))
    if not alone:
        raise Fault(
            "this is one agent, and the store is a society's; name the society, or add --member", agent
        )
    return Replay(stream, find_agent(agent))


def _summary(cycles: int, changed: int, rescored: int) -> str:
    verdict = (
        counted(changed, "decision changes", "decisions change") if changed else "every decision is the same"
    )
    scores = f"; in {rescored:,} {'more ' * bool(changed)}only the score changes" if rescored else ""
    return f"{counted(cycles, 'cycle')} replayed: {verdict}{scores}."
