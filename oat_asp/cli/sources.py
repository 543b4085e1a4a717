"""The files that a command reads: its INPUT arguments, or an example's sample."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

import click

from oat_asp.errors import Fault


def input_paths(agent: Path, given: Sequence[str]) -> list[str]:
    """The inputs that were named, or else the agent's own sample."""
    samples = [str(file) for suffix in ("oat", "jsonl", "csv") for file in agent.glob(f"sample.{suffix}")]
    if not given and not samples:
        raise click.UsageError("This agent has no sample. Give an INPUT file, or - for standard input.")
    for path in given:
        if path != "-" and not os.path.exists(path):
            raise Fault("there is no such file", path)
    return list(given) or samples[:1]
