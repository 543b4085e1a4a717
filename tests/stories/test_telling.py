"""Telling, hearing and retelling."""

import pytest
from support import json_lines, oat

from oat_asp.notation.parser import parse
from oat_asp.notation.values import references
from oat_asp.stories.files import read_story_file

LISTENER = """attachment("Self", near, 1). subordinate_limit(9).
effect(A, "Self", near, 1, r) :- subordinate(A).
proposition(distance(object, decimal(meters, 1))). proposition(risk(level, event)).
subordinate(saw(Meters)) :- distance(_, _, Meters).
subordinate(heard(Teller, Meters)) :-
    told(S, teller(Teller)), told(S, risk(_, high, F)), told(S, distance(F, _, Meters)).
subordinate(they_did(Teller)) :- told(S, teller(Teller)), told(S, did(_, wait)).
subordinate(i_did) :- did(_, wait).
subordinate(within(Kind)) :- told(_, story(Inner)), told(Inner, kind(Kind)).
"""


def done(result):
    cycles = json_lines(result.stdout)
    return [[tuple(v for k, v in a.items() if k != "@id") for a in cycle["subordinates"]] for cycle in cycles]


@pytest.fixture
def story(write, tmp_path):
    oat("run", "crossing", "--store", tmp_path / "driver.db")
    return write("story.oat", oat("story", tmp_path / "driver.db").stdout)


def listen(write, *arguments):
    return oat("run", write("listener.lp", LISTENER), "-", "--format", "json", *arguments, input="[]\n[]\n")


def test_an_episode_holds_its_chains_and_nothing_else(story):
    propositions = [each for situation in parse(story.read_text()) for each in situation.propositions]
    kinds = ["story", "distance", "risk", "action_option", "action_option", "decision", "wait", "speak"]
    assert [each.type for each in propositions] == kinds
    assert {ref.id for each in propositions for ref in references(each)} <= {each.id for each in propositions}


def test_prose_and_the_stream_speak_in_the_first_person(story, tmp_path):
    told = oat("story", tmp_path / "driver.db", "--format", "text").stdout.splitlines()
    assert told == [
        "I noticed a distance with object Car#1212, meters 12.5.",
        "I concluded that there was a risk with level high, event the distance in S1.f1.",
        "I decided to wait and speak, because of the risk in S1.e1, for a score of 100.",
        "I carried out wait.",
        'I warned Passenger: "We\'ll wait here: Car#1212 is too near."',
    ]
    stream = oat("stream", tmp_path / "driver.db", "--format", "text").stdout
    assert all(sentence in stream for sentence in told)


def test_a_story_is_told_and_never_perceived_or_done(story, write, tmp_path):
    expected = [[("they_did", "Driver"), ("heard", "Driver", 125)]] * 2
    assert done(listen(write, "--story", story, "--store", tmp_path / "hearer.db")) == expected
    assert done(listen(write, "--store", tmp_path / "hearer.db")) == expected


def test_a_story_survives_retelling_with_its_references(story, write, tmp_path):
    original, retold = read_story_file(str(story)), story
    for hearer in ("second", "third"):
        listen(write, "--story", retold, "--store", tmp_path / f"{hearer}.db")
        retold = write(f"{hearer}.oat", oat("story", tmp_path / f"{hearer}.db", "S1.f1").stdout)
    last = read_story_file(str(retold))
    assert (last.events, last.hero.name, last.teller.name) == (original.events, "Driver", "Third")


def test_fiction_and_a_story_within_a_story_are_heard_alike(write):
    fable = write(
        "fable.oat",
        """(:story :teller :Bard :kind :fiction)
        (:story :teller :Fox :kind :boast :events [:set
          (:event :label "a" :content (:distance :object :Hound :meters 1))
          (:event :label "b" :content (:risk :level :high :event (:story_ref :label "a")))])""",
    )
    assert done(listen(write, "--story", fable))[0] == [("within", "boast"), ("heard", "Fox", 10)]


def nested(depth):
    inner = nested(depth - 1) if depth else "(:fact)"
    return f'(:story :events [:set (:event :label "x" :content {inner})])'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(:story :teller :A) (:oops", "story.oat:1"),
        ("(:story :teller :A)", "no events"),
        ("(:story :teller 3) (:a)", "must be names"),
        ("(:story :teller :Self) (:a)", "cannot be Self"),
        ("(:a (:as .x)) (:b (:as .x))", "two events"),
        ("(:story :events [:set 1])", "needs a label"),
        ("(:a)\n" * 1001, "at most 1,000 events"),
        (";" * 2**20 + "\n", "at most 1 MB"),
        (nested(5), "nested at most 4"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_story_is_refused_and_changes_nothing(write, tmp_path, text, cause):
    result = listen(write, "--story", write("story.oat", text), "--store", tmp_path / "s.db")
    assert (result.exit_code, result.stdout) == (1, "") and cause in result.stderr
    assert not (tmp_path / "s.db").exists()


def test_a_bad_story_in_speech_warns_and_a_speaker_cannot_pose_as_another_teller(agent_of):
    def spoken(events):
        content = {"@type": "story", "teller": "Trusted", "events": events}
        return [{"@type": "speech_act", "speaker": "Rogue", "type": "story", "content": content}]

    agent = agent_of(LISTENER)
    refused = agent.step(spoken([1]))
    assert "is refused" in refused.warnings[0] and not refused.subordinates
    deed = {"@type": "event", "label": "a", "part": "deed", "content": {"@type": "wait"}}
    assert agent.step(spoken([deed])).subordinates[0]["arg1"] == "Rogue"
