"""Latency against candidates, percepts and history, as one picture."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from bench.latency.races import ENGINES, OURS, SIZES
from bench.latency.tables import Results, find

_COLOURS = dict(zip((each.name for each in ENGINES), ("C3", "C6", "C0", "C2", "C1", "C7"), strict=True))


def plot(results: Results, path: Path) -> None:
    figure = Figure(figsize=(12, 7), layout="constrained")
    panels = list(figure.subplots(2, 3).flat)
    _engines(
        panels[0],
        "Pick one, all percepts new",
        "candidates and percepts",
        [find(results, "new", n) for n in SIZES],
    )
    standing = [find(results, "drift", n) for n in SIZES[1:]]
    _engines(panels[1], "Pick one, standing, 1% replaced", "candidates and percepts", standing)
    _engines(
        panels[2], "Bundles with guardrails", "candidates", [find(results, "guardrails", n) for n in SIZES]
    )
    for rules, style, label in (("sentry", "o-", "looked up"), ("historian", "o--", "counted through")):
        times = results["history"][rules]
        panels[3].semilogx([int(n) for n in times], list(times.values()), style, color="C3", label=label)
    panels[3].set_ylim(bottom=0)
    panels[3].legend(frameon=False)
    _label(panels[3], "A full memory window", "cycles of memory", "median ms")
    curve = results["longevity"]["curve"]
    for panel, key, title, unit in (
        (panels[4], "ms", "Time as the store grows", "median ms"),
        (panels[5], "mb", "Resident memory, solver included", "MB"),
    ):
        panel.plot([point["cycles"] for point in curve], [point[key] for point in curve], color="C3")
        panel.set_ylim(0, 1.2 * max(point[key] for point in curve))
        panel.locator_params(axis="x", nbins=4)
        _label(panel, title, "stored cycles", unit)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=6, frameon=False)
    figure.savefig(path, dpi=80)


def _engines(panel: Any, title: str, across: str, races: list[Any]) -> None:
    for name in races[0]["engines"]:
        times = [race["engines"][name]["p50"] for race in races]
        sizes = [race["candidates"] for race in races]
        panel.loglog(
            sizes, times, "o-", label=name, color=_COLOURS[name], linewidth=2.5 if name == OURS else 1.2
        )
    _label(panel, title, across, "median ms")


def _label(panel: Any, title: str, across: str, up: str) -> None:
    panel.set(title=title, xlabel=across, ylabel=up)
    panel.grid(alpha=0.3)
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,g}"))
        axis.set_minor_formatter(NullFormatter())
