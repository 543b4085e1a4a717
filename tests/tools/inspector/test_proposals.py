from oat_asp.tools.inspector.proposals import changes, sections

PATCH = "--- a/x.py\n+++ b/x.py\n@@ -1 +1 @@\n-old\n+\tnew\u202e\n"


def test_each_part_of_a_proposal_is_shown_whole_with_hidden_characters_spelt_out():
    found = sections({"steps": ["copy", "switch"], "work": [{"patch": PATCH, "tested": False}], "notes": {}})
    assert [(each["title"], each["diff"]) for each in found] == [
        ("steps", False),
        ("work › 1 › patch", True),
        ("work › 1 › tested", False),
        ("notes", False),
    ]
    assert found[0]["lines"] == ["• copy", "• switch"] and found[1]["lines"][-1] == "+\tnew\\u202e"
    assert sections("x" * 100_000)[0]["lines"] == ["x" * 100_000] and sections(None) == []


def test_only_what_changed_is_compared():
    before, after = {"aim": "tidy", "plan": "a\nb", "risk": "low"}, {"aim": "tidy", "plan": "a\nc", "cost": 3}
    assert {each["title"]: each["lines"] for each in changes(before, after)} == {
        "plan": ["@@ -1,2 +1,2 @@", " a", "-b", "+c"],
        "cost": ["+3"],
        "risk": ["-low"],
    }
    assert changes(before, before) == []
    assert "too long to compare" in changes("a\n" * 9000, "b\n" * 9000)[0]["lines"][0]
