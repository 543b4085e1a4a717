"""Valid agents that look like mistaken ones, and the files around the rules."""

from pathlib import Path

import pytest
from support import oat, oat_json

from oat_asp.shipped import RULES

BASE = """
proposition(seen(who, number(level))).
attachment("Self", near, 100).
candidate(go; stay).
effect(go, "Self", near, 1, base).
"""

SECTIONS = Path(__file__).with_name("sound.lp").read_text().split("\n%% ")[1:]
SOUND = dict(section.split("\n", 1) for section in SECTIONS)


@pytest.mark.parametrize("name", SOUND)
def test_a_valid_agent_is_silent(write, name):
    result = oat("check", write("agent.lp", BASE + SOUND[name]))
    assert (result.exit_code, result.output) == (0, "")


def test_taking_in_every_library_is_silent(write):
    includes = "".join(f'#include "oat/{file.name}".\n' for file in sorted(RULES.glob("*.lp")))
    assert oat("check", write("agent.lp", includes + BASE)).output == ""


def places(*arguments):
    found = oat_json("check", *arguments)
    return [(each["file"].rpartition("/")[2], each["line"]) for each in found]


def test_the_other_files_of_an_agent_are_checked_and_its_python_is_not_run(write):
    write("a/agent.py", "raise SystemExit(3)\n")
    folder = write("a/rules.lp", BASE).parent
    assert places(folder) == []
    write("a/agent.py", "\ndef setup(:\n")
    write("a/settings.toml", "budgte = 1\n")
    write("a/a.scenario", "scenario one\n  wiat\n")
    assert places(folder) == [("a.scenario", 2), ("agent.py", 2), ("settings.toml", None)]


def test_a_society_is_checked_with_each_members_facts(write):
    rules = write("s/hand.lp", BASE + 'veto(v, go) :- tired.\neffect(go, "Boss", near, 1, x) :- junior.\n')
    manifest = """
        [members.One]
        agent = "hand.lp"
        facts = "tired."
        [members.Two]
        agent = "hand.lp"
        facts = '''
        junior.
        attachment("Boss", near, %s).
        '''
    """
    write("s/society.toml", manifest % 10)
    assert places(rules.parent) == places(rules) == []
    assert oat("run", rules.parent).stderr == ""
    write("s/society.toml", manifest % 200)
    assert places(rules.parent) == [("society.toml", 9)]
    stopped = oat("run", rules.parent)
    assert (stopped.exit_code, stopped.stdout) == (1, "")
    assert "society.toml:9: error:" in stopped.stderr


def test_a_hearer_that_is_a_slip_away_from_a_member_is_found(write):
    greeting = 'hi(speak("%s", greeting, hi, plain), S) :- seen(S, _, _). candidate(H) :- hi(H, _).'
    write("s/society.toml", '[members.Owner]\nperson = true\n[members.Hand]\nagent = "hand.lp"\n')
    for hearer, found in (("Owner", []), ("Public", []), ("Onwer", [("hand.lp", 6)])):
        rules = write("s/hand.lp", BASE + greeting % hearer + "\nabout(H, S) :- hi(H, S).")
        assert places(rules.parent) == found
