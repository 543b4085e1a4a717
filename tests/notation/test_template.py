import pytest

from oat_asp.notation.template import parse_template


@pytest.mark.parametrize(
    ("text", "filled", "stray"),
    [
        ("Go{? to {place}}{? by {time}}.", "Go to <place>.", ""),
        ("{{{place.name:words}}}", "{<place.name>}", ""),
        ("{place} and {more", "<place> and {more", "{"),
    ],
)
def test_a_template_is_filled_without_its_incomplete_optional_parts(text, filled, stray):
    template = parse_template(text)
    assert template.fill(lambda place: None if place.path == "time" else f"<{place.path}>") == filled
    assert template.stray == stray
