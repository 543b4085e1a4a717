import pytest
from talker import Talker


@pytest.fixture
def talker(agent_of):
    """An agent with one library, these rules, and the Operator's weights for comfort and for interests."""

    def load(library, rules, near=50, far=50, **settings):
        weights = f'attachment("Operator", near, {near}). attachment("Operator", far, {far}).'
        return Talker(agent_of(f'#include "oat/{library}.lp".\n{weights}\n{rules}', **settings))

    return load
