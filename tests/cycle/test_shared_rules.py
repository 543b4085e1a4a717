"""Agents that share one solver, as the sessions of a service do."""

import random

import pytest
from attrs import evolve

from oat_asp.cycle.agent import UncheckedAgent, loop_of
from oat_asp.cycle.loop import LoadedRules
from oat_asp.notation.inputs import read_situations
from oat_asp.notation.situation import Situation
from oat_asp.shipped import EXAMPLES


@pytest.mark.parametrize("example", ["assistant", "crossing"])
def test_each_does_what_it_would_alone_however_their_cycles_interleave(example):
    sample, chance = list(read_situations(str(EXAMPLES / example / "sample.oat")))[:14], random.Random(1)
    # They use the same ids for different things, and their clocks are far apart.
    inputs = [
        [
            evolve(each if (n + 1) % (k + 3) else Situation(), time=9000 * k + 7 * n)
            for n, each in enumerate(sample[k:])
        ]
        for k in range(3)
    ]
    with UncheckedAgent(example) as model:
        rules = LoadedRules(loop_of(model).path, loop_of(model).solver)
        agents, shared = [UncheckedAgent(rules) for _ in inputs], [[] for _ in inputs]
        turns = [k for k, each in enumerate(inputs) for _ in each]
        for k in chance.sample(turns, len(turns)):
            shared[k].append(agents[k].step(inputs[k][len(shared[k])]).propositions)
    for k, situations in enumerate(inputs):
        with UncheckedAgent(example) as alone:
            assert [alone.step(each).propositions for each in situations] == shared[k]
        agents[k].close()
