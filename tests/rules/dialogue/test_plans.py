"""Planning, reconsideration and reports."""

import pytest

TEA = """
proposition(thirst). proposition(seen(fluent)). proposition(meeting).
goal(tea_for(Thirst), "Self", make_tea) :- thirst(Thirst).
holds(Fluent) :- seen(_, Fluent).
desired(make_tea, tea).
adds(fill, water).
adds(boil, hot).       precondition(boil, water).
adds(microwave, hot).  precondition(microwave, water).  step_cost(microwave, 2).
adds(brew, tea).       precondition(brew, (hot; leaves)).  deletes(brew, hot).
"""
LEAVES = "holds(leaves)."
REPORTED = TEA + 'audience(make_tea, "Operator"). load("Operator", 40) :- meeting(_).'
SHOPPING = """
subtask(shop). desired(shop, leaves).
adds(walk, in_town). adds(buy, leaves). precondition(buy, in_town).
"""


def test_planning_is_an_action_and_the_plan_is_perceived_next_cycle(talker):
    agent = talker("plans", TEA + LEAVES)
    agent.step("(:thirst)")
    assert agent.deeds == ["make_plan"] and not agent.standing("plan")
    agent.step()
    assert [each["action"] for each in agent.standing("plan_step")] == ["fill", "boil", "brew"]
    agent.wait(4)
    assert agent.deeds == ["make_plan", "fill", "boil", "brew"]
    assert {each.type for each in agent.standing()} == {"known"}


def test_luck_skips_a_step_without_replanning(talker):
    agent = talker("plans", TEA + LEAVES)
    for percepts in ("(:thirst)", "(:seen :fluent :water)", ""):
        agent.step(percepts)
    assert agent.deeds == ["make_plan", "boil", "brew"]


def test_a_setback_repeats_a_step_without_replanning(talker):
    agent = talker("plans", TEA + LEAVES + "finds(water, false, Sight) :- seen(Sight, spilt).")
    for percepts in ("(:thirst)", "", "(:seen :fluent :spilt)", ""):
        agent.step(percepts)
    assert agent.deeds == ["make_plan", "fill", "fill", "boil"]


def test_a_plan_that_would_no_longer_work_is_made_again(talker):
    agent = talker("plans", TEA + LEAVES)
    for percepts in ("(:thirst) (:seen :fluent :water)", "", ""):
        agent.step(percepts)
    assert agent.deeds == ["make_plan", "make_plan", "fill"]


def test_a_plan_gives_way_to_something_better_and_still_stands(talker):
    agent = talker("plans", TEA + LEAVES + 'candidate(go) :- meeting(_). effect(go, "Self", far, 90, due).')
    for percepts in ("(:thirst)", "", "(:meeting)", "", ""):
        agent.step(percepts)
    assert agent.deeds == ["make_plan", "fill", "go", "boil", "brew"]


def test_a_failed_effector_leads_to_another_plan_and_a_report(talker):
    agent = talker("plans/reports", REPORTED + LEAVES)
    agent.agent.add_effector("boil", lambda action: 1 / 0)
    said = agent.step("(:thirst)") + agent.wait(7)
    assert agent.deeds == ["make_plan", "fill", "boil", "make_plan", "microwave", "brew"]
    assert said.count("I tried to boil, and failed. I'll look for another way.") == 1
    assert said[-1] == "Done: make tea."


def test_a_step_that_never_has_its_effect_is_given_up(talker):
    agent = talker("plans/reports", REPORTED + LEAVES + "observable(water). duration(fill, 3).")
    said = agent.step("(:thirst)") + agent.wait(45)
    assert agent.deeds == ["make_plan", "fill", "carry_on", "carry_on"] * 9 + ["make_plan"]
    assert said[-1] == "I can't find a way to make tea."


@pytest.mark.parametrize(("worth", "tries"), [(5, 1), (10, 4), (40, 9)])
def test_a_task_of_more_worth_pays_for_more_tries(talker, worth, tries):
    agent = talker("plans", TEA + LEAVES + f'observable(water). task_worth(make_tea, "Self", {worth}, tea).')
    agent.step("(:thirst)")
    agent.wait(25)
    assert agent.deeds.count("fill") == tries


def test_a_step_that_slips_is_tried_until_another_way_is_shorter(talker):
    well = "adds(walk, at_well). adds(wind, up). precondition(wind, at_well). adds(draw, water)."
    agent = talker("plans", TEA + LEAVES + well + "precondition(draw, up). observable(water).")
    agent.step("(:thirst)")
    agent.wait(8)
    assert [deed for deed in agent.deeds if deed != "make_plan"] == ["fill", "fill", "fill", "walk", "wind"]


