import pytest
from support import json_lines, oat, oat_json

from oat_asp import Agent

ONCE = """proposition(heat(number(degrees))). attachment(me, now, 10).
hot(H) :- heat(H, Degrees), Degrees > {limit}.
warning(speak(you, warning, fire, plain), H) :- hot(H), not did(_, speak(you, warning, fire, plain)).
subordinate(S) :- warning(S, _). about(S, H) :- warning(S, H).
effect(S, me, now, {worth}, told) :- warning(S, _).
"""


@pytest.fixture
def replay(write, tmp_path):
    """Records an agent that warns once, and replays it with another limit or worth."""
    rows = write(
        "heat.jsonl", "".join(f'[{{"@type": "heat", "degrees": {n}}}]\n' for n in (10, 30, 30, 50, 50))
    )
    oat("run", write("a.lp", ONCE.format(limit=40, worth=1)), rows, "--store", tmp_path / "s.db")

    def replay(*options, limit=40, worth=1):
        return oat(
            "replay", tmp_path / "s.db", write("a.lp", ONCE.format(limit=limit, worth=worth)), *options
        )

    return replay


def changes(result):
    return [(each["cycle"], len(each["now"]["subordinates"])) for each in json_lines(result.stdout)[:-1]]


def test_the_stored_rules_decide_the_same_and_the_store_is_untouched(replay, tmp_path):
    (tmp_path / "a.lp").unlink()
    before = (tmp_path / "s.db").read_bytes()
    result = oat("replay", tmp_path / "s.db", "--check")
    assert (result.exit_code, result.stdout) == (0, "5 cycles replayed: every decision is the same.\n")
    assert (tmp_path / "s.db").read_bytes() == before


def test_a_change_carries_on_into_later_cycles(replay):
    assert changes(replay("--format", "json", limit=20)) == [(2, 1), (4, 0)]
    assert changes(replay("--format", "json", "--from", 3, limit=20)) == [(3, 1), (4, 0)]


def test_apart_each_cycle_has_its_recorded_past(replay):
    assert changes(replay("--format", "json", "--apart", limit=20)) == [(2, 1), (3, 1)]


def test_a_new_score_alone_is_no_change(replay):
    result = replay("--check", worth=2)
    assert result.exit_code == 0 and "in 1 only the score changes" in result.stdout
    assert "cycle 4" in replay("--scores", worth=2).stdout


def test_check_fails_on_a_change(replay):
    assert (replay(limit=20).exit_code, replay("--check", limit=20).exit_code) == (0, 1)


def test_a_fault_names_the_cycle_and_an_empty_range_is_refused(replay):
    assert "in the replay of cycle 4" in replay(worth=5000).stderr
    assert "cycles 1 to 5" in replay("--from", 9).stderr


DEEDS = """attachment(me, now, 1). subordinate(dig) :- not did(_, dig). effect(dig, me, now, 1, x).
candidate(cheer) :- action_result(_, A, succeeded, _), did(A, dig). effect(cheer, me, now, 1, x).
"""


def test_results_follow_their_actions_to_new_ids_and_no_effector_runs(write, tmp_path):
    marker = tmp_path / "dug"
    write(
        "a/agent.py",
        f"def setup(agent):\n    agent.add_effector('dig', lambda _: open({str(marker)!r}, 'w').close())",
    )
    with Agent(write("a/a.lp", DEEDS).parent, tmp_path / "s.db") as agent:
        assert [agent.step().primary.type for _ in range(2)] == ["silence", "cheer"]
    marker.unlink()
    write("a/a.lp", DEEDS + "subordinate(amble) :- not did(_, amble). effect(amble, me, now, 1, x).")
    assert changes(oat("replay", tmp_path / "s.db", tmp_path / "a", "--format", "json")) == [(1, 2)]
    assert not marker.exists()


def test_a_society_is_replayed_member_by_member(tmp_path):
    oat("run", "bargain", "--store", tmp_path / "s")
    for agent in ([], ["bargain"]):
        lines = oat_json("replay", tmp_path / "s", *agent)
        assert len(lines) == 2 and all(each["summary"]["cycles"] > 2 for each in lines)
    assert "--member" in oat("replay", tmp_path / "s", "crossing").stderr
    assert "--member" in oat("why", tmp_path / "s", 1).stderr
    assert "\nS1.d1" in oat("why", tmp_path / "s", 1, "--member", lines[0]["member"]).stdout


def test_a_story_that_was_told_is_no_change(tmp_path):
    oat("run", "apprentice", "--store", tmp_path / "store")
    result = oat("replay", tmp_path / "store/Veteran.db", "--check")
    assert result.exit_code == 0 and "every decision is the same" in result.stdout
