"""Measures `oat verify`: on faults seeded in the shipped agents, and against brute force on random ones.

Usage: python bench/verifying.py seeded [FIRST [LAST]] | random [AGENTS [CYCLES [FIRST_SEED]]]
"""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from oat_asp.shipped import EXAMPLES

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from random_histories import both_verdicts  # noqa: E402

END = ""
WIDE = ("crossing.verify", "(0; 1; 148; 149; 150; 151; 500)", "0..100000")

# What the fault is, the example that it is in, and its edits: a file, some text in it, and its replacement.
SEEDED = [
    (
        "a weight that buys a silence",
        "crossing",
        ("crossing.lp", "near, -5, disturbed", "near, -45, disturbed"),
    ),
    ("an off-by-one threshold", "crossing", ("crossing.lp", "Tenths < 150", "Tenths < 149"), WIDE),
    ("a blind spot at zero", "crossing", ("crossing.lp", "Tenths < 150", "0 < Tenths < 150"), WIDE),
    ("a crash that costs too little", "crossing", ("crossing.lp", "near, -90", "near, -4")),
    ("room for one warning only", "crossing", ("crossing.lp", END, "subordinate_limit(1).")),
    (
        "impatience",
        "crossing",
        ("crossing.lp", END, 'effect(cross, "Self", near, 30, bored(Id)) :- did(Id, wait).'),
    ),
    ("a division by a reading", "crossing", ("crossing.lp", END, "pace(900 / T) :- distance(_, _, T).")),
    (
        "critics that block a cycle",
        "crossing",
        ("crossing.lp", END, ":- risk(_, _, _), do(cross). :- did(_, wait), not do(cross)."),
    ),
    ("a peace that outweighs a page", "oncall", ("weights.lp", '"Service", now, 20', '"Service", now, 5')),
    (
        "a severity left out",
        "oncall",
        ("weights.lp", "(critical; crit", "(crit"),
        ("weights.lp", "other), 6", "other), 1"),
    ),
    ("a storm that mutes for too long", "oncall", ("weights.lp", "name, 3, 3, 45", "name, 2, 2, 4500")),
    (
        "a cool-down that forgets",
        "oncall",
        (
            "incidents.lp",
            "said(Incident, To, Type, _), informing(Type).",
            "said(Incident, To, Type, 0), informing(Type).",
        ),
    ),
    ("no patience", "oncall", ("weights.lp", "patience(15)", "patience(1)")),
    (
        "a return taken for the old incident",
        "oncall",
        (
            "speech.lp",
            "What), history(Incident, again).",
            "What), history(Incident, again), on_hold(Incident).",
        ),
    ),
    (
        "work on a plan that is only proposed",
        "team",
        (
            "lead.lp",
            END,
            "delegates(P, cfa, W, Part) :- project(P, _, plan_gate), step(_, 1, Part), suited(W, Part).",
        ),
    ),
    ("the steps of the wrong plan", "team", ("lead.lp", "Plan), step(Plan, Order", "_), step(_, Order")),
    (
        "work before a promise",
        "team",
        (
            "worker.lp",
            END,
            "candidate(work(P, 0)) :- job(_, P, requested)."
            'effect(work(P, 0), "Lead", far, 90, zeal) :- job(_, P, requested).',
        ),
    ),
    (
        "a gate that can be skipped",
        "review",
        ("roles.lp", END, "transition(three_phase, planning, team, begin, executing)."),
    ),
    (
        "an approval by the wrong member",
        "review/guard",
        ("guard.lp", 'planning, "Operator", Task', "planning, _, Task"),
    ),
    ("an approval of another task", "review/guard", ("guard.lp", "executing, Task)", "executing, _)")),
]


def oat(*arguments):
    return subprocess.run(
        [sys.executable, "-m", "oat_asp", *map(str, arguments)], capture_output=True, text=True
    )


def try_seeded(folder, example, edits):
    """The seconds taken, and the scenario, if it fails on the faulty agent and passes on the shipped one."""
    faulty, sound = (shutil.copytree(EXAMPLES / example, folder / name) for name in ("faulty", "sound"))
    for name, old, new in edits:
        text = (faulty / name).read_text()
        assert old in text, f"{name} no longer has {old}"
        (faulty / name).write_text(text.replace(old, new, 1) if old else f"{text}\n#program base. {new}\n")
    started = time.monotonic()
    result = oat("verify", faulty, "--format", "json", *["--percepts", 3] * example.endswith("guard"))
    seconds, found = time.monotonic() - started, json.loads(result.stdout or "{}").get("counterexample")
    if not found:
        return seconds, result.stderr or "MISSED"
    for each in (faulty, sound):
        (each / "found.scenario").write_text(found["scenario"])
    codes = [oat("test", each / "found.scenario", "--no-coverage").returncode for each in (faulty, sound)]
    lines = found["scenario"].count("\n")
    return seconds, f"{found['kind']} {found['name'][:40]}, {lines} lines; oat test exits {codes}"


def seeded(first=1, last=None):
    for number, (name, example, *edits) in list(enumerate(SEEDED, 1))[first - 1 : last]:
        with TemporaryDirectory() as folder:
            seconds, outcome = try_seeded(Path(folder), example, edits)
        print(f"{number:2} {example}, {name}: {seconds:.0f} s, {outcome}", flush=True)


def at_random(agents=100, cycles=3, first=100):
    pairs = []
    with TemporaryDirectory() as folder:
        for seed in range(first, first + agents):
            pairs += both_verdicts(seed, Path(folder), cycles)
            holding, equal = sum(expected is None for expected, _ in pairs), sum(a == b for a, b in pairs)
            print(f"{equal} of {len(pairs)} verdicts and lengths are equal; {holding} hold", flush=True)


if __name__ == "__main__":
    {"seeded": seeded, "random": at_random}[sys.argv[1]](*map(int, sys.argv[2:]))
