import pytest
from protocols.puppets import PUPPET, Puppet, including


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
