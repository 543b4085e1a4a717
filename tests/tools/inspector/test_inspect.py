"""The inspector's data and command. test_page.py looks at the page in a browser."""

import pytest
from support import oat, refusal

from oat_asp.cycle.agent import loop_of
from oat_asp.tools.explain.account import why
from oat_asp.tools.inspector import collector
from oat_asp.tools.inspector.collector import Inspector


def node(data, id):
    member = data["members"][0]
    nodes = [*member["outside"], *(node for cycle in member["cycles"] for node in cycle["nodes"])]
    return next(each for each in nodes if each["id"] == id)


@pytest.fixture
def store(tmp_path):
    oat("run", "crossing", "--store", tmp_path / "drive.db")
    return tmp_path / "drive.db"


def test_a_refresh_takes_in_new_cycles_and_an_explanation_agrees_with_why(agent_of):
    agent = agent_of('#include "oat/examples/crossing/crossing.lp".')
    stream = loop_of(agent).stream
    inspector = Inspector({"Self": stream})
    assert inspector.latest()["members"][0]["cycles"] == []
    agent.step("(:distance :object :Car :meters 3)")
    assert node(inspector.latest(), "S1.a2")["links"] == [["about", "S1.e1"]]
    asked, answer = inspector.explained("Self", "S1.a2"), why(stream, "S1.a2")
    assert [each["rule"]["place"] for each in asked["nodes"][:2]] == [
        str(step.site) for step in answer.chain.nodes() if step.site
    ]
    for told in (asked["cycle"]["nodes"][-1], node(inspector.whole(), "S1.a2")):
        assert [each["text"] for each in told["account"]] == [each.text for each in answer.account]
        assert [column["score"] for column in told["choice"]["columns"]] == [100, -2700, -3200]


def test_a_long_stream_gives_its_latest_cycles_all_speech_and_chains_that_leave_them(lived, monkeypatch):
    monkeypatch.setattr(collector, "LATEST", 2)
    heard = '(:speech_act :speaker :Ann :type :greeting :utterance "Hi")'
    inspector = Inspector({"Self": lived("", "(:root (:as .r))", heard, (), (), "(:leaf :of .r)")})

    def numbers(data):
        return [cycle["number"] for cycle in data["members"][0]["cycles"]]

    assert (
        numbers(inspector.whole()) == numbers(inspector.latest()) == numbers(inspector.latest()) == [2, 4, 5]
    )
    assert node(inspector.whole(), "S1.r")["text"] == "root"
    assert (numbers(inspector.whole(1, 3)), numbers(inspector.between(1, 3))) == ([1, 2, 3], [1, 2])


def test_an_outscored_action_is_not_shown_as_vetoed(lived):
    rules = (
        "attachment(me, now, 1). subordinate(a; b; c). effect(a, me, now, 2, x). effect(b, me, now, 1, x)."
    )
    inspector = Inspector({"Self": lived(rules + "\n:- do(a), do(b).\nveto(never, c).")})
    for data in (inspector.latest(), inspector.whole()):
        assert [veto["action"] for veto in data["members"][0]["cycles"][0]["vetoes"]] == ["c"]


def test_the_page_goes_beside_the_store_and_replaces_only_a_page(store):
    page = store.with_suffix(".html")
    assert [oat("inspect", store).stdout for _ in range(2)] == [f"{page}\n"] * 2
    page.write_text("<p>mine</p>")
    for arguments in ([], ["-o", store]):
        result = oat("inspect", store, *arguments)
        assert result.exit_code == 1 and "left alone" in result.stderr
    assert page.read_text() == "<p>mine</p>" and oat("why", store, 1).exit_code == 0
    assert oat("inspect", store, "-o", "-").stdout.startswith("<!doctype html>")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--from", 3], "cycles 1 to 2"),
        (["--from", 2, "--to", 1], "in that range"),
        (["-o", "/"], "cannot write"),
    ],
)
def test_a_bad_range_or_place_is_a_fault(store, arguments, cause):
    assert cause in refusal("inspect", store, "--seconds", 0, *arguments)


def test_a_crowded_cycle_is_run_again_only_when_there_is_time(agent_of):
    agent = agent_of('#include "oat/examples/crossing/crossing.lp".')
    agent.step([{"@type": "distance", "object": f"Car#{n}", "meters": 50} for n in range(150)])
    streams = {"Self": loop_of(agent).stream}
    assert [Inspector(streams).whole(seconds=seconds)["untraced"] for seconds in (0.1, 20)] == [1, 0]


def test_a_printed_id_keeps_its_meaning_when_later_input_reuses_it(store):
    oat("run", "crossing", "--store", store)
    assert "The choice in cycle 1," in oat("why", store, "S1.a2").stdout
