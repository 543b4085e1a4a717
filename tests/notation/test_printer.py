from decimal import Decimal

import pytest

from oat_asp.notation.parser import parse
from oat_asp.notation.printer import format_file, situation_to_text, to_text
from oat_asp.notation.safe import printable
from oat_asp.notation.situation import Situation
from oat_asp.notation.values import Proposition, Ref, Symbol


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (Proposition("level", (("bar", Decimal("2.50")),), "t", "S1"), "(:level (:as .t :in .S1) :bar 2.50)"),
        (Proposition("a b", (("", Ref("1)")),), "x.y"), '(:"a b" (:as ."x.y") :"" ."1)")'),
        (Symbol("café"), ":café"),
        (Decimal("1e-7"), "0.0000001"),
        (Decimal("1e300"), "1E+300"),
        ("\x1b[0m\u202e", r'"\u001b[0m\u202e"'),
    ],
)
def test_canonical_text(value, text):
    assert to_text(value) == text


def test_layout_does_not_depend_on_spacing():
    assert format_file("(:a(:in .S)\n\n(:as .x)\n:v   [:b (:c +1)])\n\n\n(:d)") == (
        "(:a (:as .x :in .S) :v (:b :c 1))\n(:d)\n"
    )


def test_a_wide_form_takes_a_line_for_each_role():
    words = "w" * 80
    assert format_file(f'(:a :x 1 :y (:b :z "{words}" :n 1234567))') == (
        f'(:a\n  :x 1\n  :y (:b\n    :z "{words}"\n    :n 1234567))\n'
    )


def test_comments_stay_by_their_roles():
    text = ";; top\n(:a ;; head\n:x 1 ;; one\n;; next\n:y 2) ;; end\n;; foot"
    assert (
        format_file(text) == ";; top\n(:a  ;; head\n  :x 1  ;; one\n  ;; next\n  :y 2)  ;; end\n\n;; foot\n"
    )


def test_formatting_checks_only_syntax():
    text = '(situation :timestamp "soon")\n(:a (:as .x) :about .nowhere)\n(:a (:as .x))\n'
    assert format_file(text) == text


@pytest.mark.parametrize(("time", "stamp"), [(1200.0, None), (0.5, None), (60.0, "1970-01-01T00:01:00")])
def test_a_printed_situation_keeps_its_time(time, stamp):
    leak = Proposition("leak", (), "a", "S1")
    (read,) = parse(situation_to_text(Situation((leak,), time, stamp, "S1")))
    assert (read.time, read.stamp, read.name, read.propositions) == (time, stamp, "S1", (leak,))


def test_printable_shows_what_would_steer_a_terminal():
    assert printable("a\x1b[2J\r\n\x9b\u202e\ud800") == r"a\u001b[2J\r\n\u009b\u202e\ud800"
    assert printable("naïve 日本 👩\u200d🔧") == "naïve 日本 👩\u200d🔧"
