from decimal import Decimal

import pytest

from oat_asp.errors import Fault
from oat_asp.notation.limits import MAX_FORM_TOKENS
from oat_asp.notation.parser import parse, parse_value
from oat_asp.notation.values import MAX_DEPTH, Proposition, Ref, SetOf, Symbol


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (":Pump#7", Symbol("Pump#7")),
        (":set", Symbol("set")),
        (":settled", Symbol("settled")),
        (':"two words"', Symbol("two words")),
        (r'"a \"b\" ;; c\n\u00e9"', 'a "b" ;; c\né'),
        ("-3", -3),
        ("0.1", Decimal("0.1")),
        ("2e3", Decimal(2000)),
        (".t1", Ref("t1")),
        (".Night.t1", Ref("Night.t1")),
        ("[:set]", SetOf(())),
        ("[:set .a 1 [:set :b]]", SetOf((Ref("a"), 1, SetOf((Symbol("b"),))))),
        ("(:leak)", Proposition("leak")),
        ("[:manual (:of .p :by :Maker)]", Proposition("manual", (("of", Ref("p")), ("by", Symbol("Maker"))))),
        ("(:leak (:as .a :in .S))", Proposition("leak", (), "a", "S")),
        ("(:leak (:in .S) (:as .a))", Proposition("leak", (), "a", "S")),
        ("(:put :in .box)", Proposition("put", (("in", Ref("box")),))),
        ("(:fix ;; now\n :what (:leak))", Proposition("fix", (("what", Proposition("leak")),))),
    ],
)
def test_values(text, value):
    parsed = parse_value(text)
    assert (parsed, type(parsed)) == (value, type(value))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (";; nothing\n", []),
        ("(:a) (:b)", [(None, "ab")]),
        ("(:a (:in .X)) (:b) (:c (:in .Y))", [("X", "ab"), ("Y", "c")]),
        ("(:a) (:b (:in .X))", [(None, "a"), ("X", "b")]),
        ("(situation) (situation) (:a)", [(None, ""), (None, "a")]),
        ("(situation) (:a (:in .X))", [("X", "a")]),
        ("(situation (:as .X)) (situation (:as .Y)) (:a (:in .X)) (:b (:in .Y))", [("X", "a"), ("Y", "b")]),
        ("(:a (:in .X)) (:b (:in .Y)) (:c (:in .X)) (:d)", [("X", "acd"), ("Y", "b")]),
        ("(:a (:in .X)) (situation (:as .X))", [("X", "a")]),
        ("(situation (:as .X)) (:a) (situation (:as .X)) (:b (:in .X))", [("X", "a"), ("X", "b")]),
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_grouping(text, expected, gap):
    situations = parse(text.replace(") (", f"){gap}("))
    assert [(each.name, "".join(p.type for p in each.propositions)) for each in situations] == expected


def test_a_situation_keeps_its_time_roles_and_lines():
    text = (
        '\ufeff;; log\r\n(situation (:as .Night) :site :Dock\r\n :timestamp "01:00:02.5")\r\n(:leak (:as .a))'
    )
    (night,) = parse(text, "log.oat")
    assert (night.time, night.stamp, night.roles[0]) == (3602.5, "01:00:02.500", ("site", Symbol("Dock")))
    assert (night.file, night.line, night.lines) == ("log.oat", 2, (4,))
    assert night.propositions[0].id == "Night.a"


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("(:a)\n(:b :x 1", 2, "this '(' is never closed"),
        ("(:a :x 1\n(:b)", 2, "is the '(' on line 1 left open?"),
        ("(:a\n(:b :x 1))", 2, "expected a role"),
        ("(:a))", 1, "this ')' closes nothing"),
        ("(:a :x [:set 1)", 1, "needs a ']'"),
        ("(:a :x)", 1, "the role :x has no value"),
        ("(:a :x 1 2)", 1, "several values go in [:set ...]"),
        ("(:a :x 1\n :x 2)", 2, "the role :x is given twice"),
        ("()", 1, "expected a type"),
        (":a", 1, "expected '(' to start a proposition"),
        ("(leak)", 1, "leak is a bare word; write :leak"),
        ("(situations)", 1, "situations is a bare word"),
        ("(:a :x\n(situation))", 2, "a situation cannot stand inside another form"),
        ('(:a :x "open)\n(:b :x "shut")', 1, 'has no closing "'),
        ("(:a :x “b”)", 1, "straight double quotes"),
        (r'(:a :x "C:\data")', 1, "unknown escape"),
        (r'(:a :x "\u0000")', 1, "NUL"),
        (r'(:a :x "\ud800")', 1, "lone surrogate"),
        ("(:a :x 12m)", 1, "12m is not a number"),
        ("(:a :x .5)", 1, "like 12 or 0.5"),
        ("(:a :x 1e999999999999999999999)", 1, "smaller than 1e308"),
        ("(:a :x 1, :y 2)", 1, "not commas"),
        ("(:a :x.y)", 1, ':"x.y"'),
        ("% note", 1, "a comment starts with ;;"),
        ("(:a (:as :f))", 1, ":as takes a name that starts with a dot"),
        ("(:a (:as .S.f))", 1, "(:as .f :in .S)"),
        ("(:a (:as .f :x 1))", 1, "a header holds only :as and :in"),
        ("(:a (:as .f) (:as .g))", 1, ":as is given twice"),
        ('\n(situation :timestamp "soon")', 2, 'cannot read "soon" as a time'),
        ("(:a :x \x1b[2J)", 1, "\\u001b"),
        pytest.param("(:a :x " * 100_000, 1, "nested more than 64 deep", id="deep"),
        pytest.param("(:a)\n" * 100_001, 100_001, "more than 100,000 propositions", id="many"),
        pytest.param("(:a :x [:set" + " 1" * MAX_FORM_TOKENS, 1, "more than 50,000 tokens", id="long"),
    ],
)
def test_faults_give_file_line_and_cause(text, line, cause):
    with pytest.raises(Fault) as caught:
        parse(text, "in.oat")
    assert str(caught.value).startswith(f"in.oat:{line}: ")
    assert cause in caught.value.cause


def test_the_depth_limit_is_exact():
    def nested(depth):
        return "(:a :x " * (depth - 1) + "(:a)" + ")" * (depth - 1)

    assert parse_value(nested(MAX_DEPTH)).type == "a"
    with pytest.raises(Fault, match="nested"):
        parse_value(nested(MAX_DEPTH + 1))


@pytest.mark.parametrize("text", ["", "1 2"])
def test_parse_value_wants_exactly_one(text):
    with pytest.raises(Fault, match="expected one value"):
        parse_value(text)
