import threading

import pytest

from oat_asp import Society
from oat_asp.stream.store import Stream
from tests.support import oat

COUNTER = """
proposition(sheep(number(n))).
attachment("Self", now, 1).
candidate(count(N)) :- sheep(_, N).
effect(A, "Self", now, 1, sleep) :- candidate(A).
"""
ECHO = """
attachment("Self", now, 1).
proposition(whim(kind)).
whim(whim_of(now), chat).
candidate(speak(Other, hello, none, plain)) :- society_member(Other, agent).
about(S, whim_of(now)) :- candidate(S).
effect(A, "Self", now, 1, company) :- candidate(A).
"""


def test_the_copy_of_an_open_store_has_every_cycle_and_is_private(agent_of, tmp_path):
    agent = agent_of(COUNTER, tmp_path / "live.db")
    for n in range(30):
        agent.step({"@type": "sheep", "n": n})
    assert oat("backup", tmp_path / "live.db", tmp_path / "safe/copy.db").exit_code == 0
    assert [(each.name, each.stat().st_mode & 0o777) for each in (tmp_path / "safe").iterdir()] == [
        ("copy.db", 0o600)
    ]
    assert agent_of(COUNTER, tmp_path / "safe/copy.db").step().cycle == 31


def test_each_copy_of_a_busy_society_goes_on_with_no_message_lost_or_doubled(write, tmp_path):
    write("echo.lp", ECHO)
    manifest = write(
        "society.toml", 'sync = false\n[members.A]\nagent = "echo.lp"\n[members.B]\nagent = "echo.lp"\n'
    )
    copies = [tmp_path / f"copy{n}" for n in range(5)]
    with Society(manifest, tmp_path / "live") as society:
        backups = threading.Thread(target=lambda: [oat("backup", tmp_path / "live", each) for each in copies])
        society.step()
        backups.start()
        while backups.is_alive():
            society.step()
    for copy in copies:
        with Society(manifest, copy) as society:
            society.step()
            society.step()
        with Stream(copy / "A.db") as a, Stream(copy / "B.db") as b:
            assert len(list(a.of_type("speech_act"))) == len(list(b.of_type("speak"))) - 1


@pytest.mark.parametrize("target", ["live.db", "notes.txt", "."])
def test_a_copy_takes_the_place_of_nothing(agent_of, write, tmp_path, target):
    agent_of(COUNTER, tmp_path / "live.db").step()
    notes = write("notes.txt", "mine")
    result = oat("backup", tmp_path / "live.db", tmp_path / target)
    assert result.exit_code == 1 and "exists already" in result.stderr and notes.read_text() == "mine"
