from contextlib import ExitStack
from functools import cache

import pytest
from puppets import PUPPET, Puppet, including

from oat_asp import Agent


@pytest.fixture(scope="session")
def file_of(tmp_path_factory):
    """One file for each text of rules, so that the solver compiles it once."""

    @cache
    def save(rules):
        path = tmp_path_factory.mktemp("rules") / "agent.lp"
        path.write_text(rules)
        return path

    return save


@pytest.fixture
def agent_of(file_of):
    with ExitStack() as agents:
        yield lambda rules, store=None: agents.enter_context(Agent(file_of(rules), store))


@pytest.fixture
def puppet(agent_of):
    def make(name, protocol="cfa", rules="", store=None):
        return Puppet(name, agent_of(including(protocol) + PUPPET + rules, store))

    return make


@pytest.fixture
def pair(puppet):
    """An Owner, who opens conversations, and a Worker."""

    def make(protocol="cfa", rules=""):
        return puppet("Owner", protocol, rules), puppet("Worker", protocol, rules)

    return make
