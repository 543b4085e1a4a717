import pytest

from oat_asp.errors import Fault
from oat_asp.runtime.society.manifest import find_manifest, read_manifest
from oat_asp.shipped import EXAMPLES

AGENT = '[members.A]\nagent = "a.lp"\n'


def test_paths_are_relative_to_the_manifest_or_name_a_shipped_agent(tmp_path):
    text = (
        "\ufeff" + AGENT + 'input = "in.csv"\n[members.B]\nagent = "crossing"\n[members.C]\nperson = true\n'
    )
    (tmp_path / "crew.TOML").write_text(text, encoding="utf-8", newline="\r\n")
    manifest = read_manifest(tmp_path / "crew.TOML")
    assert manifest.name == "crew"
    assert [each.agent for each in manifest.members.values()] == [
        tmp_path / "a.lp",
        EXAMPLES / "crossing",
        None,
    ]
    assert manifest.member("a").input == tmp_path / "in.csv"


def test_an_agent_is_not_a_society():
    assert find_manifest("crossing") is None
    assert find_manifest("x" * 5000) is None
    assert find_manifest("bargain") == EXAMPLES / "bargain" / "society.toml"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "needs members"),
        ("[members.A]\nagent = a.lp", ":2: this is not valid TOML"),
        ("[member.A]", "did you mean members"),
        ("[[members]]\nname = 'A'", "members must be a table"),
        ("[members]\nA = 'a.lp'", "members.A must be a table"),
        ("[members.A]", "either agent"),
        (AGENT + "person = true", "the person A has no setting 'agent'"),
        (AGENT + "evry = 2", "did you mean every"),
        (AGENT + "every = 0", "from 1 to"),
        (AGENT + "every = 0.5", "whole number"),
        (AGENT + "every = true", "whole number"),
        (AGENT + 'input = "a\\u0000"', "NUL"),
        (AGENT + "[members.a]\nperson = true", "letter case"),
        ("[members.Self]\nperson = true", "another meaning"),
        ('[members."../up"]\nperson = true', "cannot name a member"),
        ("quiet = " + "[" * 5000, "nested too deeply"),
        ("quiet = " + "9" * 5000, "too long"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_are_named(tmp_path, text, cause):
    (tmp_path / "society.toml").write_text(text)
    with pytest.raises(Fault) as raised:
        read_manifest(tmp_path)
    assert cause in str(raised.value)
    assert "society.toml" in str(raised.value)
