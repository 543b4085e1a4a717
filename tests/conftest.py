import itertools

import pytest

from oat_asp import Agent


@pytest.fixture
def write(tmp_path):
    """Writes a file under the test's folder, and returns its path."""

    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write


@pytest.fixture
def agent_of(write):
    """Loads an agent from rule text, and closes it when the test ends."""
    agents = []
    folders = itertools.count()

    def load(rules, store=None, **settings):
        agents.append(Agent(write(f"agent{next(folders)}/agent.lp", rules), store, **settings))
        return agents[-1]

    yield load
    for agent in agents:
        agent.close()
