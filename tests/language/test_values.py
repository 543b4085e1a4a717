"""A value is heard whole, or asked about."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from attrs import evolve

from oat_asp.language.heard import Spoken
from oat_asp.language.replies import Listener
from oat_asp.language.utterance import Utterance
from oat_asp.language.words import PatternRole, Words
from oat_asp.notation.parser import parse_value
from oat_asp.notation.printer import to_text
from tests.language.listening import NOW, rules

TYPES = {
    "drain": {"node": PatternRole()},
    "refund": {"sum": PatternRole("number", required=True)},
    "post": {"to": PatternRole("text")},
    "fly": {"port": PatternRole()},
    "opening_hours": {},
    "find": {"size": PatternRole()},
    "note": {},
    "mute": {"seconds": PatternRole("number", required=True)},
}
PATTERNS = """
drain as request: drain {node}
refund: refund {sum}
post: post it to {to}
fly: fly to {port}
opening_hours: hours
find: {size} shop
note: note that ...
mute as request: mute {seconds:duration}
port=oslo: oslo
port=lima: lima
size=big: big
"""


@pytest.fixture
def listener(tmp_path):
    (tmp_path / "desk.words").write_text(PATTERNS)
    return Listener(Words.read(tmp_path, types=TYPES), rules(), NOW)


def heard(listener, text, question=None):
    spoken = [Spoken("S1.a1", 1, "question", parse_value(question), "Well?")] if question else []
    return evolve(listener, spoken=spoken).hear(Utterance.read(text))


def shown(acts):
    return [act.doubt.problem if act.doubt else to_text(act.content) for act in acts]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("drain n-1, n-2 and n-3", ["(:drain :node :n-1)", "(:drain :node :n-2)", "(:drain :node :n-3)"]),
        ("fly to oslo and lima", ["(:fly :port :oslo)", "(:fly :port :lima)"]),
        ("drain Now TV", ["(:drain :node :now_tv)"]),
        ("drain a/b", ['(:drain :node "a/b")']),
        ("drain 12.50", ['(:drain :node "12.50")']),
        ("drain web slowly", ["unconfirmed"]),
        ("drain 0042", ['(:drain :node "0042")']),
        ('drain "East - Edge"', ['(:drain :node "East - Edge")']),
        ("drain East - Edge", ["unconfirmed"]),
        ("drain Marks and Spencer", ["unconfirmed"]),
        ("post it to 4 Oak Ave., Flat C, Leeds", ['(:post :to "4 Oak Ave., Flat C, Leeds")']),
        ("post it to the depot, unless it is shut", ["condition"]),
        ("refund three hundred and twelve", ["(:refund :sum 312)"]),
        ("refund 1.5 million", ["(:refund :sum 1500000)"]),
        ("refund 3 400", ["unconfirmed"]),
        ("refund 2 dozen", ["unconfirmed"]),
        ("can I have the hours of the shop", ["(:opening_hours)"]),
        ("note that anything at all may follow, or not", ["(:note)"]),
    ],
)
def test_a_value_in_a_request(listener, text, expected):
    assert shown(heard(listener, text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("lima please", "(:answer :value :lima)"),
        ("no", "missing_value"),
        ("narnia", "missing_value"),
        ("anywhere except oslo", "missing_value"),
    ],
)
def test_an_answer_for_a_role_with_listed_values(listener, text, expected):
    assert shown(heard(listener, text, "(:query :property :port)")) == [expected]


def test_a_stall_is_no_answer_and_none_is_a_word(listener):
    (act,) = heard(listener, "hmm, I'll have to ask Kim", "(:query :property :budget)")
    assert (act.in_response_to, act.doubt) == (None, None)
    assert shown(heard(listener, "none", "(:query :property :budget)")) == ['(:answer :value "none")']


@pytest.mark.parametrize(("role", "seconds"), [("deadline", 7 * 3600), ("count", None)])
def test_the_content_of_a_question_decides_whether_a_number_is_an_hour(listener, role, seconds):
    (act,) = heard(listener, "17", f"(:query :property :{role})")
    assert (act.time and act.time.seconds) == seconds


@pytest.mark.parametrize(
    ("text", "values", "time"),
    [
        ("actually, make it Friday", {}, "Friday"),
        ("no, lima", {"port": "lima"}, None),
        ("sorry, I meant 40", {"sum": "40"}, None),
    ],
)
def test_a_correction(listener, text, values, time):
    (act,) = heard(listener, text)
    assert act.type == "correction"
    assert (
        {role: to_text(value).lstrip(":") for role, value in act.values},
        act.time and act.time.words,
    ) == (values, time)


@pytest.mark.parametrize(
    ("text", "start", "due"),
    [
        ("drain n-1 after 11pm", 13, None),
        ("drain n-1, not before noon", 2, None),
        ("drain n-1 at 3pm", 5, None),
        ("drain n-1 tomorrow", 14, 38),
        ("drain n-1 after 1pm and by 4pm", 3, 6),
        ("drain n-1 between 1pm and 4pm", 3, 6),
        ("drain n-1 by 4pm", None, 6),
    ],
)
def test_a_start_is_no_deadline(listener, text, start, due):
    (act,) = heard(listener, text)
    hours = [time and round(time.seconds / 3600) for time in (act.start, act.time)]
    assert (hours, act.doubt) == ([start, due], None)


@pytest.mark.parametrize(
    ("words", "hours"),
    [("by 5 pm UTC", 8), ("by 5 pm New York time", 12), ("by 9 am tomorrow", 22), ("within 24 hours", 24)],
)
def test_zones_and_a_change_of_clocks_count(listener, words, hours):
    before_summer_time = datetime(2027, 3, 27, 10, tzinfo=ZoneInfo("Europe/Berlin"))
    (act,) = heard(evolve(listener, now=before_summer_time), f"drain n-1 {words}")
    assert act.time.seconds == hours * 3600


@pytest.mark.parametrize(
    ("words", "hours"),
    [
        ("until tomorrow", 14),
        ("till tomorrow morning", 20),
        ("until 5 pm tomorrow", 31),
        ("until the end of the day", 14),
        ("until the end of day tomorrow", 38),
        ("until eod tomorrow", 38),
        ("until close of business Friday", 62),
        ("until eow", 110),
        ("until October 1", 6758),
    ],
)
def test_what_lasts_until_a_day_stops_as_it_begins(listener, words, hours):
    (act,) = heard(listener, f"mute {words}")
    assert (round(act.content["seconds"] / 3600), act.leftover) == (hours, "")
