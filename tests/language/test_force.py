import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oat_asp.errors import Fault
from oat_asp.language.force import FORCES
from oat_asp.language.tokens import MAX_CHARACTERS
from oat_asp.language.utterance import Utterance

DEVELOPMENT = Path(__file__).parents[2] / "bench" / "utterances" / "development.jsonl"


def force(text):
    findings = Utterance.read(text).findings
    return findings[0].force if findings else "assertion"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Could you get this done by Monday?", "request"),
        ("Is it done?", "question"),
        ("Sorry to interrupt, but the lift has stopped", "assertion"),
        ("Sorry to interrupt", "apology"),
        ("I should like a word with the chef", "request"),
        ("Your next job is the fence", "request"),
        ("Time to water the ferns", "request"),
        ("ya", "accept"),
        ("see ya", "farewell"),
        ("It is done.", "assertion"),
        ("It is done?", "question"),
        ("Can you tell me where it is?", "question"),
        ("I was wondering if you could water the ferns", "request"),
        ("I was wondering if it rained", "question"),
        ("Build the index", "request"),
        ("Build failed", "assertion"),
        ("I can't find it", "assertion"),
        ("I can't make it", "decline"),
        ("I can't thank you enough", "thanks"),
        ("Thanks to the cache it is fast", "assertion"),
        ("I'd love to", "accept"),
        ("I'd love to, but I'm away", "decline"),
        ("How are you?", "greeting"),
        ("I'll also need the figures by Friday", "request"),
        ("ill send it tonight", "promise"),
        ("he is ill today", "assertion"),
        ("were sorry for the wait", "apology"),
        ("were you there", "question"),
        ("Never mind", "withdraw"),
        ("How about Tuesday instead?", "counter"),
        ("I can't do it after all", "revoke"),
    ],
)
def test_force_is_found_without_knowing_the_content(text, expected):
    assert force(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "COULD YOU FROB THE WIDGET",
        "could u frob the widget pls",
        "Couldn’t you frob the widget?!",
        "Hi Sam! Sorry to bother you. It's been odd all day, so could you frob the widget? Thanks a lot.",
        "Frob the widget. It has been odd all day.",
    ],
)
def test_case_politeness_and_place_do_not_matter(text):
    assert force(text) == "request"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fix it", "normal"),
        ("Fix it right away", "high"),
        ("URGENT: fix it", "high"),
        ("Fix it now!", "high"),
        ("Now that you are here, fix it", "normal"),
        ("Fix it, it's not urgent", "low"),
        ("Fix it when you get a chance", "low"),
    ],
)
def test_urgency(text, expected):
    assert Utterance.read(text).urgency == expected


def test_the_development_set_stays_understood():
    rows = [json.loads(line) for line in DEVELOPMENT.read_text(encoding="utf-8").splitlines()]
    missed = [row for row in rows if force(row["text"]) != row["force"]]
    assert len(missed) <= len(rows) // 100, missed


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a" * (MAX_CHARACTERS + 1), "longer than the limit of 2,000 characters"),
        ("fix \x1b[2J it", "control character U\\+001B"),
        ("caf\udce9", "not valid UTF-8"),
    ],
)
def test_what_nobody_could_have_said_is_refused(text, cause):
    with pytest.raises(Fault, match=cause):
        Utterance.read(text)


CUE_WORDS = "i you will not can so please no yes , . ? by 5 it's thanks but at half an hour"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.text(st.characters(exclude_categories=("Cc", "Cs"), exclude_characters="\ufffd"), max_size=30)
    | st.lists(st.sampled_from(CUE_WORDS.split())).map(" ".join)
)
def test_any_text_has_a_force(text):
    assert force(text) in FORCES
