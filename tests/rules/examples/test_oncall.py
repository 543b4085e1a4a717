"""The on-call agent's dialogue. Each pattern is shown, and then changed by a weight alone."""

import re
import shutil

import pytest
from support import json_lines, oat

from oat_asp import Agent
from oat_asp.shipped import EXAMPLES

FOLDER = EXAMPLES / "oncall"


def alert(name="DiskFull", status="firing", **roles):
    return {"@type": "alert", "name": name, "status": status, **roles}


def symptom(state="active", surprise=6, readings=1):
    numbers = {"surprise": surprise, "readings": readings, "value": 95, "usual": 20}
    return {"@type": "symptom", "metric": "cpu", "state": state, **numbers}


def ack(speaker="Operator", **roles):
    return {"@type": "speech_act", "speaker": speaker, "type": "acknowledgment", **roles}


def heard(decision):
    return sorted((said["to"], said["type"], said["manner"]) for said in decision.speech)


@pytest.fixture
def agent():
    with Agent("oncall") as agent:
        yield agent


@pytest.fixture
def play(tmp_path):
    """Runs {minute: percepts}, with a cycle every five minutes, under weights changed from old to new."""

    def play(events, until=60, old="", new=""):
        folder = shutil.copytree(FOLDER, tmp_path / "oncall", dirs_exist_ok=True) if old else FOLDER
        if old:
            weights = (folder / "weights.lp").read_text()
            assert old in weights
            (folder / "weights.lp").write_text(weights.replace(old, new))
        with Agent(folder) as agent:
            return [
                (minute, *said)
                for minute in range(0, until + 1, 5)
                for said in heard(agent.step(events.get(minute, []), time=60 * minute))
            ]

    return play


WARNING = (0, "Operator", "warning", "plain")
URGENT = (15, "Operator", "reminder", "urgent")
CRITICAL = (40, "Operator", "reminder", "critical")
LEAD = (45, "Lead", "escalation", "plain")
UNANSWERED = {0: [alert()]}
RESOLVED = {0: [alert()], 5: [alert(status="resolved")]}
BLIP = {0: [symptom()], 5: [symptom("over")]}
NOTED = (50, "Lead", "confirmation", "plain")
TAKEN = {0: [alert()], 50: [ack("Lead")]}


def test_escalates_in_manner_and_then_to_a_second_person(play):
    assert play(UNANSWERED) == [WARNING, URGENT, CRITICAL, LEAD]


def test_tells_the_others_who_has_taken_it_on(play):
    assert play(TAKEN, 200) == [
        WARNING,
        URGENT,
        CRITICAL,
        LEAD,
        NOTED,
        (50, "Operator", "stand_down", "plain"),
    ]


def test_says_when_the_trouble_is_over(play):
    assert play(RESOLVED) == [WARNING, (5, "Operator", "all_clear", "plain")]


def test_says_when_it_was_wrong(play):
    assert play(BLIP) == [WARNING, (5, "Operator", "correction", "plain")]


@pytest.mark.parametrize(
    ("events", "old", "new", "expected"),
    [
        pytest.param(UNANSWERED, '"Service", now, 20', '"Service", now, 5', [], id="warning"),
        pytest.param(UNANSWERED, "patience(15)", "patience(600)", [WARNING], id="follow-up"),
        pytest.param(
            UNANSWERED,
            "urgent, 14, 70).\nmanner(critical, 16, 140",
            "urgent, 14, 900).\nmanner(critical, 16, 900",
            [WARNING, (40, "Operator", "reminder", "plain"), LEAD],
            id="manner",
        ),
        pytest.param(
            UNANSWERED,
            '"Lead", now, 100',
            '"Lead", now, 40',
            [WARNING, URGENT, (20, *LEAD[1:]), CRITICAL, (50, "Lead", "reminder", "urgent")],
            id="second person",
        ),
        pytest.param(
            TAKEN, "stand_down, 50", "stand_down, 5", [WARNING, URGENT, CRITICAL, LEAD, NOTED], id="taken"
        ),
        pytest.param(RESOLVED, "all_clear, 50", "all_clear, 5", [WARNING], id="all clear"),
        pytest.param(BLIP, "correction, 60", "correction, 5", [WARNING], id="correction"),
    ],
)
def test_a_weight_alone_changes_each_pattern(play, events, old, new, expected):
    assert play(events, 60, old, new) == expected


def test_a_faint_symptom_is_worth_a_warning_only_to_one_who_minds_less(play):
    faint = {0: [symptom(surprise=3)]}
    assert play(faint, 0) == []
    assert play(faint, 0, '"Operator", now, 20', '"Operator", now, 15') == [WARNING]


def test_graver_trouble_starts_louder_and_escalates_sooner(play):
    assert play({0: [alert(severity="critical")]}, 30) == [
        (0, "Operator", "warning", "urgent"),
        (15, "Operator", "reminder", "critical"),
        (30, "Lead", "escalation", "plain"),
    ]


def test_time_counts_and_cycles_do_not(agent):
    agent.step(alert(), time=0)
    assert not any(agent.step(alert(), time=second).speech for second in range(1, 30))
    assert heard(agent.step(time=900)) == [URGENT[1:]]
    assert heard(agent.step(time=100)) == []
    assert len(agent.step(time=10**9).speech) == 2


