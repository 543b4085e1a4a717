"""The wording of the libraries' own types."""

import pytest
from support import oat

from oat_asp.notation.parser import parse_value
from oat_asp.notation.values import Symbol
from oat_asp.stories.prose import Narrator


@pytest.mark.parametrize(
    ("written", "hero", "told"),
    [
        (
            "(:commitment :debtor :Self :creditor :Ann :conditions :tidy_up)",
            "Self",
            "I now owed Ann this: tidy up.",
        ),
        (
            "(:commitment :debtor :Ann :creditor :Self :conditions :pay :deadline 5)",
            "Self",
            "Ann now owed me this, within 5 s: pay.",
        ),
        ("(:goal :agent :Bob :content :rest)", "Bob", "Bob took on a goal: rest."),
        ("(:known :fluent :dry :truth :false)", "Self", "I now took this not to hold: dry."),
        (
            "(:goal :scorer :Ann :content :header)",
            "Self",
            "I concluded that there was a goal with scorer Ann, content header.",
        ),
    ],
)
def test_a_library_type_has_its_own_sentence_and_a_namesake_loses_no_role(written, hero, told):
    assert Narrator({}.get, Symbol(hero)).sentence(parse_value(written), "thought") == told


def test_a_conversation_is_told_without_its_bookkeeping(tmp_path):
    oat("run", "team", "-", "--store", tmp_path, input="commission migration\n")
    told = oat("stream", tmp_path / "Lead.db").stdout
    assert "Operator made the move commission in the conversation on migration" in told
    assert "Cycles 2 to 4\n  I noticed nothing, and did nothing." in told
    assert "concluded that" not in told and "followed 0" not in told
