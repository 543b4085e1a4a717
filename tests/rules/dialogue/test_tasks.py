"""Interruption and switching, in the library and in the shipped assistant."""

import pytest
from support import oat_json
from talker import Talker

from oat_asp import Agent

WORK = """
desired(tidy, neat). adds(sort, neat). duration(sort, 6).
desired(rescue, safe). adds(run, safe).
urgent(Reading) :- heard(Reading, _, _, _, rescue).
"""


def interrupted(talker, **weights):
    agent = talker("tasks", WORK + 'load("Operator", 10).', **weights)
    agent.hear("request", ":tidy")
    agent.wait(3)
    return agent, agent.hear("request", ":rescue")


def test_an_urgent_request_interrupts_and_the_switch_is_reported_a_cycle_later(talker):
    agent, said = interrupted(talker)
    assert said == [] and agent.deeds[-1] == "switch_task"
    assert {"interpretation", "interrupts"} <= set(agent.about(agent.decision.primary))
    assert agent.step() == ["I've switched tasks, to rescue."]
    report = agent.speech[-1][1]
    assert report["in_response_to"] == {"@id": "S5.sa"}
    assert agent.about(report) == ["news", "recent_action", "unanswered"]
    assert agent.wait(8) == ["Done: rescue.", "Done: tidy."]
    assert {each.type for each in agent.standing()} == {"known"}


def test_weights_alone_remove_the_switch(talker):
    agent, said = interrupted(talker, near=10, far=15)
    assert said == [] and agent.lifted("interrupts")
    assert agent.step()[0] == "I'll rescue."
    assert [words for words in agent.wait(10) if "Done" in words] == ["Done: tidy.", "Done: rescue."]
    assert "switch_task" not in agent.deeds


def test_a_request_that_comes_as_the_same_task_ends_is_still_carried_out(talker):
    agent = talker("tasks", WORK + "recurring(rescue).")
    agent.hear("request", ":rescue")
    agent.wait(3)
    assert agent.hear("request", ":rescue", speaker="Lead") == ["I'll rescue.", "Done: rescue."]
    assert agent.wait(6) == ["Done: rescue."] and agent.deeds.count("run") == 2
    assert not agent.standing()


def test_it_stays_with_its_task_between_a_subtask_and_the_next_step(talker):
    nested = "precondition(sort, lit). subtask(light). desired(light, lit). adds(flick, lit)."
    agent = talker("tasks", WORK + nested + "desired(wash, clean). adds(scrub, clean).")
    agent.hear("request", ":tidy")
    agent.hear("request", ":wash")
    done = [words for words in agent.wait(12, every=3) if "Done" in words]
    assert done == ["Done: tidy.", "Done: wash."] and "switch_task" not in agent.deeds


def test_a_deadline_that_draws_near_makes_it_switch(talker):
    agent = talker("tasks", WORK.replace("6", "100000") + "desired(post, sent). adds(mail, sent).")
    agent.hear("request", ":tidy")
    agent.wait(3)
    agent.hear("request", ":post", more='(:time_said :of .sa :seconds 3600 :words "in an hour")')
    agent.wait(4, every=600)
    assert "switch_task" not in agent.deeds
    agent.wait(11, every=100)
    assert "mail" in agent.deeds and not agent.standing("breach")


@pytest.mark.parametrize(
    "request_",
    [
        ':utterance "Prod is down, please fix it right now!")',
        ":type :request :content (:fix_bug :system :ProductionDB :severity :critical))",
        """:utterance "Help!") (:interpretation :of .sa1 :type :request :urgency :high
           :content (:fix_bug :system :ProductionDB))""",
    ],
)
def test_the_assistant_leaves_work_that_it_only_perceives_and_returns_to_it(request_):
    with Agent("assistant") as assistant:
        agent = Talker(assistant)
        work = "(:planning :agent :Self :task :Audit :status :in_progress)"
        assert agent.step(f"{work} (:speech_act (:as .sa1) :speaker :User {request_}") == []
        assert agent.step() == ["I've switched tasks, to fix the production database."]
        agent.wait(4, every=5)
        assert agent.decision.primary["step"] == "Audit"
        agent.step("(:planning :agent :Self :task :Audit :status :done)")
        assert not agent.standing("goal") and not agent.standing("planning")


def test_the_assistants_sample_reports_the_switch_in_response_to_the_request():
    cycles = oat_json("run", "assistant")
    (switch,) = [cycle for cycle in cycles if cycle["primary"]["@type"] == "switch_task"]
    assert switch["subordinates"] == []
    (report,) = cycles[switch["cycle"]]["subordinates"]
    assert report["type"] == "report" and report["content"]["event"]["@type"] == "task_switched"
    assert report["in_response_to"] == {"@id": f"S{switch['cycle']}.sa1"}
    assert not any(cycle["vetoes"] for cycle in cycles)


@pytest.mark.parametrize("shared", ["", 'shares_task(tidy, "Bob").'])
def test_one_speaker_hears_of_anothers_task_only_if_the_rules_share_it(talker, shared):
    agent = talker("tasks", WORK + shared)
    agent.hear("request", ":tidy")
    agent.wait(3)
    (answer,) = agent.hear("question", ":status", speaker="Bob")
    assert answer == ("Right now: tidy." if shared else "I'm working on something for someone else.")
    assert "Right now: tidy." in agent.hear("question", ":status")


def test_a_task_starts_at_its_start_time_and_not_before(talker):
    agent = talker("tasks", WORK)
    agent.hear("request", ":rescue", more='(:start_said :of .sa :seconds 600 :words "after 11pm")')
    assert agent.wait(5, every=100) == [] and agent.deeds == []
    assert agent.wait(6, every=100)[-1] == "Done: rescue." and not agent.standing("commitment")


def test_work_in_hand_stops_when_its_start_is_put_off(talker):
    agent = talker("tasks", WORK)
    agent.hear("request", ":tidy")
    agent.wait(3)
    agent.deeds.clear()
    agent.hear("request", ":tidy", more='(:start_said :of .sa :seconds 600 :words "after 11pm")')
    agent.wait(5, every=100)
    assert agent.deeds == [] and "Done: tidy." in agent.wait(8, every=100)
