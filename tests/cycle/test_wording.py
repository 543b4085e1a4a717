import pytest

from oat_asp.cycle.wording import Wording
from oat_asp.notation.values import made


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(0, "0 seconds"), (60, "a minute"), (5400, "1 hour 30 minutes"), (172_805, "2 days")],
)
def test_a_duration_is_said_in_its_two_largest_units(seconds, said):
    wording = Wording([("wait", "plain", "{seconds:duration}")], {}.get)
    assert wording.utterance(made("speak", content=made("wait", seconds=seconds))) == said
