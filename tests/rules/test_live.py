"""A live agent keeps cycling when no input comes."""

import json
import subprocess

from support import OAT


def live(rules):
    command = [*OAT, "run", rules, "-", "--tick", "0.02", "--format", "json"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def test_quiet_input_gives_empty_cycles_whose_time_runs_on_from_the_last(write):
    rules = """proposition(knock). attachment("Self", near, 1). effect(A, "Self", near, 1, r) :- candidate(A).
        candidate(open) :- past(knock(_), 3)."""
    with live(write("a.lp", rules)) as run:
        assert json.loads(run.stdout.readline())["time"] > 1e9
        run.stdin.write(b'{"time": 500, "propositions": [{"@type": "knock"}]}\n')
        run.stdin.flush()
        opened = next(cycle for cycle in map(json.loads, run.stdout) if cycle["primary"]["@type"] == "open")
        assert 500 < opened["time"] < 1e6
        assert run.communicate()[1] == b"" and run.returncode == 0


def test_a_fault_ends_a_live_run_cleanly_while_input_is_still_open(write):
    with live(write("a.lp", 'effect(go, "Nobody", near, 1, r) :- did(_, silence).')) as run:
        assert run.wait() == 1
        assert run.stderr.read().decode().count("there is no attachment") == 1
