"""The store under crashes, second writers and foreign files, and effectors around it."""

import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support import OAT, json_lines, oat

from oat_asp import Agent, Fault, Society
from oat_asp.cycle.decision import record_of
from oat_asp.stream.store import Stream

DOER = """attachment("Self", now, 1). proposition(order).
candidate(ship) :- order(_). effect(ship, "Self", now, 1, asked).
candidate(learn(Status, Value)) :- action_result(_, A, Status, Value), did(A, ship).
effect(A, "Self", now, 2, known) :- candidate(A), A = learn(_, _).
"""


def test_a_stored_cycle_reads_back_whole(tmp_path):
    with Agent("crossing", tmp_path / "s.db") as agent:
        text = '(situation (:as .A) :timestamp "10:00:00" :place :x)'
        text += '(:distance :object "é" :meters 1.50 :r [:set .no])'
        written = record_of(agent.step(text))
    with Stream(tmp_path / "s.db") as stream:
        read = stream.cycle(1)
        assert read == written
        assert read.propositions[0].get("r").items[0].dangling
        assert read.timings and "too_near" in stream.revision(read.revision)[1][0][2]


def test_a_second_writer_is_refused_while_a_reader_is_not(tmp_path):
    with Agent("crossing", tmp_path / "s.db") as agent:
        agent.step()
        refused = subprocess.run([*OAT, "run", "crossing", "--store", tmp_path / "s.db"], capture_output=True)
        assert refused.returncode == 1 and b"another writer" in refused.stderr
        assert oat("stream", tmp_path / "s.db").exit_code == 0
        assert agent.step().cycle == 2
    assert [each.name for each in tmp_path.iterdir()] == ["s.db"]


@pytest.mark.parametrize("kind", ["text", "database", "future"])
def test_a_file_that_is_not_a_store_is_left_alone(tmp_path, kind):
    path = tmp_path / "file"
    if kind == "text":
        path.write_text("my notes\n")
    else:
        if kind == "future":
            Agent("crossing", path).close()
        with closing(sqlite3.connect(path)) as database:
            database.executescript("CREATE TABLE mine (x); PRAGMA user_version = 99;")
    before = path.read_bytes()
    for result in (oat("run", "crossing", "--store", path), oat("stream", path)):
        assert result.exit_code == 1
        assert ("format 99" if kind == "future" else "not an oat store") in result.stderr
    assert path.read_bytes() == before


def test_every_printed_cycle_survives_kill_9(write, tmp_path):
    rows = write("rows.jsonl", '[{"@type": "distance", "object": "Car", "meters": 3}]\n' * 20_000)
    store = tmp_path / "s.db"
    with subprocess.Popen(
        [*OAT, "run", "crossing", rows, "--store", store, "--format", "json"], stdout=subprocess.PIPE
    ) as run:
        printed = [run.stdout.readline() for _ in range(40)]
        run.send_signal(signal.SIGKILL)
        printed += run.stdout.readlines()
    with Stream(store) as stream:
        stored = stream.length
    assert len(printed) <= stored <= len(printed) + 1
    again = oat("run", "crossing", write("one.jsonl", "[]\n"), "--store", store, "--format", "json")
    assert json_lines(again.stdout)[0]["cycle"] == stored + 1


@pytest.mark.parametrize(
    ("effector", "status", "value"),
    [
        (lambda action: 42, "succeeded", 42),
        (lambda action: 1 / 0, "failed", "ZeroDivisionError: division by zero"),
    ],
)
def test_an_effectors_outcome_is_perceived_next_cycle(agent_of, effector, status, value):
    agent = agent_of(DOER)
    agent.add_effector("ship", effector)
    agent.step("(:order)")
    learnt = agent.step().primary
    assert (learnt["arg1"], learnt["arg2"]) == (status, value)
    assert agent.step().primary.type == "silence"


def test_an_action_cut_short_by_a_crash_is_unknown_and_not_repeated(write, tmp_path):
    write("doer/doer.lp", DOER)
    write(
        "doer/agent.py",
        "import os\ndef setup(agent):\n    agent.add_effector('ship', lambda _: os._exit(9))\n",
    )
    command = [*OAT, "run", tmp_path / "doer", "-", "--store", tmp_path / "s.db", "--format", "json"]
    assert subprocess.run(command, input=b'[{"@type": "order"}]\n').returncode == 9
    (cycle,) = json_lines(subprocess.run(command, input=b"[]\n", capture_output=True, check=True).stdout)
    assert (cycle["cycle"], cycle["primary"]["arg1"]) == (2, "unknown")


def test_a_sensor_adds_percepts_and_is_warmed_up_from_the_store(agent_of, tmp_path):
    def load():
        times = []
        agent = agent_of(DOER, tmp_path / "s.db")
        agent.add_sensor(lambda situation: times.append(situation.time) or [{"@type": "order"}], warm_up=2)
        return agent, times

    agent, _ = load()
    assert [agent.step().primary.type for _ in range(3)] == ["ship"] * 3
    agent.close()
    assert load()[1] == [1, 2]


def test_a_failing_sensor_is_blamed_at_its_line(write):
    write("a/a.lp", "")
    folder = write("a/agent.py", "def setup(agent):\n    agent.add_sensor(lambda _: {}['x'])\n").parent
    with Agent(folder) as agent, pytest.raises(Fault, match=r"agent.py:2: a sensor failed: KeyError"):
        agent.step()


def test_a_store_and_the_files_beside_it_are_private_to_their_owner(tmp_path):
    with Agent("crossing", tmp_path / "s.db") as agent, Society("bargain", tmp_path / "folder"):
        agent.step()
        kept = [each for each in tmp_path.rglob("*") if not each.name.endswith("-lock")]
        assert len(kept) > 6 and not [each for each in kept if each.stat().st_mode & 0o077]


@pytest.mark.parametrize("beside", [(), ("-wal",), ("-wal", "-shm")])
def test_a_store_is_read_where_nothing_can_be_written(tmp_path, monkeypatch, beside):
    (mount := tmp_path / "mount").mkdir()
    with Agent("crossing", tmp_path / "s.db") as agent:
        agent.step()
        agent.step()
        if not beside:
            agent.close()
        for suffix in ("", *beside):
            shutil.copy(tmp_path / f"s.db{suffix}", mount)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK or "mount" not in str(path))
    before = mount.stat().st_mtime_ns
    assert "2 cycles replayed" in oat("replay", mount / "s.db").stdout
    assert mount.stat().st_mtime_ns == before
