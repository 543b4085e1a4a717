import pytest
from support import oat

from oat_asp.shipped import EXAMPLES

NAMES = sorted({file.parent.name for file in EXAMPLES.glob("*/*.scenario")})


@pytest.mark.parametrize("name", NAMES)
def test_every_example_passes_its_scenarios(name):
    result = oat("test", name, "--no-coverage")
    assert result.exit_code == 0, result.output


@pytest.mark.parametrize("name", NAMES)
def test_check_is_silent_on_every_example(name):
    result = oat("check", name)
    assert (result.exit_code, result.output) == (0, "")