def test_a_step_that_works_after_a_slip_mends_its_record(talker):
    agent = talker("plans", TEA + LEAVES + "observable(water).")
    for percepts in ("(:thirst)", "", "", "", "(:seen :fluent :water)", "", ""):
        agent.step(percepts)
    assert agent.deeds == ["make_plan", "fill", "make_plan", "fill", "boil", "brew"]
    assert [(each["step"], each["percent"]) for each in agent.standing("step_record")] == [("fill", 60)]


def test_a_plan_of_200_steps_is_found_and_followed(talker):
    rules = "adds(go(N), at(N)) :- N = 1..200. precondition(go(N), at(N - 1)) :- N = 2..200."
    agent = talker(
        "plans", rules + 'proposition(order). goal(g(O), "Self", far) :- order(O). desired(far, at(200)).'
    )
    agent.step("(:order)")
    agent.wait(2)
    assert len(agent.standing("plan_step")) == 200 and agent.deeds == ["make_plan", "go", "go"]


def test_it_reports_subtask_steps_resuming_and_solved(talker):
    agent = talker("plans/reports", REPORTED + SHOPPING + "holds(hot).")
    assert agent.step("(:thirst)") + agent.wait(9) == [
        "To make tea, I first have to shop.",
        "Step 1 of 2 is done: walk.",
        "I managed to shop. Back to the earlier task: make tea.",
        "Done: make tea.",
    ]


def test_a_subtask_that_cannot_be_solved_fails_its_parent(talker):
    agent = talker("plans/reports", REPORTED + "holds(hot). subtask(shop). desired(shop, leaves).")
    assert agent.step("(:thirst)") + agent.wait(8) == [
        "To make tea, I first have to shop.",
        "I tried to shop, and failed. I'll look for another way.",
        "I can't find a way to make tea.",
    ]


@pytest.mark.parametrize(("near", "far", "reports"), [(50, 50, 1), (5, 90, 3), (90, 20, 0)])
def test_a_busy_hearer_is_told_only_what_the_weights_make_worthwhile(talker, near, far, reports):
    agent = talker("plans/reports", REPORTED + LEAVES, near=near, far=far)
    said = [words for n in range(6) for words in agent.step("(:meeting)" + "(:thirst)" * (n == 0))]
    news = ["Step 1 of 3 is done: fill.", "Step 2 of 3 is done: boil.", "Done: make tea."]
    assert said == news[3 - reports :]
    assert agent.wait(2) == ["Done: make tea."] * (reports == 0)


def test_what_cannot_be_solved_is_said_once_and_tried_again_when_things_change(talker):
    agent = talker("plans/reports", REPORTED)
    assert agent.step("(:thirst)") + agent.wait(4) == ["I can't find a way to make tea."]
    for _ in range(5):
        agent.step("(:seen :fluent :leaves)")
    assert agent.deeds == ["make_plan", "make_plan", "fill", "boil", "brew"]


@pytest.mark.parametrize(
    ("reply", "last"), [("accept", "Done: make tea."), ("decline", "I can't find a way to make tea.")]
)
def test_not_enough_knowledge_is_reported_and_becomes_a_question(talker, reply, last):
    agent = talker("plans/reports", REPORTED + "uncertain(leaves).")
    assert agent.step("(:thirst)") + agent.wait(4) == [
        "I don't know enough to make tea.",
        "Is it true that leaves?",
    ]
    assert agent.reply("answer", "(:answer :value :maybe)") == ["I need a yes or a no, when you have one."]
    agent.speech.pop()
    assert (agent.reply(reply) + agent.wait(5))[-1] == last


def test_a_plan_that_is_too_long_is_too_hard(talker):
    agent = talker("plans", TEA + LEAVES + "#const longest_plan = 2.")
    agent.step("(:thirst)")
    agent.wait(2)
    assert [each["status"] for each in agent.standing("plan")] == ["too_hard"]


def test_a_restart_between_planning_and_the_plan_loses_nothing(talker, tmp_path):
    deeds = []
    for percepts in ("(:thirst)", "", "", ""):
        agent = talker("plans", TEA + LEAVES, store=tmp_path / "tea.db")
        agent.step(percepts, after=len(deeds))
        agent.agent.close()
        deeds += agent.deeds
    assert deeds == ["make_plan", "fill", "boil", "brew"]
