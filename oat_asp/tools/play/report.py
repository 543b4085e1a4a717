"""The results of many episodes, as a table and as a learning curve."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil
from pathlib import Path
from statistics import fmean

from oat_asp.tools.play.episodes import EpisodeResult

_ROWS = 10


def table(results: Sequence[EpisodeResult]) -> Iterator[str]:
    """Means over up to ten stretches of episodes, and over all."""
    yield f"{'episodes':>13}  {'reward':>9}  {'steps':>7}  terminated"
    size = ceil(len(results) / _ROWS)
    spans = [(first, min(first + size, len(results))) for first in range(0, len(results), size)]
    for first, last in spans + [(0, len(results))] * (len(spans) > 1):
        part = results[first:last]
        label = f"{first + 1}-{last}" if last - first > 1 else str(last)
        reward, steps = fmean(each.reward for each in part), fmean(each.steps for each in part)
        terminated = sum(each.terminated for each in part)
        yield f"{label:>13}  {reward:9.3f}  {steps:7.1f}  {terminated} of {len(part)}"


def plot(results: Sequence[EpisodeResult], title: str, file: Path) -> None:
    """Saves each episode's reward with its moving mean, in the format that the file's extension names."""
    from matplotlib.figure import Figure

    rewards, window = [each.reward for each in results], ceil(len(results) / 20)
    sums, episodes = [0, *accumulate(rewards)], range(1, len(rewards) + 1)
    means = [(sums[last] - sums[max(last - window, 0)]) / min(last, window) for last in episodes]
    figure = Figure(figsize=(7, 3.5), layout="constrained")
    axes = figure.subplots()
    axes.plot(episodes, rewards, ".", color="0.75", markersize=2, label="each episode")
    axes.plot(episodes, means, label=f"mean of the last {window}")
    axes.set(xlabel="episode", ylabel="reward")
    axes.set_title(title, parse_math=False)
    axes.legend()
    figure.savefig(file, dpi=130)
