import json
import shutil
from contextlib import closing

import pytest

from oat_asp import Agent
from oat_asp.runtime.local import outbox_of
from oat_asp.service.delivery.ledger import Ledger
from oat_asp.service.session_index import SessionIndex
from oat_asp.stream.store import Stream
from tests.support import json_lines, oat

GARDENER = """
memory(3).
proposition(seed(kind)).
proposition(bed(name, sown)).
proposition(dug(name)).
proposition(dry(name)).
standing(bed, name).
attachment("Self", now, 1).
ended(Bed) :- bed(Bed, Name, _), dug(_, Name).
lately(Name) :- did(Id, water(Name)), age(Id, Seconds), Seconds < 25.
candidate(water(Name)) :- dry(_, Name), bed(_, Name, _), not lately(Name).
about(water(Name), Bed) :- candidate(water(Name)), bed(Bed, Name, _).
effect(A, "Self", now, 1, growth) :- candidate(A).
"""
EVENTS = {
    2: {"@type": "seed", "@id": "pea", "kind": "pea"},
    9: {"@type": "bed", "name": "north", "sown": {"@id": "pea"}},
    12: {"@type": "bed", "name": "south", "sown": "bean"},
    20: {"@type": "dug", "name": "south"},
} | {time: {"@type": "dry", "name": "north"} for time in (40, 55, 70, 90, 100)}


@pytest.fixture
def run(write):
    """Runs the gardener from one second to another, with one cycle a second. Gives what it did and when."""

    def run(store, first, last):
        lines = (json.dumps({"time": t, "propositions": EVENTS.get(t, [])}) for t in range(first, last + 1))
        days = write("days.jsonl", "\n".join(lines))
        result = oat("run", write("gardener.lp", GARDENER), days, "--store", store, "--format", "json")
        return [each["time"] for each in json_lines(result.stdout) if each["primary"]["@type"] == "water"]

    return run


@pytest.fixture
def store(run, tmp_path):
    assert run(tmp_path / "garden.db", 1, 80) == [40, 70]
    return tmp_path / "garden.db"


def numbers(store):
    with Stream(store) as stream:
        return [cycle.number for cycle in stream.cycles()]


def prune(store, before, archive="old.db"):
    return oat("prune", store, "--before", before, "--archive", store.parent / archive)


def test_it_keeps_what_stands_its_grounds_and_the_notes(store):
    with Stream(store, write=True) as stream:
        stream.put_notes({"lesson": "peas like shade"})
    assert "moved 53 cycles" in prune(store, 61).stdout
    assert numbers(store) == [2, 9, 40, *range(57, 81)]
    assert numbers(store.parent / "old.db") == [*range(1, 61)]
    with Stream(store) as stream:
        assert (stream.standing(), stream.note("lesson")[1]) == (["S9.f1"], "peas like shade")


def test_the_agent_goes_on_as_if_nothing_had_been_pruned(store, run):
    prune(store, "2030-01-01")
    assert run(store, 1, 110) == [100]


def test_both_files_replay_and_why_tells_of_the_archive(store):
    prune(store, 61)
    archive = store.parent / "old.db"
    assert "20 cycles replayed: every decision is the same" in oat("replay", store).stdout
    assert "60 cycles replayed: every decision is the same" in oat("replay", archive).stdout
    told = oat("why", store, "S70.a1").stdout
    assert "S2.pea" in told and f"goes on in the archive {archive}" in told
    assert f"moved to the archive {archive}" in oat("why", store, "S12.f1").stderr
    assert "south" in oat("why", archive, "S12.f1").stdout


def test_an_archive_is_continued_and_no_other_file_is_touched(store, run):
    shutil.copy(store, store.parent / "backup.db")
    run(store.parent / "other.db", 30, 35)
    for wrong in ("backup.db", "other.db", "garden.db", "gardener.lp"):
        assert prune(store, 15, wrong).exit_code == 1
    prune(store, 15)
    prune(store, 75)
    archive = store.parent / "old.db"
    assert numbers(archive) == [*range(1, 75)] and "is the same" in oat("replay", archive).stdout
    with Stream(archive) as stream:
        assert [cycle.number for cycle, _ in stream.of_type("dry", "dug")] == [20, 40, 55, 70]
        assert (stream.standing(15), stream.standing()) == (["S9.f1", "S12.f1"], ["S9.f1"])


def test_history_reads_on_into_the_archives(store, write):
    prune(store, 15, "first.db")
    prune(store, 61, "second.db")
    with Agent(write("gardener.lp", GARDENER), store) as agent:
        assert [time for time, _ in agent.history("bed")] == [12, 9]
        shown = []
        agent.add_sensor(lambda situation: shown.append(situation.time), warm_up=70)
        assert shown == [*range(11, 81)]
        (store.parent / "first.db").unlink()
        assert [time for time, _ in agent.history("dry")] == [70, 55, 40]
        assert "first.db is missing" in agent.step().warnings[0]


def test_each_session_of_a_service_is_pruned(store):
    with closing(SessionIndex(store.parent / "sessions")) as index:
        file = shutil.copy(store, index.store("ada"))
        assert "another writer" in prune(store.parent / "sessions", 61, "old").stderr
    assert "moved 53 cycles" in prune(store.parent / "sessions", 61, "old").stdout
    assert len(numbers(store.parent / "old" / file.parent.name / file.name)) == 60


def test_speech_that_a_webhook_has_not_taken_stays(write, tmp_path):
    speak = """
    candidate(speak("Owner", warning, Name, plain)) :- dug(_, Name).
    about(speak("Owner", warning, Name, plain), Id) :- dug(Id, Name).
    """
    lines = (json.dumps({"@type": "dug", "name": "east"} if n in (2, 6) else []) for n in range(1, 20))
    store = tmp_path / "garden.db"
    oat(
        "run", write("gardener.lp", GARDENER + speak), write("days.jsonl", "\n".join(lines)), "--store", store
    )
    Ledger(outbox_of(store), ["Owner"], (4, 0)).close()
    prune(store, 100)
    assert numbers(store) == [6, 16, 17, 18, 19]


def test_a_store_in_use_is_refused(store):
    with Stream(store, write=True):
        assert "another writer" in prune(store, 61).stderr


def test_a_gate_that_waits_through_pruning_can_still_be_passed(write, tmp_path):
    def say(store, *lines):
        return oat("run", "team", write("lines.txt", "\n".join(lines)), "--store", store).stdout

    whole, pruned = tmp_path / "whole", tmp_path / "pruned"
    say(whole, "commission migration", "answer half an hour at most", "/wait 105")
    shutil.copytree(whole, pruned)
    assert prune(pruned, "2030-01-01", "old").exit_code == 0
    assert len(numbers(pruned / "Lead.db")) < len(numbers(whole / "Lead.db"))
    after = say(pruned, "approve")
    assert "Lead to" in after and after == say(whole, "approve")
