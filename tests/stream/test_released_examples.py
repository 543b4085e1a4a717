"""Stores that the first release made of its examples, in mid-work. They go on under today's libraries."""

import lzma
import sqlite3
from contextlib import closing

import pytest
from support import ROOT, oat

from oat_asp import Agent
from oat_asp.stream.migration import RENAMED
from oat_asp.stream.store import Stream

SAMPLES = ROOT / "tests/stores/format1"


@pytest.fixture
def restore(tmp_path):
    def restored(example):
        for dump in (SAMPLES / example).glob("*.sql.xz"):
            with closing(sqlite3.connect(tmp_path / dump.name.removesuffix(".sql.xz"))) as database:
                database.executescript(lzma.decompress(dump.read_bytes()).decode())
        return tmp_path if example == "team" else tmp_path / f"{example}.db"

    return restored


@pytest.mark.parametrize(
    ("example", "member", "action", "rule"),
    [
        ("assistant", "", "S8.a1", "oat/tasks.lp:91"),
        ("team", "Lead.db", "S10.a1", ".lp:"),
        ("oncall", "", "S3.a2", "speech.lp:"),
    ],
)
def test_its_stored_rules_still_explain_and_replay_it(restore, example, member, action, rule):
    store = restore(example)
    assert rule in oat("why", store / member, action).stdout
    assert "every decision is the same." in oat("replay", store).stdout


def test_stored_libraries_are_read_under_todays_names(restore):
    with Stream(restore("assistant")) as stream:
        [(stored,)] = stream.query("SELECT sources FROM revisions")
        read = "".join(text for _, _, text, _ in stream.revision(stream.cycle(1).revision)[1])
    assert "_oat_faculty(planning)" in stored and "_oat_extension(planning)" in read
    assert not [name for name in RENAMED if f"{name}(" in read]


def test_the_assistant_takes_the_answer_that_it_waited_for_and_finishes_both_tasks(restore):
    store = restore("assistant")
    answer = {"@type": "speech_act", "speaker": "User", "utterance": "By tomorrow."}
    with Agent("assistant", store) as agent:
        decisions = [agent.step(answer), *(agent.step() for _ in range(30))]
    deeds = [each.primary.type for each in decisions]
    assert [deeds.count(step) for step in ("copy_tables", "cut_over", "proofread")] == [1, 1, 1]
    assert not {"test_restore", "restart"} & set(deeds)
    assert "No open commitments" in oat("commitments", store).stderr


def test_the_team_goes_on_from_its_gate_to_the_end(restore):
    store = restore("team")
    result = oat("run", "team", "-", "--store", store, input="approve\n" * 4)
    assert result.exit_code == 0 and "Admin to Lead (promise)" in result.stdout
    assert "how much downtime" not in result.stdout
    assert "dump_and_restore: kept" in oat("commitments", store, "--all").stdout


def test_oncall_follows_up_its_open_incident_without_paging_afresh(restore):
    resolved = {"@type": "alert", "name": "DiskFilling", "instance": "db-1", "fingerprint": "7c1e"}
    with Agent("oncall", restore("oncall")) as agent:
        waiting = [agent.step(time=f"2025-03-03T02:{minute}:00") for minute in (16, 40, 45, 59)]
        ending = [agent.step(resolved | {"status": "resolved"}, time="2025-03-03T03:00:00")]
        ending += [agent.step(time=f"2025-03-03T03:{minute}:00") for minute in (10, 30)]
    said = [(each["to"], each["type"]) for decision in waiting for each in decision.speech]
    assert ("Lead", "escalation") in said and ("Operator", "warning") not in said
    assert "all_clear" in [each["type"] for decision in ending for each in decision.speech]
