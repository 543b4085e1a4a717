import os
import pty
import subprocess

import pytest
from support import OAT, json_lines, oat

from oat_asp.notation.parser import parse
from oat_asp.tools.console.printer import Printer

CLERK = """
#include "oat/protocols/cfa.lp".
attachment("Self", near, 100).
effect(S, "Self", near, 10, duty) :- option(S, _, promise).
effect(S, "Self", near, 10, duty) :- option(S, C, report), not conversation(C, _, _, _, audit, _).
"""


@pytest.fixture
def office(tmp_path):
    """A clerk who promises anything, and reports it done unless it is an audit."""
    (tmp_path / "clerk.lp").write_text(CLERK)
    (tmp_path / "sample.txt").write_text("# The usual day.\nrequest filing\n\nsatisfy\n")
    (tmp_path / "society.toml").write_text(
        'quiet = 1\nsync = false\n[members.Boss]\nperson = true\nscript = "sample.txt"\n'
        '[members.Clerk]\nagent = "clerk.lp"\n[members.Visitor]\nperson = true\n'
    )
    return tmp_path


def moves(result):
    return [line.partition(":")[0] for line in result.stdout.splitlines()]


FILING = [
    "Boss to Clerk (request)",
    "Clerk to Boss (promise)",
    "Clerk to Boss (report)",
    "Boss to Clerk (satisfy)",
]


def test_the_manifests_script_is_played_once(office):
    assert moves(oat("run", office, "--store", office / "store")) == FILING
    assert moves(oat("run", office, "--store", office / "store")) == []


def test_a_move_can_wait_for_a_later_run_and_no_script_makes_it(office):
    first = oat("run", office, "-", "--store", office / "store", input="request filing\n")
    assert "Waiting for Boss:" in first.stderr
    number = next(line.split(".")[0] for line in first.stderr.splitlines() if "satisfy filing" in line)
    assert moves(oat("run", office, "--store", office / "store")) == []
    last = oat("run", office, "-", "--store", office / "store", input=number)
    assert moves(first) + moves(last) == FILING
    assert "Waiting" not in last.stderr


def test_an_interrupted_script_goes_on_where_it_stopped(office, monkeypatch):
    script = office / "day.txt"
    script.write_text("\ufeffrequest filing\r\nsatisfy\r\n", encoding="utf-8")

    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(Printer, "said", interrupt)
        assert oat("run", office, script, "--store", office / "store").exit_code != 0
    assert moves(oat("run", office, script, "--store", office / "store")) == FILING[1:]
    assert moves(oat("run", office, script, "--store", office / "store")) == FILING


def test_a_move_that_fits_two_conversations_must_name_one(office):
    both = "request filing\nrequest typing\n"
    unclear = oat("run", office, "-", input=both + "satisfy\n")
    assert unclear.exit_code == 1
    assert "<stdin>:3: that could be more than one move" in unclear.stderr
    clear = oat("run", office, "-", input=both + "satisfy typing\n")
    assert "satisfy filing" in clear.stderr
    assert "satisfy typing" not in clear.stderr


def test_waiting_lets_a_deadline_pass(office):
    oat("run", office, "-", "--store", office / "store", input="request audit within 20 seconds\n")
    assert "OVERDUE" not in oat("commitments", office / "store").stdout
    oat("run", office, "-", "--store", office / "store", input="/wait 30\n")
    assert "OVERDUE" in oat("commitments", office / "store").stdout


def test_a_second_person_speaks_as_themselves_and_text_stays_text(office):
    result = oat("run", office, "-", input='Visitor> @boss :greeting "\\u001b[2J"\n')
    assert result.stdout == 'Visitor to Boss (greeting): "\\u001b[2J"\n'


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("@Nobody hello", "not a member"),
        ("Clerk> I quit", "cannot be spoken for"),
        ("99", "no move 99"),
        ("request", "needs a task"),
        ("/wait soon", "takes seconds"),
        ("/dance", "no command"),
        (":request (:task", "<stdin>:1"),
        ("@Clerk", "needs a type or words"),
        ("@Clerk " + "la " * 1000, "2,000"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_a_fault_and_says_nothing(office, line, cause):
    result = oat("run", office, "-", input=line)
    assert (result.exit_code, result.stdout) == (1, "")
    assert cause in result.stderr


def test_at_a_terminal_moves_are_shown_and_a_slip_is_forgiven(office):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"99\nrequest filing\n/quit\n")
    command = [*OAT, "run", str(office), "-"]
    result = subprocess.run(command, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert (result.returncode, moves(result)) == (0, FILING[:3])
    assert "1. to Clerk: request TASK" in result.stderr
    assert "Boss> there is no move 99" in result.stderr


def test_other_formats_give_each_members_cycles(lending):
    cycles = json_lines(oat("run", lending, "--format", "json", "--for", 2).stdout)
    assert [(each["member"], each["time"]) for each in cycles] == [
        (name, time) for time in range(3) for name in ("Asker", "Lender")
    ]
    assert cycles[3]["messages"][0]["in_response_to"] == cycles[0]["messages"][0]["id"]
    assert parse(oat("run", lending, "--format", "oat", "--for", 0).stdout)[0].propositions[0].type == "wish"


def test_an_input_goes_to_the_member_that_it_names(lending):
    (lending / "wishes.jsonl").write_text("")
    (lending / "more.oat").write_text("(:wish :item :axe)")
    assert "The axe is yours." in oat("run", lending, f"asker={lending / 'more.oat'}").stdout
    assert "is a person" in oat("run", lending, f"Guest={lending / 'more.oat'}").stderr


def test_a_script_that_is_mended_goes_on_from_the_line_that_stopped_it(office, write):
    def run(text):
        return oat("run", office, write("lines.txt", text), "--store", office / "store")

    assert moves(run("request filing\n/wiat 5\nsatisfy\n")) == FILING[:3]
    assert "were played, and have since changed" in run("request audit\n/wait 5\nsatisfy\n").stderr
    assert moves(run("request filing\n/wait 1 minute\nsatisfy  # at last\n")) == FILING[3:]


def test_a_number_in_words_to_a_member_picks_no_move(office):
    assert "Boss to Visitor: 1 big audit" in oat("run", office, "-", input="@Visitor 1 big audit").stdout


def test_a_store_that_is_named_after_a_shipped_society_does_not_hide_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line, move in (("commission migration", "(ask)"), ("answer an hour", "(propose)")):
        assert move in oat("run", "team", "-", "--store", "team", input=line).stdout
    assert "name one member's store" in oat("story", "team").stderr