def test_stops_when_acknowledged_but_still_gives_the_all_clear(play):
    events = {0: [alert()], 5: [ack()], 60: [alert()], 200: [alert(status="resolved")]}
    assert play(events, 205) == [
        WARNING,
        (5, "Operator", *NOTED[2:]),
        (200, "Operator", "all_clear", "plain"),
    ]


def test_an_acknowledgment_from_a_stranger_or_in_advance_stops_nothing(play):
    early, told = (0, "Operator", "repair", "plain"), (5, "Visitor", "repair", "plain")
    assert play({0: [alert(), ack()], 5: [ack("Visitor")]}, 15) == [early, WARNING, told, URGENT]


def test_a_reply_acknowledges_only_its_own_incident(agent):
    first = agent.step(alert("A"), time=0).speech[0]
    agent.step(alert("B"), time=1)
    agent.step(ack(in_response_to={"@id": first.id}), time=2)
    assert [said["content"]["what"]["name"] for said in agent.step(time=1000).speech] == ["B"]


def test_a_late_reply_does_not_acknowledge_the_next_incident(agent):
    first = agent.step(alert(), time=0).speech[0]
    agent.step(alert(status="resolved"), time=1)
    assert heard(agent.step(alert(), time=2)) == [WARNING[1:]]
    assert heard(agent.step(ack(in_response_to={"@id": first.id}), time=1000)) == [
        URGENT[1:],
        ("Operator", "repair", "plain"),
    ]


@pytest.mark.parametrize(
    ("words", "still_open"),
    [("ack", []), ("I'm on it", []), ("ack DiskFull", ["Slow"]), ("I am not on it", ["DiskFull", "Slow"])],
)
def test_acknowledgments_in_words(agent, words, still_open):
    agent.step([alert(), alert("Slow")], time=0)
    agent.step({"@type": "speech_act", "speaker": "Operator", "utterance": words}, time=1)
    assert sorted(said["content"]["what"]["name"] for said in agent.step(time=1000).speech) == still_open


def test_a_wrong_name_is_pointed_out(agent):
    agent.step(alert())
    [reply] = agent.step(ack(content={"@type": "handling", "subject": "Disk"})).speech
    assert reply["utterance"] == "No open incident is called Disk."


def test_does_not_chase_trouble_that_is_easing_nor_warn_again_of_a_relapse(play):
    events = {0: [symptom()], 5: [symptom("easing")], 30: [symptom("active", 6, 5)]}
    assert play(events, 30) == [WARNING, (30, "Operator", "reminder", "urgent")]


def test_says_nothing_of_the_end_of_what_it_never_told(play):
    assert (
        play({0: [alert(severity="info")], 5: [alert(status="resolved"), alert("B", "resolved")]}, 10) == []
    )


def test_an_alert_that_grows_graver_is_announced_then(play):
    events = {0: [alert(severity="info")], 5: [alert(severity="error")]}
    assert play(events, 5) == [(5, *WARNING[1:])]


def test_alerts_differ_by_fingerprint_or_else_by_instance(agent):
    alerts = [alert(instance="a"), alert(instance="b"), alert(fingerprint="1"), alert(fingerprint="1")]
    assert len(agent.step(alerts).speech) == 3
    ended = agent.step([alert(status="resolved", instance="b"), alert(status="resolved", fingerprint="1")])
    assert sorted(said["utterance"] for said in ended.speech) == [
        "DiskFull is resolved.",
        "DiskFull on b is resolved.",
    ]


def test_alerts_that_read_alike_are_each_announced_and_each_followed_up(agent):
    both = [alert(fingerprint="1"), alert(fingerprint="2")]
    assert heard(agent.step(both, time=0)) == [WARNING[1:]] * 2
    agent.step(alert(fingerprint="2", status="resolved"), time=1)
    assert heard(agent.step(time=900)) == [URGENT[1:]]


def test_a_storm_is_told_gravest_first_and_nothing_is_lost(agent):
    names = [f"A{n}" for n in range(24)]
    first = agent.step([*map(alert, names), alert("Z", severity="critical")]).speech
    rest = [said for _ in range(3) for said in agent.step().speech]
    [urgent, digest] = sorted((said["utterance"] for said in first), reverse=True)
    assert (urgent, rest) == ("Please look now: Z is firing.", [])
    assert sorted(re.findall(r"A\d+", digest)) == sorted(names)
    ended = agent.step([alert(name, "resolved") for name in names]).speech
    ended += [said for _ in range(3) for said in agent.step().speech]
    assert [sorted(re.findall(r"A\d+", said["utterance"])) for said in ended] == [sorted(names)]


def test_an_open_incident_goes_on_after_a_restart(tmp_path):
    with Agent("oncall", tmp_path / "store") as agent:
        agent.step(alert(), time=0)
    with Agent("oncall", tmp_path / "store") as agent:
        assert heard(agent.step(alert(), time=900)) == [URGENT[1:]]


def test_the_sample_has_a_blip_and_an_outage():
    cycles = json_lines(oat("run", "oncall", "--format", "json").stdout)
    spoken = [(cycle["cycle"], said["type"]) for cycle in cycles for said in cycle["subordinates"]]
    assert spoken[:2] == [(331, "warning"), (343, "correction")]
    assert [kind for _, kind in spoken[2:5]] == ["warning", "reminder", "escalation"]
    assert [kind for _, kind in spoken[5:]] == ["reminder", "reminder", "all_clear", "all_clear"]
