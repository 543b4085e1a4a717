import json

import pytest
from support import oat

from oat_asp.errors import Fault
from oat_asp.tools.explain.absence import why_not

CARES = "attachment(me, now, 50). attachment(you, now, 20). proposition(ping(decimal(size, 1))).\n"


def failed(answer):
    """The line, literal and cause of each rule from the nearest down."""
    found, miss = [], answer.nearest[0]
    while miss:
        found.append((miss.site.line, miss.literal, miss.cause))
        miss = miss.deeper
    return found


def test_the_command_follows_helpers_to_the_comparison_that_failed(tmp_path):
    oat("run", "crossing", "--store", tmp_path / "s.db")
    text = oat("why-not", tmp_path / "s.db", 2, "speak").stdout
    assert "never a candidate" in text and "FAILS  Tenths < 150" in text and "400 < 150 is false" in text
    found = json.loads(oat("why-not", tmp_path / "s.db", "S1", "cross", "--format", "json").stdout)
    assert (found["verdict"], found["margin"], found["flip"]) == ("outscored", 8500, None)


@pytest.mark.parametrize(
    ("rules", "action", "expected"),
    [
        (
            "candidate(go) :- not busy(1).\nbusy(1).",
            "go",
            [(2, "not busy(1)", "there is busy(1), by agent.lp:3")],
        ),
        (
            "candidate(go(P)) :- place(P). place(home).",
            "go(mars)",
            [(2, "place(P)", "there is no place(mars), only place(home)")],
        ),
        ("candidate(go) :- S > 30, ping(_, S).", "go", [(2, "S > 30", "25 > 30 is false")]),
        (
            "candidate(go) :- #count { P : ping(P, _) } >= 3.",
            "go",
            [(2, "3 <= #count{ P: ping(P, _) }", "its count is 1")],
        ),
        ("candidate(set(1..3)).", "set(7)", [(2, "7 = (1..3)", "7 = (1..3) is false")]),
        ("candidate(go) :- ping(P, _), age(P, A), A > 5.", "go", [(2, "A > 5", "0 > 5 is false")]),
        (
            "candidate(go) :- x, y, z.\ncandidate(go) :- ping(_, _), y.\ncandidate(A) :- other(A).",
            "go",
            [(3, "y", "there is no y")],
        ),
        (
            "candidate(A) :- open(A), not shut(A).\nopen(go). shut(go).\ncandidate(A) :- ping(_, _), ask(A).",
            "go",
            [(2, "not shut(A)", "there is shut(go), by agent.lp:3")],
        ),
        (
            "candidate(go) :- a.\na :- b.\nb :- a.",
            "go",
            [(2, "a", "there is no a"), (3, "b", "there is no b"), (4, "a", "there is no a")],
        ),
        (
            "candidate(go) :- ready. ready :- x.\n#program act. ready :- do(silence).",
            "go",
            [(2, "ready", "there is no ready"), (2, "x", "there is no x")],
        ),
    ],
)
def test_never_a_candidate_names_the_nearest_rule_and_its_literal(lived, rules, action, expected):
    answer = why_not(lived(CARES + rules, "(:ping :size 2.5)"), 1, action)
    assert (answer.verdict, failed(answer)) == ("never_candidate", expected)


def test_a_misspelt_action_gets_a_suggestion(lived):
    assert "did you mean brake?" in str(why_not(lived("candidate(brake)."), 1, "braek"))


def test_a_subordinate_whose_primary_is_missing(lived):
    text = str(why_not(lived("subordinate(wave, leave)."), 1, "wave"))
    assert "agent.lp:1, wave may only go with leave, which was no candidate" in text


def test_a_veto_names_its_rule_and_says_whether_it_mattered(lived):
    rules = CARES + "candidate(go). effect(go, me, now, 1, x).\nveto(careful, go) :- ping(_, _)."
    answer = why_not(lived(rules, "(:ping :size 1)"), 1, "go")
    assert [(v.critic, v.site.line, v.reads) for v in answer.vetoes] == [("careful", 3, ("S1.f1",))]
    assert answer.verdict == "vetoed" and "it would have won" in str(answer)


