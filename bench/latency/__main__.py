"""Runs the suite, prints its tables, and can write them and the plots into docs/."""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import click
from attrs import frozen

from bench.latency import agents, races, trials
from bench.latency.tables import tables

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "performance.md"
_FOUND = click.Path(exists=True, path_type=Path)


def _longevity(cpu: bool) -> Any:
    command = [sys.executable, "-m", "bench.latency.longevity", *["--cpu"] * cpu]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=ROOT).stdout)


@frozen
class RunOptions:
    cpu: bool
    earlier: Path | None
    cases: Path | None


PARTS: dict[str, Callable[[RunOptions], Any]] = {
    "races": lambda given: [races.race(*course, given.cpu, seconds=0.6) for course in races.courses()],
    "command": lambda given: [races.command_line(size, given.cpu) for size in (100, 1000)],
    "standing": lambda given: races.standing_state(given.cpu),
    "history": lambda given: trials.history(given.cpu),
    "agents": lambda given: [
        agents.compare(*work, given.earlier, given.cpu) for work in agents.workloads(given.cases)
    ],
    "deadline": lambda given: trials.deadline(),
    "stores": lambda given: list(trials.stores(given.cpu)),
    "start_up": lambda given: trials.start_up(given.cpu),
    "longevity": lambda given: _longevity(given.cpu),
}


def machine(cpu: bool, load: float) -> str:
    names = Path("/proc/cpuinfo").read_text() if sys.platform == "linux" else ""
    processor = next(iter(re.findall(r"model name\s*: (.*)", names)), platform.machine())
    packages = []
    for name in ("clingo", "clipspy", "soar-sml", "agentspeak"):
        with suppress(PackageNotFoundError):
            packages.append(f"{name} {version(name)}")
    clock = "CPU time, the solver process's included" if cpu else "wall-clock time"
    return (
        f"Measured in {clock}, on {os.cpu_count()} cores of {processor} ({platform.system()}, load average "
        f"{load:.1f} at the start), with Python {platform.python_version()}, {', '.join(packages)}."
    )


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--cpu", is_flag=True, help="Use CPU time, for a busy Linux machine.")
@click.option("--write", is_flag=True, help="Put the tables and plots into docs/. It needs every part.")
@click.option("--json", "saved", type=click.Path(path_type=Path), help="Save the raw results here.")
@click.option("--earlier", type=_FOUND, help="A checkout of commit 11d3490, or an interpreter that has it.")
@click.option("--cases", type=_FOUND, help="A folder with taxi/taxi.lp and doorkey/doorkey.lp.")
def main(parts: tuple[str, ...], cpu: bool, write: bool, saved: Path | None, **paths: Path | None) -> None:
    """Time oat-asp beside its peers. With no part named, all are run. A missing peer is left out."""
    if write and parts:
        raise click.UsageError("--write needs a whole run, so name no part.")
    results: dict[str, Any] = {"machine": machine(cpu, os.getloadavg()[0])}
    for part in parts or PARTS:
        started = time.monotonic()
        results[part] = PARTS[part](RunOptions(cpu, **paths))
        click.echo(f"{part} took {time.monotonic() - started:.0f} s", err=True)
        if saved:
            saved.write_text(json.dumps(results, indent=1))
    found = tables(results)
    click.echo("\n\n".join(found.values()))
    if write:
        from bench.latency.plots import plot

        plot(results, PAGE.with_suffix(".png"))
        marked = re.compile(r"(<!-- (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
        PAGE.write_text(
            marked.sub(lambda place: f"{place[1]}{found[place[2]]}\n{place[3]}", PAGE.read_text())
        )


if __name__ == "__main__":
    main()
