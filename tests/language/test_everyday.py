"""Everyday lines that must not be taken for more than they say."""

import pytest
from support import oat

TO_THE_PLAN = ["migrate the database", "an hour", "yes"]


def chat(agent, *lines):
    return oat("chat", agent, input="\n".join([*lines, "/quit"])).stdout.splitlines()


def moves(*lines):
    said = chat("team", *lines)
    return [
        line.partition(" (")[2].partition(")")[0] for line in said if line.startswith("Operator to Lead (")
    ]


@pytest.mark.parametrize(
    "line", ["yeah I'm not sure", "hold off", "1 question before I approve: is it safe?"]
)
def test_a_hesitant_line_leaves_the_gate_waiting(line):
    assert moves(*TO_THE_PLAN, line) == ["commission", "answer", "approve"]


@pytest.mark.parametrize(
    ("answer", "move"), [("1", "refine"), ("2", "reject"), ("the latter", "reject"), ("3", None)]
)
def test_an_answer_picks_among_the_moves_that_were_asked_about(answer, move):
    assert moves(*TO_THE_PLAN, "no", answer)[3:] == [move] * bool(move)


def test_a_condition_is_kept_as_the_detail_of_a_change():
    said = chat("team", *TO_THE_PLAN, "Yes, if it stays under budget", "refine")
    assert "Operator to Lead (refine): refine: Yes, if it stays under budget" in said


def test_a_bare_number_makes_no_move_while_a_question_waits():
    assert moves("migrate the database", "2") == ["commission"]


@pytest.mark.parametrize(
    ("lines", "reply"),
    [
        (["write a report on sales and deploy the release"], "By when should I write the report on sales?"),
        (
            ["write a report on sales and costs for me"],
            "By when should I write the report on sales and costs?",
        ),
        (["write a report on sales", "5"], "I'll write the report on sales. Deadline: by 5."),
        (["migrate the data tomorrow, not today"], "I'll migrate the data, starting tomorrow."),
        (["if the website goes down, restart it"], 'I cannot wait on "if the website goes down".'),
        (["if you can, restart the website"], "I'll fix the website."),
        (["the website was down yesterday"], "If you want me to take that on, just ask."),
    ],
)
def test_the_assistant_takes_on_what_was_asked(lines, reply):
    assert any(line.startswith(f"assistant: {reply}") for line in chat("assistant", *lines))


@pytest.mark.parametrize(
    ("line", "words"),
    [("sytem=Db: database", "did you mean system?"), ("system=Db: database, db", "put | between")],
)
def test_a_slip_in_a_list_of_values_is_found(desk, line, words):
    (desk / "more.words").write_text(line)
    assert words in oat("check", desk).output
