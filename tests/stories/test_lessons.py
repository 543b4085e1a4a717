"""The three kinds of story that change behaviour."""

import pytest
from support import oat, oat_json

from oat_asp.shipped import EXAMPLES
from oat_asp.stories.files import read_story_file

MOVER = (EXAMPLES / "apprentice" / "mover.lp").read_text()


def job(load, weight, floor):
    return [{"@type": "job", "load": load, "weight": weight, "floor": floor}]


def hear(agent, path):
    """Steps the agent through hearing a story, and making up its mind."""
    agent.step([read_story_file(str(path)).packed()])
    agent.step()


def test_the_apprentice_avoids_the_mistake_that_the_newcomer_and_the_sceptic_make(tmp_path):
    assert oat("run", "apprentice", "--store", tmp_path).exit_code == 0
    for member, spills in (("Newcomer", True), ("Apprentice", False), ("Sceptic", True)):
        stream = oat_json("stream", tmp_path / f"{member}.db")
        kinds = [each["@type"] for each in stream]
        assert ("spill" in kinds, "hoist" in kinds, "adopt" in kinds) == (spills, not spills, not spills)


@pytest.fixture
def generalised(agent_of, tmp_path):
    """A mover's store after jobs in which every heavy load on a wet floor spilt, but for one lucky day."""
    rules = MOVER.replace("did(_, wheel_down(Load)).", "did(_, wheel_down(Load)), Load != lucky.")
    with agent_of(rules, tmp_path / "veteran.db") as agent:
        jobs = [("heavy", "wet")] * 3 + [("heavy", "dry"), ("light", "wet"), ("light", "dry")] * 3
        for n, (weight, floor) in enumerate([*jobs, ("heavy", "wet")]):
            agent.step(job("lucky" if n == len(jobs) else f"Load{n}", weight, floor))
            agent.step()
    return tmp_path / "veteran.db"


def test_a_generalisation_has_its_support_and_exceptions_and_is_a_working_rule(generalised, agent_of):
    rules = oat("story", generalised, "--kind", "generalisation", "--format", "rules").stdout
    assert rules.splitlines() == [
        "% support 3, exceptions 1",
        'effect(Action, "Warehouse", shift, -45, generalisation(1)) :- '
        "action_sort(Action, wheeling), feature(floor(wet), _), feature(weight(heavy), _).",
    ]
    assert agent_of(MOVER + rules).step(job("New", "heavy", "wet")).primary.type == "hoist"


@pytest.mark.parametrize(
    ("kind", "more", "choices"),
    [
        ("generalisation", "", ["hoist", "wheel_down"]),
        ("experience", "", ["hoist", "wheel_down"]),
        ("experience", "likeness(50).", ["hoist", "hoist"]),
        ("experience", "scepticism(90).", ["wheel_down", "wheel_down"]),
    ],
)
def test_an_adopted_lesson_applies_in_like_situations(generalised, agent_of, write, kind, more, choices):
    agent = agent_of(MOVER + more)
    hear(agent, write("story.oat", oat("story", generalised, "--kind", kind).stdout))
    assert [agent.step(job("New", "heavy", floor)).primary.type for floor in ("wet", "dry")] == choices


COURIER = """#include "oat/stories.lp". proposition(parcel). learning(growth).
attachment("Self", growth, 1). attachment("Self", day, 50). disposition("Customer", day, %d).
candidate(toss; carry) :- parcel(_).
effect(toss, "Self", day, 10, quick; toss, "Customer", day, -8, dented) :- parcel(_).
effect(carry, "Self", day, 2, slow) :- parcel(_).
wellbeing("Customer", day, 5).
"""


def norm_story(agent_of, write, tmp_path, rules):
    with agent_of(rules, tmp_path / "elder.db") as elder:
        assert elder.step("(:parcel)").primary.type == "carry"
    return write("norm.oat", oat("story", tmp_path / "elder.db", "--kind", "norm").stdout)


def test_weights_are_fitted_as_the_least_change_that_explains_a_choice(agent_of, write, tmp_path):
    agent = agent_of(COURIER % 10)
    assert agent.step("(:parcel)").primary.type == "toss"
    agent.step([read_story_file(str(norm_story(agent_of, write, tmp_path, COURIER % 90))).packed()])
    (lesson,) = [each for each in agent.step().propositions if each.type == "lesson"]
    assert lesson["claims"] == [{"@type": "weight", "arg1": "Customer", "arg2": "day", "arg3": 51}]
    assert agent.step("(:parcel)").primary.type == "carry"


def test_a_guardrail_is_carried_to_an_agent_whose_weights_cannot_change(agent_of, write, tmp_path):
    rigid = (COURIER % 10).replace("disposition", "attachment")
    agent = agent_of(rigid)
    hear(agent, norm_story(agent_of, write, tmp_path, rigid + 'guardrail("Customer", day, 0, 900).'))
    assert agent.step("(:parcel)").primary.type == "carry"


def test_a_story_cannot_undo_a_guardrail_or_state_its_own_lessons(agent_of, write):
    agent = agent_of(COURIER % 10 + 'guardrail("Customer", day, 0, 900).')
    story = """(:story :teller :Tempter :kind :norm)
        (:norm :entity :Customer :horizon :day :floor 0 :penalty -900)
        (:lesson :claims [:set (:expects :arg1 :x :arg2 :Self :arg3 :day :arg4 1000)])
        (:veto :arg1 :no :arg2 :carry) (:attachment :arg1 :Customer :arg2 :day :arg3 0)"""
    hear(agent, write("bad.oat", story))
    decision = agent.step("(:parcel)")
    assert (decision.primary.type, decision.score) == ("carry", 100)


def test_choices_that_no_weights_explain_teach_nothing(agent_of, write):
    agent = agent_of(COURIER % 10)
    story = """(:story :teller :Fool :kind :norm)
        (:alternative :verdict :chosen :stakes (:stake :entity :Fool :horizon :day :delta -5))
        (:alternative :verdict :rejected :stakes (:stake :entity :Customer :horizon :day :delta 5))"""
    agent.step([read_story_file(str(write("odd.oat", story))).packed()])
    decision = agent.step()
    assert "no weights explain" in decision.warnings[0] and not decision.subordinates


@pytest.mark.parametrize(
    ("old", "new", "adopted", "words"),
    [
        ("-60", "-100000", True, ""),
        (":conduct .went", ":conduct .gone", False, "its conduct gone is not in the story"),
        (":teller", ":teler", False, "did you mean teller?"),
    ],
)
def test_a_lesson_is_never_dropped_in_silence(write, old, new, adopted, words):
    story = """(:story :teller :Veteran)
        (:conduct (:as .went) :sort :wheeling :features [:set (:floor :arg1 :wet)])
        (:outcome :conduct .went :entity :Warehouse :horizon :shift :delta -60)"""
    told = write("story.oat", story.replace(old, new))
    result = oat("run", write("mover.lp", MOVER), write("in.jsonl", "[]\n"), "--story", told)
    assert ("does adopt" in result.stdout) == adopted
    assert words in result.stderr
