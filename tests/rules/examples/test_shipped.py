from pathlib import Path

import pytest
from support import oat

from oat_asp.shipped import example_names


@pytest.mark.parametrize("name", example_names())
def test_a_copy_of_each_example_is_sound_and_passes_its_scenarios(name, tmp_path):
    assert oat("new", tmp_path / "copy", "--from", name).exit_code == 0
    checked = oat("check", tmp_path / "copy")
    assert (checked.exit_code, checked.output) == (0, "")
    result = oat("test", tmp_path / "copy", "--no-coverage")
    assert result.exit_code == 0, result.output


def test_each_example_is_listed_with_a_sentence():
    lines = oat("examples").stdout.splitlines()
    assert [line.split()[0] for line in lines] == example_names()
    assert {"crossing", "team", "oncall"} <= set(example_names())
    assert all(line.endswith(".") for line in lines)


@pytest.mark.parametrize("name", ["plain", "crossing", "two words/v1.2", "."])
def test_a_new_agent_is_sound_runs_and_is_fully_tested(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert oat("new", name).exit_code == 0
    assert oat("check", name).output == ""
    assert "38.0 degrees" in oat("run", name).stdout
    assert oat("test", name, "--strict").exit_code == 0


def test_new_overwrites_nothing(write):
    mine = write("mine/mine.lp", "% mine")
    for target in (mine.parent, mine, mine / "below"):
        assert oat("new", target).exit_code == 1
    assert mine.read_text() == "% mine"
    assert oat("new", mine.parent / "other", "--from", "nothing").exit_code == 2


def test_the_libraries_are_listed_with_their_files():
    files = dict(line.split(None, 1) for line in oat("examples", "--libraries").stdout.splitlines())
    assert "lift_budget" in Path(files["oat/attention.lp"]).read_text()
