import re
from pathlib import Path

import pytest

from oat_asp.notation.inputs import read_situations

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize(
    ("page", "form", "types"),
    [
        ("notation.md", "oat", [["pressure", "puddle"], ["report"]]),
        ("input.md", "jsonl", [["pressure"], ["pressure"]]),
        ("input.md", "csv", [["row"]]),
    ],
)
def test_the_examples_in_the_manual_are_read(tmp_path, page, form, types):
    example = re.search(rf"```{form}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)[1]
    path = tmp_path / f"example.{form}"
    path.write_text(example, encoding="utf-8")
    assert [
        [each.type for each in situation.propositions] for situation in read_situations(str(path))
    ] == types
