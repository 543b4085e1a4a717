"""Runs the suite, prints its tables, and can write them and the plots into docs/."""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import click

from bench.latency import races, trials
from bench.latency.tables import tables

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "performance.md"


def _races(cpu: bool) -> list[dict[str, Any]]:
    return [races.race(*course, cpu, seconds=1) for course in races.courses()]


def _longevity(cpu: bool) -> Any:
    command = [sys.executable, "-m", "bench.latency.longevity", *["--cpu"] * cpu]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=ROOT).stdout)


PARTS: dict[str, Callable[[bool], Any]] = {
    "races": _races,
    "deadline": lambda cpu: trials.deadline(),
    "agents": lambda cpu: list(trials.shipped_agents(cpu)),
    "start_up": trials.start_up,
    "history": trials.history,
    "longevity": _longevity,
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
def main(parts: tuple[str, ...], cpu: bool, write: bool, saved: Path | None) -> None:
    """Time oat-asp beside its peers. With no part named, all are run. A missing peer is left out."""
    if write and parts:
        raise click.UsageError("--write needs a whole run, so name no part.")
    results: dict[str, Any] = {"machine": machine(cpu, os.getloadavg()[0])}
    for part in parts or PARTS:
        click.echo(f"Running {part}...", err=True)
        results[part] = PARTS[part](cpu)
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
