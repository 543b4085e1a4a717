"""The shipped libraries can be taken alone or all together."""

import shutil

import pytest
from support import oat

from oat_asp.shipped import EXAMPLES, RULES, example_names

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


@pytest.mark.parametrize("name", example_names())
def test_a_shipped_agent_passes_its_scenarios_with_every_library_included(name, tmp_path):
    folder = shutil.copytree(EXAMPLES / name, tmp_path / name)
    includes = "".join(f'#include "oat/{each}".\n' for each in LIBRARIES)
    for file in folder.glob("*.lp"):
        file.write_text(includes + file.read_text())
    result = oat("test", folder, "--no-coverage")
    assert result.exit_code == 0, result.output
