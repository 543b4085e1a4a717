"""`oat run`, `stream`, `fmt` and `export`, as a user meets them."""

import pytest
from support import json_lines, oat, oat_json, refusal, stock_choice

from oat_asp.notation.parser import parse
from oat_asp.shipped import EXAMPLES

NEAR = '[{"@type": "distance", "@id": "f2", "object": "Car#1212", "meters": 12.5}]\n'
FAR = NEAR.replace("12.5", "40")


def test_crossing_waits_and_warns_and_then_crosses():
    near, far = oat_json("run", "crossing", "-", input=NEAR + FAR)
    assert near == {
        "cycle": 1,
        "time": 0,
        "score": 100,
        "optimal": True,
        "primary": {"@type": "wait", "@id": "S1.a1"},
        "subordinates": [
            {
                "@type": "speak",
                "@id": "S1.a2",
                "to": "Passenger",
                "type": "warning",
                "manner": "plain",
                "about": [{"@id": "S1.e1"}],
                "content": {"@type": "assessment", "subject": "Car#1212", "judgment": "unsafe_to_cross"},
                "utterance": "We'll wait here: Car#1212 is too near.",
            }
        ],
        "vetoes": [],
    }
    assert (far["time"], far["score"], far["primary"]["@type"], far["subordinates"]) == (1, 1000, "cross", [])


def test_crossing_keeps_quiet_for_a_passenger_it_does_not_care_about(write):
    rules = (EXAMPLES / "crossing" / "crossing.lp").read_text().replace("near, 80", "near, 0")
    (cycle,) = oat_json("run", write("a.lp", rules), "-", input=NEAR)
    assert (cycle["primary"]["@type"], cycle["subordinates"]) == ("wait", [])


def test_text_folds_repeats_and_keeps_control_characters_as_text():
    hostile = NEAR.replace("Car#1212", "\\u001b[2J")
    assert oat("run", "crossing", "-", input=FAR * 4 + hostile).stdout.splitlines() == [
        "cycle 1, score 1000",
        "  does cross  [S1.a1]",
        "cycles 2-4: the same",
        "cycle 5, score 100",
        "  does wait  [S5.a1]",
        '  Self to Passenger (warning): "We\'ll wait here: \\u001b[2J is too near."  [S5.a2]',
    ]


def test_quiet_stretches_take_one_line(write):
    assert oat("run", write("a.lp", ""), "-", input="[]\n" * 9).stdout == "cycles 1-9: quiet\n"


def test_the_stream_prints_as_json_and_as_notation_that_parses(tmp_path):
    live = oat("run", "crossing", "--store", tmp_path / "s.db", "--format", "oat").stdout
    assert oat("stream", tmp_path / "s.db", "--format", "oat").stdout == live
    ids = [each["@id"] for each in oat_json("stream", tmp_path / "s.db")]
    assert ids == [each.id for situation in parse(live) for each in situation.propositions]
    assert len(ids) == len(set(ids))


def test_generated_situation_names_avoid_those_of_later_input(write):
    given = write("in.oat", "(:a)\n(situation (:as .S1))\n(:b (:as .f1 :in .S1))")
    names = [each.name for each in parse(oat("run", "crossing", given, "--format", "oat").stdout)]
    assert names[-1] == "S1" and len(set(names)) == len(names)


def test_a_blocked_run_goes_on_and_exits_1(write):
    rules = write("a.lp", "proposition(stop).\n:- stop(_), primary(_).")
    result = oat("run", rules, "-", "--format", "json", input='[{"@type": "stop"}]\n[]\n')
    assert [cycle.get("blocked", False) for cycle in json_lines(result.stdout)] == [True, False]
    assert result.exit_code == 1 and "a.lp:2" in result.stderr


def test_bad_input_names_its_line_and_keeps_earlier_cycles(write, tmp_path):
    given = write("in.jsonl", NEAR + NEAR.replace("12.5", '"near"'))
    result = oat("run", "crossing", given, "--store", tmp_path / "s.db")
    assert result.exit_code == 1 and "in.jsonl:2: the role meters" in result.stderr
    assert "S1.a1" in oat("stream", tmp_path / "s.db", "--format", "json").stdout


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        (["run", "crosing"], 1, "did you mean crossing"),
        (["run", "crossing", "absent.oat"], 1, "no such file"),
        (["run", "crossing", "--store", "absent/s.db"], 1, "cannot use the store"),
        (["run", "crossing", "--format", "xml"], 2, "xml"),
        (["stream", "absent.db"], 1, "no such store"),
        (["fmt", "absent.oat"], 1, "absent.oat"),
    ],
)
def test_mistakes_on_the_command_line(arguments, code, message):
    result = oat(*arguments)
    assert (result.exit_code, result.stdout) == (code, "") and message in result.stderr


@pytest.mark.parametrize(("command", "rest"), [("why", ["S1.a1"]), ("commitments", []), ("backup", ["copy"])])
def test_what_is_no_store_is_refused(write, tmp_path, monkeypatch, command, rest):
    monkeypatch.chdir(tmp_path)
    assert "not an oat store" in refusal(command, write("notes.txt", "mine"), *rest)
    assert "no such store" in refusal(command, "absent.db", *rest)
    assert "holds no agent's store" in refusal("commitments", tmp_path)
    assert not (tmp_path / "copy").exists()


def test_fmt_is_idempotent():
    once = oat("fmt", EXAMPLES / "crossing" / "sample.oat").stdout
    assert "Car#1212" in once and oat("fmt", "-", input=once).stdout == once


def test_an_export_keeps_the_phases_apart(write):
    rules = """proposition(p). attachment("Self", now, 1). effect(A, "Self", now, 1, r) :- candidate(A).
        #program observe. early :- p(_), not late.
        #program base. late :- p(_). candidate(go) :- early."""
    exported = oat("export", write("a.lp", rules), write("in.oat", "(:p)")).stdout
    assert stock_choice(exported) == {"primary(go)", "do(go)"}