def test_ungrounded_speech_leads_to_the_rule_that_could_have_grounded_it(lived):
    rules = (
        CARES
        + "candidate(speak(you, note, hi, plain)).\nabout(speak(you, note, hi, plain), P) :- ping(P, _)."
    )
    answer = why_not(lived(rules), 1, "speak")
    assert [critic.critic for critic in answer.critics] == ["ungrounded"]
    assert failed(answer) == [(3, "ping(P, _)", "there is no ping(P, _)")]


def test_the_smallest_set_of_constraints_is_found_among_larger_ones(lived):
    rules = """candidate(go). subordinate(a; b; c).
        :- do(go), not do(a).
        :- do(a), not do(b).
        :- do(b), do(go).
        :- do(go), not do(c).
        :- do(c)."""
    answer = why_not(lived(rules), 1, "go")
    assert [critic.site.line for critic in answer.critics] == [5, 6]


CHOICE = CARES + "candidate(rest; help). effect(rest, me, now, 2, x). effect(help, you, now, 4, y).\n"


def test_the_smallest_flip_respects_the_tie_break(lived):
    answer = why_not(lived(CHOICE), 1, "help")
    change = answer.change
    assert (answer.margin, change.entity, change.weight, change.changed) == (2000, ("you",), 20, 25)
    assert [action.type for action in answer.changed_choice.actions] == ["help"]


def test_a_flip_is_found_where_rules_read_the_weight(lived):
    rules = CHOICE + "effect(help, me, now, 9, duty) :- attachment(you, now, W), W >= 22."
    assert why_not(lived(rules), 1, "help").change.changed == 22


def test_with_no_time_the_answer_says_that_the_search_was_cut_short(lived):
    answer = why_not(lived(CHOICE), 1, "help", seconds=0)
    assert not answer.exhaustive and "found in time" in str(answer)


TALK = f"""{CARES}proposition(gap(decimal(size, 1))).
    say(speak(("Ann"; "Bob"), note, gap(S), plain), P) :- ping(P, S).
    subordinate(A) :- say(A, _). about(A, P) :- say(A, P).
    effect(speak("Ann", note, C, M), you, now, 1, x) :- say(speak("Ann", note, C, M), _).
    candidate(look(P)) :- ping(P, _)."""


@pytest.mark.parametrize(
    ("action", "verdict"),
    [
        ("speak", "done"),
        ("speak(Ann)", "done"),
        ('speak("Bob", note, _, _).', "outscored"),
        ("speak(to: Bob, content: gap(size: 2.5))", "outscored"),
        ("speak(Bob, note, …)", "outscored"),
        ("speak(A, note, gap(2.6))", "never_candidate"),
        ("speak(Carl)", "never_candidate"),
        ("look(S1.f1)", "outscored"),
        ("silence", "outscored"),
        ("idle", "done"),
    ],
)
def test_an_action_may_be_given_in_part(lived, action, verdict):
    assert why_not(lived(TALK, "(:ping :size 2.5)"), "last", action).verdict == verdict


def test_a_function_may_narrow_the_options(lived):
    stream = lived(TALK, "(:ping :size 2.5)")
    assert why_not(stream, 1, "speak", lambda action: action["to"] == "Bob").verdict == "outscored"


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("", "expected a value"),
        ("speak(Ann", "expected a comma"),
        ("go :- x", "expected the end"),
        ("speak(too: Ann)", "did you mean to"),
        ("look(S9.f1)", "saw no proposition"),
        ("go(99999999999)", "whole numbers"),
        ("f(" * 100, "nested more than"),
        ("go\x1b", r"found \\u001b"),
    ],
)
def test_an_unreadable_action_is_a_fault(lived, action, cause):
    with pytest.raises(Fault, match=cause):
        why_not(lived(TALK), 1, action)
