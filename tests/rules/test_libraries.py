"""The shipped libraries can be taken alone or all together."""

import pytest

from oat_asp.shipped import RULES

LIBRARIES = sorted(
    file.relative_to(RULES).as_posix()
    for pattern in ("*.lp", "protocols/*.lp")
    for file in RULES.glob(pattern)
)


@pytest.mark.parametrize(
    "names",
    [*([name] for name in LIBRARIES), LIBRARIES],
    ids=lambda names: names[0] if len(names) == 1 else "all",
)
def test_a_library_does_nothing_until_it_is_given_reasons(agent_of, names):
    agent = agent_of("".join(f'#include "oat/{name}".\n' for name in names))
    for _ in range(2):
        decision = agent.step("(:weather :state :fine)")
        assert (decision.primary.type, decision.subordinates, decision.vetoes) == ("silence", [], [])
