import json
from decimal import Decimal

import pytest

from oat_asp.errors import Fault
from oat_asp.notation.inputs import situation_from_json
from oat_asp.notation.jsonform import from_json, load_json, proposition_from_json
from oat_asp.notation.parser import parse_value
from oat_asp.notation.times import read_time
from oat_asp.notation.values import Symbol, to_json

MARCH_14 = 1_710_374_400


def test_json_form():
    value = parse_value(
        '(:leak (:as .a :in .S1) :at :Dock :rate 0.1 :n 2 :see [:set .S1.b] :how (:drip :x "a b"))'
    )
    obj = {
        "@type": "leak",
        "@id": "S1.a",
        "at": "Dock",
        "rate": 0.1,
        "n": 2,
        "see": [{"@id": "S1.b"}],
        "how": {"@type": "drip", "x": "a b"},
    }
    assert json.dumps(to_json(value)) == json.dumps(obj)
    assert proposition_from_json(obj) == value


def test_truth_null_and_untyped_objects():
    obj = {"@type": "a", "@id": "f2", "on": True, "gone": None, "all": [None, False], "labels": {"x": 1}}
    assert from_json(obj) == parse_value("(:a (:as .f2) :on :true :all [:set :false] :labels (:object :x 1))")


def test_decoding_keeps_every_digit():
    assert load_json("0.12345678901234567890123") == Decimal("0.12345678901234567890123")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"@type": "a", "x": NaN}', "NaN is not a number"),
        ('{"@type": "a", "x": 1e999}', "smaller than 1e308"),
        ('{"@type": "a", "x": "\\u0000"}', "NUL"),
        ('{"@type": "a", "\\ud800": 1}', "lone surrogate"),
        ('{"@type": "a", "x": 1, "x": 2}', 'the key "x" is given twice'),
        ('{"@type": 3}', '"@type" must be a name in quotes, not a number'),
        ('[{"x": 1}]', 'needs an "@type"'),
        ("[3]", "not a number"),
        ("null", "expected an array of propositions, but found null"),
        ('{"time": 1, "propositons": []}', 'has "propositons", but neither'),
        ('{"time": true}', "a time is a number or a text"),
        ('[{"@type": "a"}', "not valid JSON: expecting ',' delimiter at the end"),
        pytest.param('{"@type": "a", "x": ' + "[" * 64 + "]" * 64 + "}", "nested more than 64", id="deep"),
        pytest.param("[" * 100_000, "nested more than 64", id="deeper"),
        pytest.param("9" * 5000, "at most 400 digits", id="long"),
    ],
)
def test_json_faults(text, cause):
    with pytest.raises(Fault) as caught:
        situation_from_json(load_json(text))
    assert cause in caught.value.cause


def test_a_python_object_that_contains_itself_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(Fault, match="nested"):
        from_json(loop)


def test_the_forms_of_a_json_situation():
    leak = {"@type": "leak"}
    assert (
        situation_from_json(leak)
        == situation_from_json([leak])
        == situation_from_json({"propositions": [leak]})
    )
    full = situation_from_json({"@id": "Night", "time": 5, "site": "Dock", "propositions": [leak]}, "f", 3)
    assert (full.name, full.time, full.roles, full.lines) == ("Night", 5, (("site", Symbol("Dock")),), (3,))
    assert situation_from_json([{"@type": "leak", "@id": "Day.a"}]).name == "Day"


@pytest.mark.parametrize(
    ("written", "seconds", "stamp"),
    [
        (Decimal("1.5"), 1.5, None),
        (" 90 ", 90, None),
        ("2024-03-14", MARCH_14, "2024-03-14T00:00:00"),
        ("2024-03-14 00:00:01.25", MARCH_14 + 1.25, "2024-03-14T00:00:01.250"),
        ("2024-03-14T01:00:00+01:00", MARCH_14, "2024-03-14T01:00:00+01:00"),
        ("2024-03-14 01:00 GMT+1", MARCH_14, "2024-03-14T01:00:00+01:00"),
        ("2024-03-14 00:00:00 UTC", MARCH_14, "2024-03-14T00:00:00Z"),
        ("Thu, 14 Mar 2024 00:00:00 GMT", MARCH_14, "2024-03-14T00:00:00Z"),
        ("14/03/2024", MARCH_14, "2024-03-14T00:00:00"),
        ("3/14/24 12:01 AM", MARCH_14 + 60, "2024-03-14T00:01:00"),
        ("01.03.2024", MARCH_14 - 13 * 86400, "2024-03-01T00:00:00"),
        ("2024/3/14", MARCH_14, "2024-03-14T00:00:00"),
        ("00:01:05.200", 65.2, "00:01:05.200"),
        ("1:30 pm", 48600, "13:30:00"),
    ],
)
def test_times(written, seconds, stamp):
    assert read_time(written) == (seconds, stamp)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("01/02/2024", "day or its month first"),
        ("March 14", "lacks its year"),
        ("2024-13-01", "cannot read"),
        ("2024-02-30", "cannot read"),
        ("25:00", "cannot read"),
        ("2024-03-14 10:00 +99:00", "cannot read"),
        ("", "cannot read"),
        ("2024-03-14 10:00 CST", "time zone CST is ambiguous"),
        (MARCH_14 * 200, "out of range"),
        (float("nan"), "out of range"),
        ("9999-12-31T23:59:59-10:00", "out of range"),
    ],
)
def test_time_faults(written, cause):
    with pytest.raises(Fault, match=cause):
        read_time(written)
