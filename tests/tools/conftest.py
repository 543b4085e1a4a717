import pytest

from oat_asp.cycle.agent import loop_of


@pytest.fixture
def lived(agent_of):
    """Runs an agent on situations in the notation, and returns its live stream."""

    def lived(rules, *situations, **settings):
        agent = agent_of(rules, **settings)
        for situation in situations or [()]:
            agent.step(situation)
        return loop_of(agent).stream

    return lived
