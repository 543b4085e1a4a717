import pytest
from support import blocks

from oat_asp.notation.inputs import read_situations


@pytest.mark.parametrize(
    ("page", "form", "types"),
    [
        ("notation.md", "oat", [["pressure", "puddle"], ["report"]]),
        ("input.md", "jsonl", [["pressure"], ["pressure"]]),
        ("input.md", "csv", [["row"]]),
    ],
)
def test_the_examples_in_the_manual_are_read(write, page, form, types):
    situations = read_situations(str(write(f"example.{form}", blocks(f"docs/{page}", form)[0])))
    assert [[each.type for each in situation.propositions] for situation in situations] == types
