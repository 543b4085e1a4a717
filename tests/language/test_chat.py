import os
import pty
import select
import subprocess
import sys
import time
from datetime import datetime

import pytest
from support import json_lines, oat


def chat(agent, lines, *options):
    return oat("chat", agent, *options, input=lines if isinstance(lines, bytes) else "\n".join(lines))


def test_a_pipe_gets_the_replies_and_the_report_that_follows_the_last_line(desk):
    result = chat(desk, ["Could you bounce it?", "the web one"])
    assert result.stdout.splitlines() == [
        "desk: Which system do you mean: Web or Mail?",
        "desk: Rebooting Web.",
        "desk: Web is back.",
    ]
    assert result.exit_code == 0


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_script_as_other_systems_save_it(desk, ending):
    script = f"\ufeffrestart it{ending}{ending}web{ending}".encode()
    assert chat(desk, script).stdout == chat(desk, ["restart it", "web"]).stdout


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"restart web " * 50_000, "longer than the limit of 2,000 characters"),
        (b"restart \x1b[2Jweb", "control character U+001B"),
        (b"restart w\xe9b", "not valid UTF-8"),
        (b"/dance", "there is no command /dance"),
        (b"/wait forever", "/wait takes seconds"),
        (b"/wait 40000 days", "/wait takes seconds"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_refused_line_changes_nothing_and_the_talk_goes_on(desk, line, cause):
    result = chat(desk, line + b"\nrestart mail\n", "--format", "json")
    assert result.stderr.startswith("<stdin>:1: ") and cause in result.stderr
    assert json_lines(result.stdout)[0]["subordinates"][0]["utterance"] == "Rebooting Mail."
    assert result.exit_code == 1


def test_why_answers_in_place(desk):
    result = chat(desk, ["restart web", "/why", "/why S99.a1", "/quit"])
    assert "desk.lp:" in result.stdout and "restart web" in result.stdout
    assert result.stderr.startswith("<stdin>:3: ") and "S99.a1" in result.stderr


def test_the_assistant_is_interrupted_asks_promises_reports_and_explains():
    lines = [
        "Hey, could you get going on the data migration?",
        "Sorry to butt in, but the prod db just went down. Can you look at it right away?",
        "What made you say that?",
        "I'll also need a report on the outage",
        "let's say Friday at 3",
        "/commitments",
    ]
    said = chat("assistant", lines).stdout
    expected = [
        "I'll migrate the data",
        "switched tasks, to fix the production database",
        f'you said "{lines[1]}"',
        "By when should I write the report on the outage?",
        "I'll write the report on the outage",
        "Friday at 3",
        "assistant owes User write_report",
        "Done: write the report",
    ]
    places = [said.find(text) for text in expected]
    assert -1 not in places and places == sorted(places), said


def test_what_was_heard_is_told_in_plain_words_and_replays_without_hearing(desk, tmp_path):
    chat(desk, ["restart it by noon", "web"], "--store", tmp_path / "desk.db")
    told = oat("stream", tmp_path / "desk.db").stdout
    assert "I was not sure what User meant." in told and 'I took "by noon" to mean 2' in told
    (desk / "desk.words").unlink()
    assert "every decision is the same" in oat("replay", tmp_path / "desk.db").output


def test_wait_lets_time_pass(desk):
    cycles = json_lines(chat(desk, ["hi", "/wait 2 hours", "/quit"], "--format", "json").stdout)
    first, last = (datetime.fromisoformat(cycles[index]["time"]) for index in (0, -1))
    assert (last - first).total_seconds() >= 7200


def test_an_agent_that_cannot_ask_is_shown_not_to_have_understood(write):
    result = chat(write("mute.lp", "candidate(sit)."), ["Polish the brass"])
    assert (result.stdout, result.stderr.strip()) == ("", "(mute did not understand that, and says nothing)")


def test_the_gates_of_the_team_are_passed_in_everyday_words_over_two_runs(tmp_path):
    store = "--store", tmp_path / "team"
    first = chat(
        "team",
        [
            "Could you move our database to the new server?",
            "Half an hour at most, I'd say",
            "Not quite, it must also keep the logs",
            "Yes, that's exactly what I meant",
            "Looks good, but is it safe?",
            "no",
        ],
        *store,
    )
    second = chat("team", ["Sounds good, go ahead", "fine by me", "Great work, thanks!"], *store)
    said = [
        line for line in (first.stdout + second.stdout).splitlines() if line.startswith("Operator to Lead (")
    ]
    moves = [line.split("(")[1].split(")")[0] for line in said]
    assert moves == ["commission", "answer", "refine", "approve", "approve", "approve", "approve"]
    assert "Do you mean refine or reject?" in first.stdout
    assert "Lead to Operator (submit)" in second.stdout
    assert "passes the execution gate" in second.stderr.split("Waiting for")[-1]


class Session:
    """`oat chat` in a process of its own, on a pseudo-terminal or on pipes."""

    def __init__(self, terminal, *arguments):
        if terminal:
            self.reading, theirs = pty.openpty()
            self.writing, their_input = os.dup(self.reading), os.dup(theirs)
        else:
            (their_input, self.writing), (self.reading, theirs) = os.pipe(), os.pipe()
        command = [sys.executable, "-m", "oat_asp", "chat", *map(str, arguments)]
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = subprocess.Popen(
            command, stdin=their_input, stdout=theirs, stderr=theirs, env=environment
        )
        os.close(theirs)
        os.close(their_input)
        self.unread = ""

    def send(self, keys):
        os.write(self.writing, keys.encode())

    def expect(self, text):
        deadline = time.monotonic() + 60
        while text not in self.unread:
            assert select.select([self.reading], [], [], max(0, deadline - time.monotonic()))[0], self.unread
            chunk = os.read(self.reading, 4096)
            assert chunk, self.unread
            self.unread += chunk.decode()
        self.unread = self.unread.partition(text)[2]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.reading)
        os.close(self.writing)


def test_a_terminal_has_editing_and_history_and_speech_arrives_unprompted(desk):
    with Session(True, desk, "--every", 0.1) as session:
        session.expect("User>")
        session.send("estart wbe\x7f\x7feb\x01r\r")
        session.expect("desk: Rebooting Web.")
        session.expect("desk: Web is back.")
        session.send("half typed")
        session.expect("typed")
        session.send("\x03")
        # The dropped line is drawn once more, so wait for the terminal mode that a new prompt sets.
        session.expect("\x1b[?2004h")
        session.expect("User>")
        session.send("\x1b[A\r")
        session.expect("desk: Rebooting Web.")
        session.expect("User>")
        session.send("\x04")
        assert session.process.wait(60) == 0


def test_a_quiet_pipe_keeps_the_agent_cycling(desk):
    with Session(False, desk, "--every", 0.1) as session:
        session.send("restart mail\n")
        session.expect("desk: Mail is back.")


@pytest.mark.parametrize(
    ("line", "move"),
    [("2 hours max", "answer"), ("2 or 3", "answer"), ("2. too late", "withdraw"), ("2 at most", "answer")],
)
def test_a_quantity_is_not_the_number_of_a_move(line, move):
    assert f"Operator to Lead ({move})" in chat("team", ["Migrate the database", line]).stdout


@pytest.mark.parametrize(
    ("answer", "system"),
    [("the second", "Website"), ("the first one", "Production"), ("2", "Website"), ("the last", "Mail")],
)
def test_a_listed_value_is_picked_by_its_place(answer, system):
    reply = oat("chat", "assistant", input=f"restart it\n{answer}\n/quit\n").stdout.splitlines()[1]
    assert system.lower() in reply.lower()
