"""Input, scenarios and Python that just miss the rules, and would otherwise do nothing in silence."""

import pytest
from support import json_lines, oat, refusal

from oat_asp import Agent, Fault

RULES = """
proposition(row(tank, number(heat))).
attachment("Self", near, 10).
candidate(chill(Tank)) :- row(_, Tank, _).
effect(chill(Tank), "Self", near, Heat, cooler) :- row(_, Tank, Heat).
"""
HOT = {"@type": "row", "tank": "a", "heat": 30}


@pytest.fixture
def folder(write):
    return write("cellar/cellar.lp", RULES).parent


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        (
            "in.csv",
            "vessel,heat\na,1\nb,2\n",
            "in.csv:2: warning: this row has no tank, so the rules see none; it has vessel",
        ),
        ("in.jsonl", '{"@type": "Row", "tank": "a"}\n' * 2, "did you mean row?"),
        ("in.jsonl", '{"@type": "row", "Tank": "a", "heat": 1}\n', "it has Tank"),
    ],
)
def test_input_that_misses_a_declaration_is_told_once(folder, write, name, text, words):
    result = oat("run", folder, write(name, text))
    assert result.exit_code == 0
    assert result.stderr.count("warning") == 1
    assert words in result.stderr


def test_further_columns_and_types_draw_no_warning(folder, write):
    table, other = write("in.csv", "time,tank,heat,note\n1,a,1,x\n"), write("in.jsonl", '{"@type": "door"}\n')
    assert oat("run", folder, table, other).stderr == ""


def test_rules_that_see_no_rows_are_told_so(write):
    assert "declare proposition(row(...))" in oat("run", "crossing", write("in.csv", "a,b\nx,1\n")).stderr


def test_input_in_the_place_of_the_agent_is_refused(folder, write):
    assert "not a rule file" in refusal("run", write("in.csv", "tank,heat\na,1\n"), folder)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("not did chill(tank: b)", "no chill has the role tank"),
        ("not noted row(b, 1, 2)", "no row has the role arg3"),
        ('stub chil fails "no"', "did you mean chill?"),
        ("given (:rows :tank :a :heat 1)", "did you mean row?"),
    ],
)
def test_a_scenario_that_could_not_mean_what_it_says_fails(folder, write, statement, words):
    script = "scenario s\n  given (:row :tank :a :heat 30)\n  %s\n  did chill(a)\n"
    write("cellar/cellar.scenario", script % "not did chill(b)")
    assert oat("test", folder).exit_code == 0
    write("cellar/cellar.scenario", script % statement)
    result = oat("test", folder)
    assert result.exit_code == 1
    assert words in result.output


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("agent.add_effector('chill', lambda action: 1 / 0)", 0, "chill [S1.a1] failed: ZeroDivisionError"),
        ("agent.add_effector('chill', lambda action: later(action))", 0, "has not done its work"),
        (
            "agent.add_effector('chil', lambda action: None)",
            0,
            "agent.py:3: warning: this effector never runs",
        ),
        (
            "agent.add_effector('chill', later)",
            1,
            "agent.py:3: agent.py failed: TypeError: an effector cannot be async",
        ),
        (
            "agent.add_sensor(lambda: [])",
            1,
            "agent.py:3: agent.py failed: TypeError: a sensor takes one argument",
        ),
        ("agent.add_sensor(lambda situation: 5)", 1, "agent.py:3: a sensor failed: it gave 5"),
        ("agent.add_sensor(lambda situation: [{'heat': 5}])", 1, "agent.py:3: a sensor failed"),
    ],
)
def test_python_that_cannot_do_its_work_is_reported(folder, write, line, status, words):
    write("cellar/agent.py", f"async def later(action): ...\ndef setup(agent):\n    {line}\n")
    result = oat("run", folder, write("in.csv", "tank,heat\na,30\n"), "--format", "json")
    assert (result.exit_code, len(json_lines(result.stdout))) == (status, 1 - status)
    assert words in result.stderr


def test_a_sensor_may_give_one_percept(folder):
    with Agent(folder) as agent:
        agent.add_sensor(lambda situation: HOT)
        assert agent.step().primary.type == "chill"


def test_a_missing_number_names_the_roles_that_came(folder):
    with Agent(folder) as agent, pytest.raises(Fault, match="it has tank, temperature"):
        agent.step({"@type": "row", "tank": "a", "temperature": 30})
