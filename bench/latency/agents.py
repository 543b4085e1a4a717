"""Whole agents, under this checkout and under an earlier release, which take turns on the same work."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean
from typing import Any

ROOT = Path(__file__).parents[2]
Ask = Callable[..., Any]
# Yields after each turn's work, with the milliseconds of the cycles that count.
Work = Callable[[Ask], Iterator[list[float]]]

_CHAT, _LATE, _SPEAKERS = 1500, 300, 150
_LINES = (
    "Could you write a report on {topic} by tomorrow?",
    "Please migrate the customer data.",
    "How is it going?",
    "The production database is down! Can you look at it right away?",
    "Could you also write a report on {topic}?",
    "By tomorrow.",
    "Thanks.",
)
_TAXI = ("south", "north", "east", "west", "pickup", "dropoff")
_GRID = {"left": 0, "right": 1, "forward": 2, "pickup": 3, "toggle": 5}


def sample(name: str, ask: Ask) -> Iterator[list[float]]:
    """A shipped example on its own sample. The first pass warms up."""
    for turn in range(4):
        laps = ask(oat=["run", name])["ms"]
        yield laps if turn else []


def chat(speakers: int, cycles: int, ask: Ask) -> Iterator[list[float]]:
    """People keep `assistant` busy, with a line in every third cycle. Only the last cycles count."""
    random = Random(1)
    ask(load="assistant")
    for start in range(0, cycles, 50):
        laps = []
        for cycle in range(start, start + 50):
            words = random.choice(_LINES).format(topic=f"region {random.randrange(1000)}")
            heard = {"@type": "speech_act", "speaker": f"User{cycle // 3 % speakers}", "utterance": words}
            laps += ask(step={"time": 5 * cycle, "propositions": [heard] * (cycle % 3 == 0)})["ms"]
        yield laps if start >= cycles - _LATE else []


def taxi(rules: Path, ask: Ask) -> Iterator[list[float]]:
    """Gymnasium's Taxi, with a new agent for each fare. The first warms up."""
    import gymnasium

    world: Any = gymnasium.make(
        max(name for name in gymnasium.registry if name.startswith("Taxi-"))
    ).unwrapped
    for seed in range(9):
        ask(load=str(rules))
        state, laps = world.reset(seed=seed)[0], []
        for cycle in range(60):
            row, column, passenger, goal = map(int, world.decode(state))
            percepts = [
                {"@type": "taxi", "row": row, "col": column},
                {"@type": "passenger", "place": [*"rgyb", "taxi"][passenger]},
                *[{"@type": "fare", "to": "rgyb"[goal]}] * (not cycle),
            ]
            reply = ask(step=percepts)
            laps += reply["ms"]
            if (action := reply["way"] if reply["primary"] == "move" else reply["primary"]) in _TAXI:
                state, _, delivered, *_ = world.step(_TAXI.index(action))
                if delivered:
                    break
        yield laps if seed else []


def door_key(rules: Path, size: int, seeds: int, ask: Ask) -> Iterator[list[float]]:
    """MiniGrid's DoorKey, for at most 120 cycles a map. The agent draws the map as it explores."""
    from minigrid.core.constants import IDX_TO_OBJECT
    from minigrid.envs import DoorKeyEnv

    world = DoorKeyEnv(size=size)
    for seed in range(seeds):
        ask(load=str(rules))
        seen, laps = world.reset(seed=seed)[0], []
        for cycle in range(120):
            percepts = [
                {"@type": "compass", "dir": int(seen["direction"])},
                *[{"@type": "mission"}] * (not cycle),
            ]
            for right, column in enumerate(seen["image"].tolist(), -3):
                for behind, (kind, _, state) in enumerate(column):
                    what = IDX_TO_OBJECT[kind]
                    what = ("open", "closed", "locked")[state] if what == "door" else what
                    percepts += [{"@type": "see", "ahead": 6 - behind, "right": right, "what": what}] * bool(
                        kind
                    )
            reply = ask(step=percepts)
            laps += reply["ms"]
            if reply["primary"] in _GRID:
                seen, _, out, *_ = world.step(_GRID[reply["primary"]])
                if out:
                    break
        yield laps


def workloads(cases: Path | None) -> list[tuple[str, Work, int | None]]:
    """Each with how many times as fast it should be. `cases` holds agents that the project does not ship."""
    found: list[tuple[str, Work, int | None]] = [
        ("`assistant`", partial(sample, "assistant"), 3),
        ("`team`", partial(sample, "team"), 3),
        (f"`assistant`, the last {_LATE} of {_CHAT:,} cycles", partial(chat, 1, _CHAT), 5),
        (f"`assistant`, {_SPEAKERS} speakers", partial(chat, _SPEAKERS, 3 * _SPEAKERS), None),
    ]
    if cases:
        rules = cases / "doorkey" / "doorkey.lp"
        found.append(("Taxi", partial(taxi, cases / "taxi" / "taxi.lp"), 3))
        found.append(("DoorKey, 8 × 8", partial(door_key, rules, 8, 4), 3))
        found.append(("DoorKey, 16 × 16", partial(door_key, rules, 16, 1), 5))
    return found


def started(stack: ExitStack, release: Path, cpu: bool) -> Ask:
    """A stopwatch for a release, which is a checkout or else the interpreter that has it installed."""
    python, found = (sys.executable, {"PYTHONPATH": str(release)}) if release.is_dir() else (str(release), {})
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | found
    command = [python, "-P", str(Path(__file__).with_name("stopwatch.py")), *["--cpu"] * cpu]
    pipe = subprocess.PIPE
    process: Any = stack.enter_context(
        subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment)
    )

    def ask(**request: object) -> Any:
        print(json.dumps(request), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())

    return ask


def compare(name: str, work: Work, target: int | None, earlier: Path | None, cpu: bool) -> dict[str, Any]:
    """The mean cycle under each release. Each has its own libraries, so the numbers of cycles may differ."""
    releases = {"now": ROOT} | ({"earlier": earlier} if earlier else {})
    laps: dict[str, list[float]] = {each: [] for each in releases}
    with ExitStack() as stack:
        for turns in zip(*(work(started(stack, path, cpu)) for path in releases.values()), strict=True):
            for each, turn in zip(laps.values(), turns, strict=True):
                each += turn
    return {"work": name, "target": target, "cycles": len(laps["now"])} | {
        each: fmean(ms) for each, ms in laps.items()
    }
